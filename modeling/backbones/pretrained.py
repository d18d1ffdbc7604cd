"""Pretrained backbones: any `transformers` vision model, and timm's plain ResNets and MobileNetV3-Large."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from safetensors.torch import load_file
from transformers import AutoImageProcessor, AutoModel, PreTrainedModel, ResNetConfig, ResNetModel
from transformers.utils import IMAGE_PROCESSOR_NAME, SAFE_WEIGHTS_NAME, cached_file

from cxr_report.clinical.errors import InputError
from cxr_report.modeling.backbones.mobilenet import MobileNetV3Config, MobileNetV3Model
from cxr_report.modeling.common.hub import saved_config

Renaming = Sequence[tuple[str, Any]]
"""Patterns and replacements that turn the name of a timm weight into ours."""

_RESNET_NAMES: Renaming = [
    (r"^conv1", "embedder.embedder.convolution"),
    (r"^bn1", "embedder.embedder.normalization"),
    (r"^layer(\d)", lambda match: f"encoder.stages.{int(match[1]) - 1}.layers"),
    (r"\.conv(\d)", lambda match: f".layer.{int(match[1]) - 1}.convolution"),
    (r"\.bn(\d)", lambda match: f".layer.{int(match[1]) - 1}.normalization"),
    (r"downsample\.0", "shortcut.convolution"),
    (r"downsample\.1", "shortcut.normalization"),
]
_MOBILENET_NAMES: Renaming = [
    (r"^conv_stem", "embedder.0.convolution"),
    (r"^bn1", "embedder.0.normalization"),
    (r"^blocks\.0\.0\.(conv_dw|bn1)", r"embedder.1.depthwise.\1"),
    (r"^blocks\.0\.0\.(conv_pw|bn2)", r"embedder.1.project.\1"),
    (r"^(blocks\.[1-5]\.\d)\.(conv_pw|bn1)\b", r"\1.expand.\2"),
    (r"^(blocks\.[1-5]\.\d)\.(conv_dw|bn2)", r"\1.depthwise.\2"),
    (r"^(blocks\.[1-5]\.\d)\.(conv_pwl|bn3)", r"\1.project.\2"),
    (r"se\.conv_reduce", "excite.squeeze"),
    (r"se\.conv_expand", "excite.restore"),
    (r"\.conv(_\w+)?\.", ".convolution."),
    (r"\.bn\d", ".normalization"),
    # timm begins a group at each change of width, and a stage of ours only at each change of resolution.
    (r"^blocks\.([1-3])", lambda match: f"encoder.stages.{int(match[1]) - 1}"),
    (r"^blocks\.4\.(\d)", lambda match: f"encoder.stages.2.{int(match[1]) + 4}"),
    (r"^blocks\.5", "encoder.stages.3"),
    (r"^blocks\.6\.0", "encoder.stages.3.3"),
]


def _resnet(layer_type: str, depths: list[int]) -> tuple[Callable[[], PreTrainedModel], Renaming]:
    widths = [width * (1 if layer_type == "basic" else 4) for width in (64, 128, 256, 512)]
    sizes = {"num_channels": 1, "layer_type": layer_type, "depths": depths, "hidden_sizes": widths}
    return lambda: ResNetModel(ResNetConfig(**sizes)), _RESNET_NAMES


_TIMM = {
    "resnet18": _resnet("basic", [2, 2, 2, 2]),
    "resnet34": _resnet("basic", [3, 4, 6, 3]),
    "resnet50": _resnet("bottleneck", [3, 4, 6, 3]),
    "resnet101": _resnet("bottleneck", [3, 4, 23, 3]),
    "resnet152": _resnet("bottleneck", [3, 8, 36, 3]),
    "mobilenetv3_large_100": (lambda: MobileNetV3Model(MobileNetV3Config()), _MOBILENET_NAMES),
}


def load_backbone(name: str) -> PreTrainedModel:
    """A pretrained backbone from a Hub id or a folder, with its image processor's size and scale in its config."""
    try:
        saved = saved_config(name, {})
        if "architecture" not in saved:  # Only timm's configurations have it.
            # Some Hub repositories, as microsoft/resnet-101, have only PyTorch's format, which is read as bare tensors.
            model = AutoModel.from_pretrained(name, dtype=torch.float32, use_safetensors=Path(name).is_dir() or None)
            if cached_file(name, IMAGE_PROCESSOR_NAME, _raise_exceptions_for_missing_entries=False):
                model.config.update(
                    _input_settings(AutoImageProcessor.from_pretrained(name), model.config.num_channels)
                )
            return model
        if saved["architecture"] in _TIMM:
            return _from_timm(cached_file(name, SAFE_WEIGHTS_NAME), *_TIMM[saved["architecture"]])
    except (OSError, ValueError, ImportError) as error:
        raise InputError(f"Cannot load the backbone {name}: {str(error).strip().splitlines()[0]}") from None
    raise InputError(
        f"The backbone {name} is one of timm's, of which only {', '.join(_TIMM)} can be used. "
        "Choose one of those, or a `transformers` model such as facebook/dinov2-small."
    )


def _input_settings(processor: Any, channels: int) -> dict[str, Any]:
    """Processors crop and scale by many settings, so this asks one what it makes of a black and a white picture."""
    pictures = [Image.new("L" if channels == 1 else "RGB", (512, 512), colour) for colour in ("black", "white")]
    pixels = processor(pictures, return_tensors="pt")["pixel_values"]
    return {"input_size": pixels.shape[-1], "input_range": pixels[:, :channels].mean(dim=(2, 3)).tolist()}


def _from_timm(file: str, build: Callable[[], PreTrainedModel], names: Renaming) -> PreTrainedModel:
    model, weights = build(), {}
    for key, value in load_file(file).items():
        for pattern, replacement in names:
            key = re.sub(pattern, replacement, key)
        weights[key] = value
    # A grey film would be three equal channels, so one channel with the summed filters computes the same.
    stem = next(iter(model.state_dict()))
    weights[stem] = weights[stem].sum(dim=1, keepdim=True)
    model.load_state_dict({key: weights[key] for key in model.state_dict()})
    return model
