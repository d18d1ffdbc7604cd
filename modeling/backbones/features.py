"""A backbone's feature maps, whatever its kind.

Its configuration may say how films are prepared for it, so that this is saved with a checkpoint: `input_blur` (see
`blurred`), `input_bands` (see `levelled`), and from its own image processor `input_size` and `input_range`, which is
each channel's value for black and for white.
"""

import copy
import inspect
import math
from collections.abc import Sequence
from functools import reduce

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval
from transformers import AutoModel, PreTrainedConfig, PreTrainedModel

from cxr_report.modeling.common.storage import first_weight

MAX_BAND_GAIN = 3.0
"""An enlarged film has almost nothing in its finest band, and that must not be blown up."""
BAND_JITTER = 1.6


def preferred_size(config: PreTrainedConfig) -> int:
    """The side, in pixels, of the pictures that a backbone was pretrained on."""
    size = getattr(config, "input_size", None) or getattr(config, "image_size", 224)
    return size if isinstance(size, int) else size[0]


def feature_widths(config: PreTrainedConfig) -> list[int]:
    """The channels of each of `feature_maps`. Configurations state them in no one way, so an empty model is run."""
    if config.model_type in ("resnet", "cxr-mobilenet-v3"):  # The bundled kinds, which must load at once.
        return list(config.hidden_sizes[-2:])
    with torch.device("meta"):
        backbone, size = AutoModel.from_config(copy.deepcopy(config)).eval(), preferred_size(config)
        return [grid.shape[1] for grid in feature_maps(backbone, torch.empty(1, 1, size, size))]


def feature_width(config: PreTrainedConfig) -> int:
    return feature_widths(config)[-1]


def feature_map(backbone: PreTrainedModel, pixel_values: Tensor) -> Tensor:
    """(batch, 1, height, width) films to (batch, channels, rows, columns) features."""
    return feature_maps(backbone, pixel_values)[-1]


def feature_maps(backbone: PreTrainedModel, pixel_values: Tensor) -> tuple[Tensor, Tensor]:
    """The deepest feature map that is finer than the last, and the last. With one resolution, both are the last."""
    pixels = prepared(pixel_values.to(first_weight(backbone).dtype), backbone.config, backbone.training)
    options = {"output_hidden_states": True}
    if "interpolate_pos_encoding" in inspect.signature(backbone.forward).parameters:
        options["interpolate_pos_encoding"] = True  # A ViT otherwise takes films of only one size.
    output = backbone(pixel_values=pixels, **options)
    last = output.last_hidden_state
    if last.ndim == 3:
        side = math.isqrt(last.shape[1])  # A vision Transformer puts its class tokens before the patches.
        last = last[:, -side * side :].transpose(1, 2).unflatten(2, (side, side))
    stages = output.get("reshaped_hidden_states") or output.hidden_states
    return next((grid for grid in reversed(stages) if grid.ndim == 4 and grid.shape[3] > last.shape[3]), last), last


def prepared(films: Tensor, config: PreTrainedConfig, training: bool = False) -> Tensor:
    """(batch, 1, height, width) standardised films to the (batch, channels, height, width) that a backbone takes."""
    pixels = films
    if sigma := getattr(config, "input_blur", 0):
        pixels = blurred(pixels, sigma)
    if energies := getattr(config, "input_bands", None):
        pixels = levelled(pixels, energies, BAND_JITTER if training else 1)
    if getattr(config, "window_size", None):  # Swin's windows are built for one size, and a smaller film breaks them.
        pixels = functional.interpolate(pixels.float(), config.image_size, mode="bilinear", antialias=True).to(films)
    if ends := getattr(config, "input_range", None):
        black, white = films.new_tensor(ends)[..., None, None]
        darkest, brightest = films.amin(dim=(2, 3), keepdim=True), films.amax(dim=(2, 3), keepdim=True)
        pixels = black + (white - black) * (pixels - darkest) / (brightest - darkest).clamp(min=1e-3)
    return pixels.expand(-1, config.num_channels, -1, -1).contiguous(memory_format=torch.channels_last)


def pooled(features: Tensor, grid: int) -> Tensor:
    """Adaptive average pooling to `grid` cells a side, as a product: MPS cannot pool 7 cells to 3."""
    rows, columns = (functional.adaptive_avg_pool1d(torch.eye(side), grid).to(features) for side in features.shape[-2:])
    return (torch.kron(rows, columns).T @ features.flatten(2).mT).mT.unflatten(2, (grid, grid))


def blurred(pixels: Tensor, sigma: float) -> Tensor:
    """A Gaussian blur of (batch, 1, height, width). It hides the grain that tells how a film was stored or resized."""
    radius = math.ceil(2 * sigma)
    taps = (-0.5 * (torch.arange(-radius, radius + 1) / sigma) ** 2).softmax(dim=0).to(pixels)
    result = functional.pad(pixels, [radius] * 4, mode="replicate")
    for axis in (2, 3):  # On a CPU, a convolution of one channel is several times slower.
        result = reduce(torch.add, (tap * result.narrow(axis, at, pixels.shape[axis]) for at, tap in enumerate(taps)))
    return result


def levelled(pixels: Tensor, energies: Sequence[float], jitter: float = 1) -> Tensor:
    """(batch, 1, height, width) films with each band of detail scaled to a fixed energy.

    Hospitals sharpen films and raise their local contrast very differently, and a network takes both for disease.

    Args:
        energies: For each level of a Laplacian pyramid, from the finest, the mean absolute value that it is given
            over the middle two thirds of the film.
        jitter: In training, each band is then scaled at random by up to this factor, or its inverse.
    """
    if not energies:
        return pixels
    height, width = pixels.shape[-2:]
    coarse = functional.interpolate(pixels.float(), (height // 2, width // 2), mode="bilinear", antialias=True)
    both = torch.cat([coarse, levelled(coarse, energies[1:], jitter)])
    smooth, rest = functional.interpolate(both, (height, width), mode="bilinear").chunk(2)
    band = pixels - smooth
    middle = band[..., height // 6 : height - height // 6, width // 6 : width - width // 6]
    gain = energies[0] / middle.abs().mean(dim=(2, 3), keepdim=True).clamp(min=energies[0] / MAX_BAND_GAIN)
    if jitter != 1:
        gain = gain * jitter ** torch.empty_like(gain).uniform_(-1, 1)
    return (rest + gain * band).to(pixels.dtype)


def folded(model: PreTrainedModel) -> PreTrainedModel:
    """A faster copy for inference: channels last, and each BatchNorm folded into its convolution."""
    model = copy.deepcopy(model).eval()
    for layer in list(model.modules()):
        convolution, norm = getattr(layer, "convolution", None), getattr(layer, "normalization", None)
        if isinstance(convolution, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
            layer.convolution, layer.normalization = fuse_conv_bn_eval(convolution, norm), nn.Identity()
    return model.to(memory_format=torch.channels_last)
