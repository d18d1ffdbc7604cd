"""The calling convention that the pipelines share."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from typing import Any, ClassVar

import torch
from torch import distributed
from torch.utils.data import DataLoader, Dataset
from transformers import Pipeline

from cxr_report.clinical.errors import InputError, describe, isolating

HALF_PRECISION_DEVICES = ("cuda",)
_MERGED = {"generate_kwargs", "thresholds"}
"""The options whose entries a call adds to the pipeline's own."""


def refuse_misspelt(fields: Mapping[str, Any], optional: Sequence[str]) -> None:
    """An input is complete without its optional keys, so a misspelt one would go unnoticed. Other columns pass."""
    for key in fields:
        spelt = str(key).strip().lower()
        # A slip of the keyboard keeps the first letter, and `medication` is no misspelt `indication`.
        missing = [name for name in optional if name not in fields and name[0] == spelt[:1]]
        if meant := get_close_matches(spelt, missing, 1, cutoff=0.8):
            raise InputError(f"Unknown key {key!r} in a study. Did you mean {meant[0]!r}?")


@dataclass
class SizedResults(Iterator[Any]):
    """The results of a data set, made as they are asked for. Its length gives a progress bar its total."""

    results: Iterator[Any]
    length: int

    def __next__(self) -> Any:
        return next(self.results)

    def __len__(self) -> int:
        return self.length


class BatchedPipeline(Pipeline):
    """One input gives one result, a list gives a list, and any other iterable gives an iterator.

    The base class cannot pad these inputs into batches, so `preprocess`, `_forward` and `postprocess` each take a
    whole batch. `_forward` gets the options, except these:
        on_error: With "return", a refused input gives `{"error": its cause}` and the rest go on.
        num_workers: Processes that fetch the items of a torch data set, such as a `KeyDataset`.
    """

    option_names: ClassVar[frozenset[str]]
    single_types: ClassVar[tuple[type, ...]] = (str, bytes, Mapping)
    """Iterable types that are one input, not many."""

    _load_processor = _load_image_processor = _load_feature_extractor = _load_tokenizer = False
    _load_video_processor = False

    def __init__(self, model: Any, device: Any = None, dtype: Any = None, **options: Any) -> None:
        """`dtype="auto"`, which `pipeline` passes by default, means that on CUDA `self.model` is a copy of
        `model` in half precision."""
        options.pop("local_files_only", None)  # `pipeline` has used it.
        if device is not None and distributed.is_available() and distributed.is_initialized():
            # The base class then ignores `device` and takes the model's.
            is_number = isinstance(device, int)
            model.to("cpu" if is_number and (device < 0 or not torch.accelerator.is_available()) else device)
        super().__init__(model, device=device, **options)
        self.given_model = model
        if self.device.type in HALF_PRECISION_DEVICES and dtype == "auto":
            self.model = copy.deepcopy(model).half()

    def __call__(self, inputs: Any, *, batch_size: int | None = None, num_workers: int = 0, **options: Any) -> Any:
        layers = (self._forward_params, self._sanitize_parameters(**options)[1])
        options = layers[0] | layers[1]
        for name in self.option_names & _MERGED:
            options[name] = {key: value for layer in layers for key, value in (layer.get(name) or {}).items()}
        size = (self._batch_size or 1) if batch_size is None else batch_size
        if size < 1:
            raise InputError("batch_size must be at least 1.")
        if isinstance(inputs, self.single_types) or not isinstance(inputs, Iterable | Dataset):
            return next(self._results([[inputs]], **options))
        results = self._results(_batches(inputs, size, num_workers or self._num_workers or 0), **options)
        if isinstance(inputs, list | tuple):
            return list(results)
        return SizedResults(results, len(inputs)) if isinstance(inputs, Sized) else results

    def _results(self, batches: Iterable[list[Any]], on_error: str = "raise", **options: Any) -> Iterator[Any]:
        def run(batch: list[Any]) -> list[Any]:
            return self._run(batch, **options)

        for batch in batches:
            for outcome in isolating(run, batch) if on_error == "return" else run(batch):
                yield {"error": describe(outcome)} if isinstance(outcome, Exception) else outcome

    def _run(self, batch: Sequence[Any], **options: Any) -> list[Any]:
        return self.postprocess(self._forward(self.preprocess(batch), **options))

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        known = self.option_names | {"on_error"}
        if unknown := options.keys() - known:
            raise InputError(
                f"Unknown option {min(unknown)!r}. The options are {', '.join(sorted(known))}, "
                "and what belongs to one study goes in its dict."
            )
        if options.get("on_error", "raise") not in ("raise", "return"):
            raise InputError('on_error is "raise" or "return".')
        return {}, options, {}


def _batches(inputs: Any, size: int, workers: int) -> Iterable[list[Any]]:
    if not isinstance(inputs, Iterable):  # A torch data set, which is read by index.
        return DataLoader(inputs, size, num_workers=workers, collate_fn=list)
    remaining = iter(inputs)
    return iter(lambda: list(islice(remaining, size)), [])
