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
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import PreTrainedModel

from cxr_report.clinical.errors import InputError
from cxr_report.modeling.impression.modeling import ImpressionGenerator
from cxr_report.modeling.impression.vocabulary import UNKNOWN, Vocabulary
from cxr_report.pipelines.adapters.info import AdapterInfo, Stage

WEIGHTS_FILE = "adapter_model.safetensors"
Source = str | PathLike[str]


class Part(NamedTuple):
    """One stage of a suite."""

    model: Any
    processor: Any


@dataclass(frozen=True)
class Adapter:
    info: AdapterInfo
    part: Part


def fingerprint(model: PreTrainedModel) -> str:
    """A hash of the weights, the same in half and in single precision."""
    digest = hashlib.sha256()
    for name, tensor in sorted(model.state_dict().items()):
        digest.update(name.encode() + tensor.to("cpu", torch.half).numpy().tobytes())
    return digest.hexdigest()


def adapter_folder(source: Source) -> Path:
    """A folder as it is, or the download of a Hub repository."""
    if Path(source).is_dir():
        return Path(source)
    if isinstance(source, str) and source.count("/") == 1 and not Path(source).parent.is_dir():
        try:
            return Path(snapshot_download(source, allow_patterns=["*.json", WEIGHTS_FILE]))
        except (OSError, ValueError):
            raise InputError(f"The adapter {source} is neither a folder nor a Hub repository in reach.") from None
    raise InputError(f"{source}: no such adapter folder.")


def load_adapter(source: Source, bases: Mapping[Stage, Part]) -> Adapter:
    """Refuses an adapter for a stage that `bases` lacks, or for other weights."""
    folder = adapter_folder(source)
    info = AdapterInfo.read(folder)
    if info.stage not in bases:
        raise InputError(f"The adapter {source} is for the {info.stage} model, not for {' or '.join(bases)}.")
    base = bases[info.stage]
    if info.base != fingerprint(base.model):
        raise InputError(
            f"The adapter {source} was made for another {info.stage} model ({info.base_name}). "
            "Load it on that one, or adapt this one."
        )
    model, processor = extended(base, info)
    if info.rank:
        model = _with_lora(model, folder, new_words=bool(info.words))
        if info.stage == Stage.TRIPLES and model.classifier is not None:
            # Both decoders learnt from the base's features, so its backbone stays beside the classifier's new one.
            model.backbone = base.model.image_backbone
            model.config.backbone_config = model.backbone.config
    return Adapter(info, Part(model.to(base.model.dtype).eval(), processor))


def extended(base: Part, info: AdapterInfo) -> Part:
    """A single-precision copy of the base with all of an adapter but its LoRA weights."""
    model, processor = copy.deepcopy(base.model).float(), copy.copy(base.processor)
    model.processor = processor
    if info.stage == Stage.IMPRESSION:
        processor.words, processor.domain = [*processor.words, *info.words], info.domain
        processor.vocabulary = Vocabulary(processor.words, processor.word_pairs)
        _add_words(model, len(info.words))
    elif info.words:
        processor.add_tokens(info.words)
        model.grow_vocabulary(len(processor.tokens))
    if info.beams:
        model.generation_config.num_beams = info.beams
    if info.style_words:
        processor.style_words = info.style_words
    if info.ignores_image:
        nn.init.zeros_(model.image_norm.weight)
    if info.calibration is not None:
        model.classifier.config.calibration = model.config.classifier_config.calibration = info.calibration
    return Part(model, processor)


def _add_words(model: ImpressionGenerator, count: int) -> None:
    """A new word starts out near the unknown word, which it was, and as likely as the average word."""

    def grown(rows: Tensor, new: Tensor) -> nn.Parameter:
        return nn.Parameter(torch.cat([rows, new.expand(count, *rows.shape[1:])]).detach())

    glove, scores = model.get_input_embeddings(), model.word_scores
    apart = torch.randn(count, glove.embedding_dim).to(glove.weight) * glove.weight.std() / 2
    glove.weight = grown(glove.weight, glove.weight[UNKNOWN] + apart)
    scores.weight, scores.bias = (grown(rows, rows.mean(dim=0)) for rows in (scores.weight, scores.bias))
    glove.num_embeddings = scores.out_features = len(glove.weight)
    model.config.vocab_size += count


def _with_lora(model: PreTrainedModel, folder: Path, new_words: bool) -> PreTrainedModel:
    """`PeftModel.from_pretrained` would fall back on a pickle, and only warns of weights that are missing."""
    from peft import LoraConfig, PeftModel, get_peft_model_state_dict, set_peft_model_state_dict

    try:
        weights = load_file(folder / WEIGHTS_FILE)
        wrapped = PeftModel(model, LoraConfig.from_pretrained(str(folder)))
        expected = get_peft_model_state_dict(wrapped, save_embedding_layers=new_words)
        unexpected = set_peft_model_state_dict(wrapped, weights).unexpected_keys
        if unexpected or expected.keys() - weights.keys():
            raise ValueError("its weights are not those of its configuration")
        return wrapped.merge_and_unload(safe_merge=True)
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise InputError(f"The adapter {folder} is damaged: {str(error).splitlines()[0]}") from None


def by_stage(adapters: Sequence[Adapter]) -> dict[Stage, Part]:
    parts = {adapter.info.stage: adapter.part for adapter in adapters}
    if len(parts) < len(adapters):
        raise InputError("Two of these adapters are for the same model. Choose one for each.")
    return parts
