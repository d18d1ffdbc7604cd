"""Image backbones: any `transformers` vision model, and the weights of timm's plain ResNets."""

import copy
import math
import re
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval
from transformers import AutoModel, PreTrainedConfig, PreTrainedModel, ResNetConfig, ResNetModel
from transformers.utils import SAFE_WEIGHTS_NAME, cached_file

from cxr_report.clinical.errors import InputError
from cxr_report.modeling.common.hub import saved_config

_TIMM_RESNETS = {
    "resnet18": ("basic", [2, 2, 2, 2]),
    "resnet34": ("basic", [3, 4, 6, 3]),
    "resnet50": ("bottleneck", [3, 4, 6, 3]),
    "resnet101": ("bottleneck", [3, 4, 23, 3]),
    "resnet152": ("bottleneck", [3, 8, 36, 3]),
}
_TIMM_NAMES = [
    (r"^conv1", "embedder.embedder.convolution"),
    (r"^bn1", "embedder.embedder.normalization"),
    (r"^layer(\d)", lambda match: f"encoder.stages.{int(match[1]) - 1}.layers"),
    (r"\.conv(\d)", lambda match: f".layer.{int(match[1]) - 1}.convolution"),
    (r"\.bn(\d)", lambda match: f".layer.{int(match[1]) - 1}.normalization"),
    (r"downsample\.0", "shortcut.convolution"),
    (r"downsample\.1", "shortcut.normalization"),
]


def load_backbone(name: str) -> PreTrainedModel:
    """A pretrained backbone from a Hub id or a folder."""
    try:
        saved = saved_config(name, {})
        if "architecture" not in saved:  # Only timm's configurations have it.
            # Some Hub repositories, as microsoft/resnet-101, have only PyTorch's format, which is read as bare tensors.
            return AutoModel.from_pretrained(name, dtype=torch.float32, use_safetensors=Path(name).is_dir() or None)
        if saved["architecture"] in _TIMM_RESNETS:
            return _timm_resnet(cached_file(name, SAFE_WEIGHTS_NAME), *_TIMM_RESNETS[saved["architecture"]])
    except (OSError, ValueError, ImportError) as error:
        raise InputError(f"Cannot load the backbone {name}: {str(error).strip().splitlines()[0]}") from None
    raise InputError(
        f"The backbone {name} is one of timm's, of which only {', '.join(_TIMM_RESNETS)} can be used. "
        "Choose one of those, or a `transformers` model such as facebook/dinov2-small."
    )


def _timm_resnet(file: str, layer_type: str, depths: list[int]) -> ResNetModel:
    weights = {}
    for key, value in load_file(file).items():
        for pattern, replacement in _TIMM_NAMES:
            key = re.sub(pattern, replacement, key)  # type: ignore[call-overload]
        if not key.startswith("fc."):
            weights[key] = value
    # A grey film would be three equal channels, so one channel with the summed filters computes the same.
    stem = "embedder.embedder.convolution.weight"
    weights[stem] = weights[stem].sum(dim=1, keepdim=True)
    widths = [width * (1 if layer_type == "basic" else 4) for width in (64, 128, 256, 512)]
    model = ResNetModel(ResNetConfig(num_channels=1, layer_type=layer_type, depths=depths, hidden_sizes=widths))
    model.load_state_dict(weights)
    return model


def feature_width(config: PreTrainedConfig) -> int:
    return config.hidden_sizes[-1] if hasattr(config, "hidden_sizes") else config.hidden_size


def feature_map(backbone: PreTrainedModel, pixel_values: Tensor) -> Tensor:
    """(batch, 1, height, width) films to (batch, channels, rows, columns) features."""
    return feature_maps(backbone, pixel_values)[-1]


def feature_maps(backbone: PreTrainedModel, pixel_values: Tensor) -> tuple[Tensor, ...]:
    """The feature map of each stage, from the finest to the last. A vision Transformer has only one."""
    pixels = pixel_values.to(backbone.dtype)
    if sigma := getattr(backbone.config, "input_blur", 0):
        pixels = blurred(pixels, sigma)
    pixels = pixels.expand(-1, backbone.config.num_channels, -1, -1)
    output = backbone(pixel_values=pixels.contiguous(memory_format=torch.channels_last), output_hidden_states=True)
    features = output.last_hidden_state
    if features.ndim == 4:
        return (*output.hidden_states[:-1], features)
    side = math.isqrt(features.shape[1])  # A vision Transformer puts its class tokens before the patches.
    return (features[:, -side * side :].transpose(1, 2).unflatten(2, (side, side)),)


def pooled(features: Tensor, grid: int) -> Tensor:
    """Adaptive average pooling to `grid` cells a side, as two products: MPS cannot pool 7 cells to 3."""
    rows, columns = (functional.adaptive_avg_pool1d(torch.eye(side), grid).to(features) for side in features.shape[-2:])
    return rows.T @ features @ columns


def blurred(pixels: Tensor, sigma: float) -> Tensor:
    """A Gaussian blur of (batch, 1, height, width). It hides the grain that tells how a film was stored or resized."""
    radius = math.ceil(2 * sigma)
    taps = (-0.5 * (torch.arange(-radius, radius + 1) / sigma) ** 2).softmax(dim=0).to(pixels)
    padded = functional.pad(pixels, [radius] * 4, mode="replicate")
    return padded.unfold(2, len(taps), 1).matmul(taps).unfold(3, len(taps), 1).matmul(taps)


def folded(model: PreTrainedModel) -> PreTrainedModel:
    """A faster copy for inference: channels last, and each BatchNorm folded into its convolution."""
    model = copy.deepcopy(model).eval()
    for layer in list(model.modules()):
        convolution, norm = getattr(layer, "convolution", None), getattr(layer, "normalization", None)
        if isinstance(convolution, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
            layer.convolution, layer.normalization = fuse_conv_bn_eval(convolution, norm), nn.Identity()
    return model.to(memory_format=torch.channels_last)
