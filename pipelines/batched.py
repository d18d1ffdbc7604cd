"""The calling convention that the pipelines share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import Any, ClassVar

import torch
from torch import distributed
from torch.utils.data import Dataset
from transformers import Pipeline

from cxr_report.clinical.errors import InputError


def refuse_misspelt(fields: Mapping[str, Any], optional: Sequence[str]) -> None:
    """An input is complete without its optional keys, so a misspelt one would go unnoticed. Other columns pass."""
    for key in fields:
        spelt = str(key).strip().lower()
        # A slip of the keyboard keeps the first letter, and `medication` is no misspelt `indication`.
        missing = [name for name in optional if name not in fields and name[0] == spelt[:1]]
        if meant := get_close_matches(spelt, missing, 1, cutoff=0.8):
            raise InputError(f"Unknown key {key!r} in a study. Did you mean {meant[0]!r}?")


class BatchedPipeline(Pipeline):
    """One input gives one result, a list gives a list, and any other iterable gives an iterator.

    The base class cannot pad these inputs into batches, so `preprocess`, `_forward` and `postprocess` each take a
    whole batch. `_forward` gets the options.
    """

    option_names: ClassVar[frozenset[str]]
    single_types: ClassVar[tuple[type, ...]] = (str, bytes, Mapping)
    """Iterable types that are one input, not many."""

    _load_processor = _load_image_processor = _load_feature_extractor = _load_tokenizer = False
    _load_video_processor = False

    def __init__(self, model: Any, device: Any = None, dtype: Any = None, **options: Any) -> None:
        """`dtype="auto"`, which `pipeline` passes by default, means half precision on CUDA."""
        options.pop("local_files_only", None)  # `pipeline` has used it.
        if device is not None and distributed.is_available() and distributed.is_initialized():
            # The base class then ignores `device` and takes the model's.
            is_number = isinstance(device, int)
            model.to("cpu" if is_number and (device < 0 or not torch.accelerator.is_available()) else device)
        super().__init__(model, device=device, **options)
        if self.device.type == "cuda" and dtype == "auto":
            self.model.half()

    def __call__(self, inputs: Any, *, batch_size: int | None = None, **options: Any) -> Any:
        layers = (self._forward_params, self._sanitize_parameters(**options)[1])
        settings = {name: value for layer in layers for name, value in (layer.get("generate_kwargs") or {}).items()}
        options = layers[0] | layers[1] | {"generate_kwargs": settings}
        size = (self._batch_size or 1) if batch_size is None else batch_size
        if size < 1:
            raise InputError("batch_size must be at least 1.")
        if isinstance(inputs, self.single_types) or not isinstance(inputs, Iterable | Dataset):
            return next(self._results([inputs], 1, options))
        results = self._results(inputs, size, options)
        return list(results) if isinstance(inputs, list | tuple) else results

    def _results(self, inputs: Any, size: int, options: dict[str, Any]) -> Iterator[Any]:
        remaining = iter(inputs)
        while batch := list(islice(remaining, size)):
            yield from self._run(batch, **options)

    def _run(self, batch: Sequence[Any], **options: Any) -> list[Any]:
        return self.postprocess(self._forward(self.preprocess(batch), **options))

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if unknown := options.keys() - self.option_names:
            raise InputError(
                f"Unknown option {min(unknown)!r}. The options are {', '.join(sorted(self.option_names))}, "
                "and what belongs to one study goes in its dict."
            )
        return {}, options, {}
