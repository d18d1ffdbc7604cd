"""Holds a pipeline's adapters, and chooses among them for each input."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from torch import nn

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.phrasing import load_style
from cxr_report.modeling.common.generation import with_settings
from cxr_report.modeling.common.hub import ModelOrigin
from cxr_report.pipelines.adapters.info import AdapterInfo, Stage
from cxr_report.pipelines.adapters.merging import Adapter, Location, Part, by_stage, load_adapter
from cxr_report.pipelines.batched import BatchedPipeline

NAMING_COLUMNS = ("modality", "institution")
"""An adapter that was made with no row filter takes the inputs that have its name in one of these."""
Adapters = Any
"""A folder, Hub id or `PeftModel`, a list of them, or `{name: one}`."""
Names = tuple[str, ...]


class AdaptablePipeline(BatchedPipeline):
    """`adapter=` loads a folder, Hub id or `PeftModel`, a list of them or `{name: folder}`.

    `pipeline`'s `token` reaches them, and so does its `revision` where the model is local. `adapter_kwargs` sets
    either for the adapters alone. In a call, `adapter=` takes a name, names for different stages, or False for the
    base. Without it each input is routed. A result that an adapter had a part in names it under `adapters`.
    """

    option_names = frozenset({"strict", "style", "adapter", "generate_kwargs"})

    def __init__(self, model: Any, adapter_kwargs: Mapping[str, Any] | None = None, **options: Any) -> None:
        name, hub = model.origin or ModelOrigin("", {})
        of_the_model = {"subfolder"} if Path(name).is_dir() else {"subfolder", "revision"}
        self._hub = {key: hub[key] for key in hub.keys() - of_the_model} | dict(adapter_kwargs or {})
        super().__init__(model, **options)

    def use_parts(self, bases: Mapping[Stage, Part], adapter: Adapters) -> None:
        """Subclasses end their `__init__` with this, and give it the parts of `self.model`."""
        for stage, part in bases.items():
            if getattr(self.tokenizer, "part", None) == stage:  # As in `pipeline(..., tokenizer=one_with_new_words)`.
                part.processor.tokenizer = self.tokenizer
        _check_words(bases)
        self._bases = dict(bases)
        self._adapters: dict[str, Adapter] = {}
        self._workers: dict[tuple[Names, bool], tuple[object, Any]] = {}
        if isinstance(adapter, Mapping):
            for name, source in adapter.items():
                self.load_adapter(source, name)
        else:
            for source in [adapter] if isinstance(adapter, str | PathLike | nn.Module) else adapter or ():
                self.load_adapter(source)

    @abstractmethod
    def make_worker(self, parts: Mapping[Stage, Part]) -> Any:
        """What `_forward` gets as `worker`, to run these models."""

    @property
    def worker(self) -> Any:
        """The one that runs the base models."""
        return self._worker((), {})

    def __getstate__(self) -> dict[str, Any]:
        """Workers are made again when they are needed, so a pickle or a copy goes without them."""
        return vars(self) | {"_workers": {}}

    def load_adapter(self, source: Any, name: str | None = None, **hub: Any) -> str:
        """Returns the adapter's name, which by default is that of its folder. `hub` takes `token` and `revision`."""
        name = name or _name_of(source)
        if name in self._adapters:
            raise InputError(f"An adapter named {name} is loaded already. Give this one another name.")
        adapter = load_adapter(source, self._bases, **self._hub | hub)
        _check_words(adapter.parts)
        self._adapters[name] = adapter
        return name

    @property
    def adapters(self) -> dict[str, AdapterInfo]:
        return {name: adapter.info for name, adapter in self._adapters.items()}

    @property
    def adapter_names(self) -> list[str]:
        return list(self._adapters)

    def save_pretrained(self, save_directory: Location, **options: Any) -> None:
        self._whole_model().save_pretrained(save_directory, **options)

    def push_to_hub(self, repo_id: str, **options: Any) -> str:
        """As the model's `push_to_hub`."""
        return self._whole_model().push_to_hub(repo_id, **options)

    def _whole_model(self) -> Any:
        if self._adapters:
            raise InputError("This would save the base without its adapters. Use `cxr_report.merge_adapters`.")
        self.given_model.processor = self.processor
        return self.given_model

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if options.get("style") is not None:
            options["style"] = load_style(options["style"])
        return super()._sanitize_parameters(**options)

    def _results(self, batches: Iterable[list[Any]], on_error: str = "raise", **options: Any) -> Iterator[Any]:
        # A wrong option is no fault of one input, so it is raised here, before `on_error` applies.
        if options.get("style") and not options.get("strict", True):
            raise InputError("A style words the checked facts, so it cannot be used with strict=False.")
        self._worker(self._named(options.get("adapter") or False), options["generate_kwargs"])
        return super()._results(batches, on_error, **options)

    def _run(self, batch: Sequence[Any], adapter: Any = None, **options: Any) -> list[Any]:
        generate_kwargs = options.pop("generate_kwargs", {})
        groups = defaultdict(list)
        for row, given in enumerate(batch):
            groups[route(self.adapters, _columns(given)) if adapter is None else self._named(adapter)].append(row)
        results: dict[int, Any] = {}
        for names, rows in groups.items():
            worker = self._worker(names, generate_kwargs)
            results |= dict(zip(rows, super()._run([batch[r] for r in rows], worker=worker, **options), strict=True))
            for row in rows if names else ():
                results[row]["adapters"] = list(names)
        return [results[row] for row in range(len(batch))]

    def _named(self, adapter: Any) -> Names:
        names = () if adapter is False else adapter if isinstance(adapter, list | tuple) else (adapter,)
        if unknown := [name for name in names if name not in self.adapter_names]:
            raise InputError(f"No adapter is named {unknown[0]}. Loaded: {', '.join(self._adapters) or 'none'}.")
        return tuple(names)

    def _worker(self, names: Names, generate_kwargs: Mapping[str, Any]) -> Any:
        """Each choice of adapters keeps two: its plain one, and the one for the last `generate_kwargs`."""
        key = (names, bool(generate_kwargs))
        made_for, worker = self._workers.get(key, (None, None))
        if made_for != generate_kwargs:
            parts = self._bases | by_stage([self._adapters[name] for name in names])
            for stage, part in parts.items() if generate_kwargs else ():
                if part.model.can_generate():
                    parts[stage] = part._replace(model=with_settings(part.model, generate_kwargs))
            self._workers[key] = (generate_kwargs, worker := self.make_worker(parts))
        return worker


def route(adapters: Mapping[str, AdapterInfo], columns: Mapping[str, str]) -> Names:
    """For each stage, the adapter that the input's columns fit best. One that they contradict is never chosen."""
    chosen = []
    for stage in Stage:
        fits = {
            name: fit
            for name, info in adapters.items()
            if info.stage == stage and (fit := _fit(name, info.where, columns)) is not None
        }
        best = [name for name, fit in fits.items() if fit == max(fits.values())]
        if len(best) > 1:
            raise InputError(
                f"The adapters {' and '.join(best)} fit this input equally. Give its modality or institution, "
                "or choose one."
            )
        chosen += best
    return tuple(chosen)


def is_among(value: str, values: Collection[str]) -> bool:
    """Letter case and spacing aside."""
    return value.casefold().split() in [other.casefold().split() for other in values]


def _check_words(parts: Mapping[Stage, Part]) -> None:
    """A user's processor and the model's own are two objects, and new words reach only one of them."""
    for stage, part in parts.items():
        if (words := len(part.words)) and words != (rows := len(part.model.get_input_embeddings().weight)):
            raise InputError(
                f"The {stage} model has {rows} words and its tokenizer {words}. After `add_tokens`, call "
                "`resize_token_embeddings`, and set `model.processor` to the processor that has the new words."
            )


def _name_of(source: Any) -> str:
    if isinstance(source, nn.Module):
        return getattr(source, "active_adapter", "")
    return Path(source).resolve().name if Path(source).is_dir() else Path(str(source).partition("@")[0]).name


def _fit(name: str, where: Mapping[str, list[str]], columns: Mapping[str, str]) -> tuple[int, bool] | None:
    """How many columns agree, and whether the input leaves none open. None where one disagrees."""
    if not where:
        return any(is_among(columns.get(column, ""), [name]) for column in NAMING_COLUMNS), True
    agree = [is_among(columns[column], values) for column, values in where.items() if column in columns]
    return (len(agree), len(agree) == len(where)) if all(agree) else None


def _columns(given: Any) -> dict[str, str]:
    """An input's own text and number fields, and those of a table's row under `columns`."""
    if not isinstance(given, Mapping):
        return {}
    nested = given.get("columns") or {}
    if isinstance(nested, list):  # A row of prepared data.
        nested = {column["name"]: column["value"] for column in nested}
    fields = {**nested, **given}
    cells = {str(name).lower(): str(value).strip() for name, value in fields.items() if isinstance(value, str | int)}
    return {name: cell for name, cell in cells.items() if cell}
