"""Reading and writing weights."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.utils import logging


@contextmanager
def without_progress_bars() -> Iterator[None]:
    """Our weights load in a moment. Downloads keep their bars, and so do other models."""
    previous = logging.set_tqdm_hook(lambda make, arguments, options: make(*arguments, **options | {"disable": True}))
    try:
        yield
    finally:
        logging.set_tqdm_hook(previous)


def first_weight(model: nn.Module) -> Tensor:
    """Shows a model's precision and device. `parameters()` cannot, since it is empty in `DataParallel`'s replicas."""
    weights = (getattr(layer, "weight", None) for layer in model.modules())
    return next(weight for weight in weights if isinstance(weight, Tensor) and weight.is_floating_point())


def save_weights(model: PreTrainedModel, folder: Path, *, half: bool) -> None:
    """The model alone. Half precision is for storage: either way it loads and computes in single precision."""
    stored = copy.deepcopy(model).to("cpu", torch.half if half else torch.float32)
    with without_progress_bars():
        PreTrainedModel.save_pretrained(stored, folder)
    stored.config.dtype = torch.float32
    stored.config.save_pretrained(folder)


def fits_half_precision(model: PreTrainedModel) -> bool:
    weights = (tensor.float() for tensor in model.state_dict().values() if tensor.is_floating_point())
    return all(tensor.equal(tensor.half().float()) for tensor in weights)
