"""An adapter's folder to a model. The adapter is merged into a copy, so the base stays exactly as it was."""

import copy
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import torch
from huggingface_hub import snapshot_download
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.utils import PROCESSOR_NAME

from cxr_report.clinical.errors import InputError
from cxr_report.modeling.common.migration import earlier_weights
from cxr_report.modeling.suite.modeling import CxrReportModel
from cxr_report.pipelines.adapters.info import INFO_FILE, TIED_FORMAT, AdapterInfo, Stage
from cxr_report.pipelines.adapters.lora import (
    CONFIG_FILE,
    WEIGHTS_FILE,
    MisfitError,
    merge_lora,
    read_lora,
    without_peft,
)

Location = str | PathLike[str]


class Part(NamedTuple):
    """One stage of a suite."""

    model: Any
    processor: Any

    @property
    def words(self) -> list[str]:
        """Its tokenizer's. A classifier has none."""
        return self.processor.tokenizer.words if hasattr(self.processor, "tokenizer") else []


@dataclass(frozen=True)
class Adapter:
    """`parts` has the model of `info.stage`, and others where PEFT was applied to a whole suite."""

    info: AdapterInfo
    parts: dict[Stage, Part]


def parts_of(model: PreTrainedModel) -> dict[Stage, Part]:
    """The stages that a suite, or one model of it, holds."""
    models = {stage: getattr(model, stage, model) for stage in Stage}
    return {
        stage: Part(found, found.own_processor())
        for stage, found in models.items()
        if getattr(found, "part", "") == stage
    }


def fingerprint(model: nn.Module | Mapping[str, Tensor]) -> str:
    """A hash of the weights, the same in half and in single precision."""
    digest = hashlib.sha256()
    for name, tensor in sorted((model if isinstance(model, Mapping) else model.state_dict()).items()):
        digest.update(name.encode() + tensor.to("cpu", torch.half).numpy().tobytes())
    return digest.hexdigest()


def adapter_folder(source: Location, **hub: Any) -> Path:
    """A folder as it is, or the download of a Hub repository, as `owner/name` or `owner/name@revision`.

    `hub` takes `token`, `revision`, `subfolder`, `cache_dir`, `local_files_only` and `force_download`.
    """
    subfolder = hub.pop("subfolder", "")
    if Path(source).is_dir():
        return Path(source, subfolder)
    repo_id, _, revision = str(source).partition("@")
    if isinstance(source, str) and repo_id.count("/") == 1 and not Path(repo_id).parent.is_dir():
        hub |= {"revision": revision} if revision else {}
        try:
            return Path(snapshot_download(repo_id, allow_patterns=["*.json", f"*{WEIGHTS_FILE}"], **hub), subfolder)
        except (OSError, ValueError):
            raise InputError(f"The adapter {source} is neither a folder nor a Hub repository in reach.") from None
    raise InputError(f"{source}: no such adapter folder.")


def load_adapter(source: Any, bases: Mapping[Stage, Part], **hub: Any) -> Adapter:
    """From `cxr-report adapt`'s folder, PEFT's folder or a `PeftModel`.

    Refuses an adapter for a stage that `bases` lacks, one for other weights, and one that would do nothing.
    """
    if isinstance(source, nn.Module):
        return _plain(parts_of(without_peft(source)), bases)
    folder = adapter_folder(source, **hub)
    if not (folder / INFO_FILE).is_file():
        if (folder / CONFIG_FILE).is_file():
            return _plain(_with_plain_lora(folder, bases), bases)
        if named := sorted(file.parent.name for file in folder.glob(f"*/{CONFIG_FILE}")):
            raise InputError(
                f"{source} holds adapters in subfolders, as PEFT saves named ones: {', '.join(named)}. "
                f'Give the path of one, or `adapter_kwargs={{"subfolder": "{named[0]}"}}`.'
            )
    info = AdapterInfo.read(folder)
    base = _base_for(info.stage, bases, f"The adapter {source}")
    if not info.classifier and not _was_made_for(info, bases):
        raise InputError(
            f"The adapter {source} was made for another {info.stage} model ({info.base_name}). {info.advice}"
        )
    model, processor = extended(base, info)
    if info.rank:
        was_inside = info.stage == Stage.CLASSIFIER and info.format_version == TIED_FORMAT
        merge_lora(nn.ModuleDict({"classifier": model}) if was_inside else model, folder, new_words=bool(info.words))
    return Adapter(info, {info.stage: _finished(model, processor, base)})


def _was_made_for(info: AdapterInfo, bases: Mapping[Stage, Part]) -> bool:
    forms = [own := bases[info.stage].model.state_dict()]
    if info.format_version == TIED_FORMAT and info.stage != Stage.CLASSIFIER:
        forms += earlier_weights(own)
    elif info.format_version == TIED_FORMAT and Stage.TRIPLES in bases:
        forms += earlier_weights(bases[Stage.TRIPLES].model.state_dict(), classifier=own)
    return info.base in map(fingerprint, forms)


def attach_adapter(model: PreTrainedModel, source: Any, **hub: Any) -> bool:
    """The models' own `load_adapter`. False where it is a plain one for one model, which `transformers` can attach."""
    adapter = load_adapter(source, bases := parts_of(model), **hub)
    for stage, adapted in adapter.parts.items():
        if isinstance(model, CxrReportModel):
            setattr(model, stage, adapted.model)
        elif (
            adapter.info.base
            or adapter.info.classifier
            or isinstance(source, nn.Module)
            or adapted.words != bases[stage].words
        ):
            vars(model).update(vars(adapted.model))
        else:
            return False
    return True


def _base_for(stage: Stage, bases: Mapping[Stage, Part], what: str) -> Part:
    if stage not in bases:
        raise InputError(f"{what} is for the {stage} model, not for {' or '.join(bases)}.")
    return bases[stage]


def _plain(parts: Mapping[Stage, Part], bases: Mapping[Stage, Part]) -> Adapter:
    if not parts:
        raise InputError("This adapter is for a model that is not cxr-report's.")
    fitted = {stage: _finished(*part, _base_for(stage, bases, "This adapter")) for stage, part in parts.items()}
    return Adapter(AdapterInfo(stage=next(iter(fitted)), base=""), fitted)


def _finished(model: Any, processor: Any, base: Part) -> Part:
    return Part(model.to(base.model.device, base.model.dtype).eval(), processor)


def _with_plain_lora(folder: Path, bases: Mapping[Stage, Part]) -> dict[Stage, Part]:
    """PEFT's folder need not say which model it is for, so PEFT tries it on each, unless its files name one."""
    config, weights = read_lora(folder)
    if stages := [stage for stage in Stage if any(name.startswith(f"base_model.model.{stage}.") for name in weights)]:
        parts = {stage: extended(_base_for(stage, bases, f"The adapter {folder}")) for stage in stages}
        saved = [stage for stage in stages if (folder / stage).is_dir()]
        if any(_added_words(folder / stage, parts[stage]) for stage in saved):
            raise InputError(f"The adapter {folder} of a whole suite cannot add words. Adapt one model at a time.")
        merge_lora(nn.ModuleDict({stage.value: part.model for stage, part in parts.items()}), folder)
        return parts
    names = {Path(config.base_model_name_or_path or "").name, (config.auto_mapping or {}).get("base_model_class")}
    named = {stage: base for stage, base in bases.items() if names & {stage, type(base.model).__name__}}
    fitting = {}
    for stage, base in (named or bases).items():
        try:
            words = _added_words(folder, base)
            part = _with_words(extended(base), words)
            merge_lora(part.model, folder, new_words=bool(words))
            fitting[stage] = part
        except MisfitError as error:
            cause = error
    if not fitting:
        raise InputError(
            f"{str(cause).rstrip('.')}. It does not fit the {' or '.join(named or bases)} model. "
            "If it learnt new words, save its processor in its folder."
        )
    if len(fitting) > 1:
        raise InputError(f"The adapter {folder} fits several models. Load it with that model's `load_adapter`.")
    return fitting


def _added_words(folder: Path, base: Part) -> list[str]:
    """Those of the tokenizer that `Trainer` saves beside an adapter, or beside a named adapter's subfolder."""
    files = (place / name for place in (folder, folder.parent) for name in ("tokenizer.json", PROCESSOR_NAME))
    if (saved := next(filter(Path.is_file, files), None)) is None or not base.words:
        return []
    words, known = type(base.processor.tokenizer).from_pretrained(saved.parent).words, base.words
    if words[: len(known)] != known:
        raise MisfitError(f"The adapter {folder} has another vocabulary.")
    return words[len(known) :]


def extended(base: Part, info: AdapterInfo | None = None) -> Part:
    """A single-precision copy of the base with all of an adapter but its LoRA weights."""
    model, processor = copy.deepcopy(base.model).float(), copy.deepcopy(base.processor)
    model.processor = processor
    if info is None:
        return Part(model, processor)
    if info.stage == Stage.IMPRESSION:
        processor.domain, processor.selector = info.domain, info.selector
    if info.style is not None:
        processor.style = info.style
    if info.beams:
        model.generation_config.num_beams = info.beams
    if info.ignores_image:
        nn.init.zeros_(model.image_norm.weight)
    if info.classifier:
        model.config.other_calibration = info.model_dump(include={"classifier", "calibration"})
    elif info.calibration is not None:
        model.config.calibration, model.config.other_calibration = info.calibration, None
    return _with_words(Part(model, processor), info.words)


def _with_words(part: Part, words: list[str]) -> Part:
    if words and part.processor.tokenizer.add_tokens(words):
        part.model.resize_token_embeddings(len(part.processor.tokenizer))
    return part


def by_stage(adapters: Sequence[Adapter]) -> dict[Stage, Part]:
    parts = {stage: part for adapter in adapters for stage, part in adapter.parts.items()}
    if len(parts) < sum(len(adapter.parts) for adapter in adapters):
        raise InputError("Two of these adapters are for the same model. Choose one for each.")
    return parts
