"""A backbone's feature maps, whatever its kind."""

import copy
import math
from functools import reduce

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.fusion import fuse_conv_bn_eval
from transformers import PreTrainedConfig, PreTrainedModel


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


def folded(model: PreTrainedModel) -> PreTrainedModel:
    """A faster copy for inference: channels last, and each BatchNorm folded into its convolution."""
    model = copy.deepcopy(model).eval()
    for layer in list(model.modules()):
        convolution, norm = getattr(layer, "convolution", None), getattr(layer, "normalization", None)
        if isinstance(convolution, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
            layer.convolution, layer.normalization = fuse_conv_bn_eval(convolution, norm), nn.Identity()
    return model.to(memory_format=torch.channels_last)
