"""What every model, configuration and processor shares."""

import copy
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, NoReturn, Self

import torch
from torch import nn
from transformers import PreTrainedConfig, PreTrainedModel, ProcessorMixin
from transformers.utils import PROCESSOR_NAME, cached_file

from cxr_report.clinical.errors import InputError, check_format_version
from cxr_report.modeling.common.hub import ModelOrigin, hub_options, locate, require_token, saved_config
from cxr_report.modeling.common.migration import CHECKPOINT_FORMAT, EARLIER_FORMATS, part_files
from cxr_report.modeling.common.storage import first_weight, without_progress_bars

_UNSAVED = ("_name_or_path", "auto_map", "custom_pipelines")
_PUSH_OPTIONS = ("repo_id", "private", "token", "overwrite", "commit_message", "commit_description", "create_pr")


class VersionedConfig(PreTrainedConfig):
    """A configuration that records its format and refuses one that this release does not know."""

    format_version: int = CHECKPOINT_FORMAT

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version in EARLIER_FORMATS:
            self.format_version = CHECKPOINT_FORMAT
        check_format_version(self.format_version, CHECKPOINT_FORMAT, "This checkpoint")
        super().__post_init__(**kwargs)
        if labels := getattr(self, "labels", None):
            self.name_labels(labels)

    def name_labels(self, labels: Sequence[str]) -> None:
        self.id2label = dict(enumerate(labels))
        self.label2id = {label: id_ for id_, label in self.id2label.items()}

    def to_diff_dict(self) -> dict[str, Any]:
        """What is saved: no local path, and no pointer to the remote code that only a published repository has."""

        def kept(entries: dict[str, Any]) -> dict[str, Any]:
            return {k: kept(v) if isinstance(v, dict) else v for k, v in entries.items() if k not in _UNSAVED}

        return kept(super().to_diff_dict())

    @classmethod
    def register_for_auto_class(cls, auto_class: str = "AutoConfig") -> None:
        """Loading a published repository calls this, after which every save would copy source files."""


class JsonProcessor(ProcessorMixin):
    """A processor whose whole state is the arguments of its `__init__`.

    Keep each as a JSON value under the same name, and `save_pretrained` writes them to `processor_config.json`.
    """

    part: ClassVar[str] = ""
    """Its subfolder in a suite."""

    def __init__(self) -> None:
        super().__init__()

    def __repr__(self) -> str:
        # The default prints the whole vocabulary, which `from_pretrained` would log.
        return f"{type(self).__name__}()"

    @classmethod
    def from_pretrained(cls, name: str | PathLike[str], **options: Any) -> Self:
        return super().from_pretrained(name, **locate(cls.part, name, options))

    @classmethod
    def register_for_auto_class(cls, auto_class: str = "AutoProcessor") -> None:
        """As `VersionedConfig`'s."""

    def save_pretrained(self, save_directory: str | PathLike[str], **options: Any) -> Any:
        return self.push_to_hub() if options.get("push_to_hub") else super().save_pretrained(save_directory)

    def push_to_hub(self, *arguments: Any, **options: Any) -> NoReturn:
        # The inherited method would put a vocabulary from patients' reports in a public repository.
        raise InputError("A processor is not pushed alone: its model's `push_to_hub` uploads both.")


class PublishableModel(PreTrainedModel):
    """A model that is saved and uploaded with all that it takes to run it."""

    publisher: ClassVar[Callable[..., str]]
    adapter_loader: ClassVar[Callable[..., bool]]
    """Both are set on import of the package. Export and adapters build on the models, which cannot import them."""
    task_class: ClassVar[str | None] = None
    """The Auto class that loads it, beside `AutoModel`."""
    origin: ModelOrigin | None = None
    accepts_loss_kwargs = False  # The losses are means, so `Trainer` must scale them when it accumulates gradients.
    supports_gradient_checkpointing = True

    @property
    def dtype(self) -> torch.dtype:
        return first_weight(self).dtype

    @property
    def device(self) -> torch.device:
        return first_weight(self).device

    @classmethod
    def register_for_auto_class(cls, auto_class: str = "AutoModel") -> None:
        """As `VersionedConfig`'s."""

    def save_pretrained(self, save_directory: str | PathLike[str], push_to_hub: bool = False, **options: Any) -> None:
        upload = {key: options.pop(key) for key in _PUSH_OPTIONS if key in options}
        if push_to_hub:
            require_token(upload.get("token"))
        self.save_files(save_directory, **options)
        if push_to_hub:
            self.push_to_hub(upload.pop("repo_id", Path(save_directory).resolve().name), **upload)

    def save_files(self, folder: str | PathLike[str], **options: Any) -> None:
        with without_progress_bars():
            super().save_pretrained(folder, **options)

    def push_to_hub(self, repo_id: str, **options: Any) -> str:
        """Upload what `cxr-report publish` would, and return the commit's address. Private unless `private=False`.

        The other options are `token`, `overwrite`, `commit_message`, `commit_description` and `create_pr`.
        """
        return PublishableModel.publisher(self, repo_id, **options)


class PartModel(PublishableModel):
    """One model of a suite. `from_pretrained` takes its own folder or the suite's, and also loads `processor`."""

    part: ClassVar[str]
    processor_class: ClassVar[type[JsonProcessor] | None] = None
    processor: Any = None
    _is_replica = False

    def _replicate_for_data_parallel(self) -> Self:
        """`DataParallel` runs a replica in each of several threads, and a tokenizer changes its state in a call."""
        replica = super()._replicate_for_data_parallel()
        replica.processor = copy.deepcopy(self.processor)
        return replica

    @classmethod
    def from_pretrained(cls, name: str | PathLike[str], *arguments: Any, **options: Any) -> Any:
        origin = ModelOrigin(str(Path(name).resolve() if Path(name).is_dir() else name), hub_options(options))
        with part_files(cls.part, name, {"use_safetensors": True} | options) as (folder, options):
            # With another model's files, `transformers` only warns and leaves the weights random.
            if (found := saved_config(folder, options).get("model_type")) not in (None, cls.config_class.model_type):
                raise InputError(f"{name} holds a {found} model, not a {cls.config_class.model_type}.")
            with without_progress_bars():
                loaded = super().from_pretrained(folder, *arguments, **options)
            model, place = loaded[0] if options.get("output_loading_info") else loaded, hub_options(options)
            wanted = cls.processor_class and model.processor is None  # An adapter may have brought its own.
            if wanted and cached_file(folder, PROCESSOR_NAME, _raise_exceptions_for_missing_entries=False, **place):
                model.processor = model.processor_class.from_pretrained(folder, **place)
        model.origin, model.name_or_path, model.config.name_or_path = origin, str(name), str(name)
        if len({weight.dtype for weight in model.parameters() if weight.is_floating_point()}) > 1:
            nn.Module.to(model, model.config.dtype)  # `dtype` does not reach a peer's backbone.
        return loaded

    def load_adapter(self, peft_model_id: Any = None, adapter_name: str | None = None, **options: Any) -> Any:
        """As in `transformers`, but one that would do nothing is refused.

        One that adds words, or that `cxr-report adapt` made, holds more than LoRA's weights and is merged in whole.
        """
        if peft_model_id is not None and not self._hf_peft_config_loaded:
            place = hub_options(options | (options.get("adapter_kwargs") or {}))
            if PublishableModel.adapter_loader(self, peft_model_id, **place):
                return None
        source = None if peft_model_id is None else str(peft_model_id)
        return super().load_adapter(source, adapter_name, **options)

    def own_processor(self) -> Any:
        """`processor`, for a use that cannot do without it. None only for a model that never has one."""
        if self.processor is None and self.processor_class is not None:
            if self.origin or not self.name_or_path:
                raise InputError(
                    f"The {self.part} model has no processor. "
                    f"Keep {PROCESSOR_NAME} beside it, or set `model.processor`."
                )
            self.processor = self.processor_class.from_pretrained(self.name_or_path)  # Made by `from_config`.
        return self.processor

    def save_files(self, folder: str | PathLike[str], **options: Any) -> None:
        super().save_files(folder, **options)
        if self.processor is not None:
            self.processor.save_pretrained(folder)
