"""MobileNetV3-Large (Howard et al., 2019), which `transformers` lacks, laid out as its ResNet is."""

from typing import Any, NamedTuple

from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedConfig, PreTrainedModel
from transformers.modeling_outputs import BaseModelOutputWithNoAttention


class Shape(NamedTuple):
    """One row of the paper's table 1. `squeezed` is 0 for a block with no squeeze-and-excitation."""

    kernel: int
    expanded: int
    width: int
    squeezed: int = 0


STEM = Shape(3, 16, 16)
STAGES = (
    [Shape(3, 64, 24), Shape(3, 72, 24)],
    [Shape(5, 72, 40, 24), *[Shape(5, 120, 40, 32)] * 2],
    [Shape(3, 240, 80), Shape(3, 200, 80), *[Shape(3, 184, 80)] * 2, Shape(3, 480, 112, 120), Shape(3, 672, 112, 168)],
    [Shape(5, 672, 160, 168), *[Shape(5, 960, 160, 240)] * 2],
)
"""Each halves the resolution."""
LAST_WIDTH = 960


class MobileNetV3Config(PreTrainedConfig):
    model_type = "cxr-mobilenet-v3"

    num_channels: int = 1

    @property
    def hidden_sizes(self) -> list[int]:
        return [*(stage[-1].width for stage in STAGES[:-1]), LAST_WIDTH]


class ConvLayer(nn.Module):
    def __init__(
        self, inputs: int, outputs: int, activation: nn.Module, kernel: int = 1, stride: int = 1, groups: int = 1
    ) -> None:
        super().__init__()
        self.convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups, bias=False)
        self.normalization = nn.BatchNorm2d(outputs)
        self.activation = activation

    def forward(self, grid: Tensor) -> Tensor:
        return self.activation(self.normalization(self.convolution(grid)))


class Excitation(nn.Module):
    """Weighs each channel by what the whole film shows."""

    def __init__(self, width: int, squeezed: int) -> None:
        super().__init__()
        self.squeeze, self.restore = nn.Conv2d(width, squeezed, 1), nn.Conv2d(squeezed, width, 1)

    def forward(self, grid: Tensor) -> Tensor:
        return grid * functional.hardsigmoid(self.restore(self.squeeze(grid.mean(dim=(2, 3), keepdim=True)).relu()))


class InvertedResidual(nn.Module):
    def __init__(self, inputs: int, shape: Shape, stride: int, activation: nn.Module) -> None:
        super().__init__()
        inner = shape.expanded
        self.expand = ConvLayer(inputs, inner, activation) if inner != inputs else nn.Identity()
        self.depthwise = ConvLayer(inner, inner, activation, shape.kernel, stride, groups=inner)
        self.excite = Excitation(inner, shape.squeezed) if shape.squeezed else nn.Identity()
        self.project = ConvLayer(inner, shape.width, nn.Identity())

    def forward(self, grid: Tensor) -> Tensor:
        change = self.project(self.excite(self.depthwise(self.expand(grid))))
        return grid + change if change.shape == grid.shape else change


class MobileNetV3Model(PreTrainedModel):
    config_class = MobileNetV3Config
    main_input_name = "pixel_values"
    _supports_sdpa = True

    def __init__(self, config: MobileNetV3Config) -> None:
        super().__init__(config)
        relu, swish = nn.ReLU(inplace=True), nn.Hardswish(inplace=True)
        stem = ConvLayer(config.num_channels, STEM.width, swish, kernel=3, stride=2)
        self.embedder = nn.Sequential(stem, InvertedResidual(STEM.width, STEM, 1, relu))
        stages, width = nn.ModuleList(), STEM.width
        for shapes, activation in zip(STAGES, (relu, relu, swish, swish), strict=True):
            stages.append(stage := nn.Sequential())
            for shape in shapes:
                stage.append(InvertedResidual(width, shape, 1 if len(stage) else 2, activation))
                width = shape.width
        stage.append(ConvLayer(width, LAST_WIDTH, swish))
        self.encoder = nn.ModuleDict({"stages": stages})
        self.post_init()

    def forward(self, pixel_values: Tensor, **_: Any) -> BaseModelOutputWithNoAttention:
        grids = [self.embedder(pixel_values)]
        for stage in self.encoder["stages"].children():
            grids.append(stage(grids[-1]))
        return BaseModelOutputWithNoAttention(grids[-1], tuple(grids))
