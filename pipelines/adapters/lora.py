"""PEFT's own files and models. It is imported only where there is an adapter, since that takes seconds."""

import copy
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import PreTrainedModel

from cxr_report.clinical.errors import InputError

CONFIG_FILE, WEIGHTS_FILE = "adapter_config.json", "adapter_model.safetensors"


class MisfitError(InputError):
    """An adapter's files do not go with the model that they were tried on."""


def merge_lora(model: nn.Module, folder: Path, new_words: bool = False) -> None:
    """In place. `PeftModel.from_pretrained` would fall back on a pickle, and only warns of missing weights."""
    from peft import PeftModel, get_peft_model_state_dict, set_peft_model_state_dict

    (config, weights), before = read_lora(folder), copy.deepcopy(model.state_dict())
    _check_kind(config, f"The adapter {folder}")
    config.base_model_name_or_path = None
    with _reading(folder):
        wrapped = PeftModel(model, config)
        expected = get_peft_model_state_dict(wrapped, save_embedding_layers=new_words)
        unexpected = set_peft_model_state_dict(wrapped, weights).unexpected_keys
        if unexpected or expected.keys() - weights.keys():
            raise ValueError("its weights are not those of its configuration")
        _merged(wrapped)
    _check_changed(before, model.state_dict(), f"The adapter {folder}")


def without_peft(model: Any) -> Any:
    """A `PeftModel` as a plain copy with its active adapter merged in. Any other model as it is, uncompiled."""
    model = getattr(model, "_orig_mod", model)
    if isinstance(model, PreTrainedModel) or not hasattr(model, "peft_config"):
        return model
    _check_kind(config := model.active_peft_config, "This adapter")
    merged = _merged(copy.deepcopy(model)).eval()
    if "processor" in vars(model):  # Setting it on a `PeftModel` does not reach the model inside.
        merged.processor = model.processor
    if not (config.modules_to_save or getattr(config, "trainable_token_indices", None)):  # Unloading keeps those.
        _check_changed(copy.deepcopy(model).unload().state_dict(), merged.state_dict(), "This adapter")
    return merged


def read_lora(folder: Path) -> tuple[Any, dict[str, Tensor]]:
    """The configuration and the weights, less any in a film check or classifier that the decoders' loss left alone."""
    from peft import PeftConfig

    with _reading(folder):
        weights = load_file(folder / WEIGHTS_FILE)
        reached = {name: weights[name] for name in weights if not re.search(r"\.(film_check|classifier)\.", name)}
        return PeftConfig.from_pretrained(str(folder)), reached or weights


def _merged(wrapped: Any) -> Any:
    """LoRA changes one use of a tied weight, so that layer first gets a weight of its own to merge it into."""
    uses = Counter(id(weight) for _, weight in wrapped.named_parameters(remove_duplicate=False))
    for layer in (module.base_layer for module in wrapped.modules() if hasattr(module, "lora_A")):
        if uses[id(getattr(layer, "weight", None))] > 1:
            layer.weight = copy.deepcopy(layer.weight)
    return wrapped.merge_and_unload(safe_merge=True)


def _check_kind(config: Any, what: str) -> None:
    if config.is_prompt_learning:
        raise InputError(f"{what} learnt a prompt, which these models do not take. Use LoRA.")


def _check_changed(before: Mapping[str, Tensor], after: Mapping[str, Tensor], what: str) -> None:
    if all(tensor.equal(after[name]) for name, tensor in before.items()):
        raise InputError(f"{what} would do nothing: it changes no weight. Was it trained?")


@contextmanager
def _reading(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, LookupError, TypeError, RuntimeError, SafetensorError) as error:
        raise MisfitError(
            f"The adapter {folder} is damaged, or is for another model: {str(error).splitlines()[0]}"
        ) from None
