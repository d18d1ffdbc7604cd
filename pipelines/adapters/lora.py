"""PEFT's own files and models. It is imported only where there is an adapter, since that takes seconds."""

import copy
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.utils import PROCESSOR_NAME

from cxr_report.clinical.errors import InputError
from cxr_report.pipelines.adapters.info import Stage

CONFIG_FILE, WEIGHTS_FILE = "adapter_config.json", "adapter_model.safetensors"
_PREFIX = "base_model.model."


def with_lora(model: nn.Module, folder: Path, new_words: bool = False) -> Any:
    """Merges in place. `PeftModel.from_pretrained` would fall back on a pickle, and only warns of missing weights."""
    from peft import PeftConfig, PeftModel, get_peft_model_state_dict, set_peft_model_state_dict

    with _reading(folder):
        config, weights = PeftConfig.from_pretrained(str(folder)), _weights(folder)
        if config.is_prompt_learning:
            raise InputError(f"The adapter {folder} learnt a prompt, which these models do not take. Use LoRA.")
        before = {name: tensor.clone() for name, tensor in model.state_dict().items()}
        config.base_model_name_or_path = None
        wrapped = PeftModel(model, config)
        expected = get_peft_model_state_dict(wrapped, save_embedding_layers=new_words)
        unexpected = set_peft_model_state_dict(wrapped, weights).unexpected_keys
        if unexpected or expected.keys() - weights.keys():
            raise ValueError("its weights are not those of its configuration")
        merged = wrapped.merge_and_unload(safe_merge=True)
    _check_changed(before, merged.state_dict(), f"The adapter {folder}")
    return merged


def without_peft(model: Any) -> Any:
    """A `PeftModel` as a plain copy with its active adapter merged in. Any other model as it is."""
    if isinstance(model, PreTrainedModel) or not hasattr(model, "peft_config"):
        return model
    if model.active_peft_config.is_prompt_learning:
        raise InputError("This adapter learnt a prompt, which these models do not take. Use LoRA.")
    merged = copy.deepcopy(model).merge_and_unload(safe_merge=True).eval()
    if not model.active_peft_config.modules_to_save:  # Unloading keeps those, so they would not show as a change.
        _check_changed(copy.deepcopy(model).unload().state_dict(), merged.state_dict(), "This adapter")
    return merged


def stages_named_in(folder: Path) -> list[Stage]:
    """Those that an adapter of a whole suite changes."""
    with _reading(folder):
        named = {name.removeprefix(_PREFIX).partition(".")[0] for name in _weights(folder)}
    return [stage for stage in Stage if stage in named]


def stages_fitting(folder: Path, models: Mapping[Stage, nn.Module]) -> list[Stage]:
    """The one model that has the adapter's layers in its sizes. Among several, the one that its files name."""
    with _reading(folder):
        weights, config = _weights(folder), json.loads((folder / CONFIG_FILE).read_bytes())
    fitting = [stage for stage, model in models.items() if _fits(weights, model)]
    if len(fitting) > 1:
        base_class = (config.get("auto_mapping") or {}).get("base_model_class")
        base_folder = Path(config.get("base_model_name_or_path") or "").name
        fitting = [stage for stage in fitting if base_folder == stage or base_class == type(models[stage]).__name__]
        if not fitting:
            raise InputError(f"The adapter {folder} fits several models. Load it with that model's `load_adapter`.")
    if not fitting:
        raise InputError(f"The adapter {folder} does not fit the {' or '.join(models)} model: it has other layers.")
    return fitting


def check_vocabulary(folder: Path, processor: Any) -> None:
    """PEFT keeps no mark of the base's weights, but `Trainer` saves its processor beside the adapter."""
    if (folder / PROCESSOR_NAME).is_file() and type(processor).from_pretrained(
        folder
    ).tokenizer.words != processor.tokenizer.words:
        raise InputError(f"The adapter {folder} has another vocabulary than this {processor.part} model.")


def _weights(folder: Path) -> dict[str, Tensor]:
    """A suite's loss never reaches its film check, so layers that PEFT put there have learnt nothing."""
    return {name: tensor for name, tensor in load_file(folder / WEIGHTS_FILE).items() if ".film_check." not in name}


def _fits(weights: Mapping[str, Tensor], model: nn.Module) -> bool:
    layers = dict(model.named_modules())
    for name, tensor in weights.items():
        path, _, kind = name.removeprefix(_PREFIX).replace(".base_layer", "").partition(".lora_")
        layer = layers.get(path if kind else path.rpartition(".")[0])
        if layer is None:
            return False
        if isinstance(layer, nn.Linear) and kind == "A.weight" and tensor.shape[1] != layer.in_features:
            return False
    return True


def _check_changed(before: Mapping[str, Tensor], after: Mapping[str, Tensor], what: str) -> None:
    if all(tensor.equal(after[name]) for name, tensor in before.items()):
        raise InputError(f"{what} would do nothing: it changes no weight. Was it trained?")


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise InputError(
            f"The adapter {folder} is damaged, or is for another model: {str(error).splitlines()[0]}"
        ) from None
