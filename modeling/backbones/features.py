"""A backbone's feature maps, whatever its kind."""

import copy
import math
from collections.abc import Sequence
from functools import reduce

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval
from transformers import PreTrainedConfig, PreTrainedModel

MAX_BAND_GAIN = 3.0
"""An enlarged film has almost nothing in its finest band, and that must not be blown up."""
BAND_JITTER = 1.6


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
    if energies := getattr(backbone.config, "input_bands", None):
        pixels = levelled(pixels, energies, BAND_JITTER if backbone.training else 1)
    pixels = pixels.expand(-1, backbone.config.num_channels, -1, -1)
    output = backbone(pixel_values=pixels.contiguous(memory_format=torch.channels_last), output_hidden_states=True)
    features = output.last_hidden_state
    if features.ndim == 4:
        return (*output.hidden_states[:-1], features)
    side = math.isqrt(features.shape[1])  # A vision Transformer puts its class tokens before the patches.
    return (features[:, -side * side :].transpose(1, 2).unflatten(2, (side, side)),)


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
