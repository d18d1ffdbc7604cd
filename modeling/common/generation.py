"""What a decoder is given: the options of `generate`, or the text to learn from."""

import copy
from collections.abc import Mapping
from typing import Any

from torch import Tensor
from transformers import GenerationConfig, PreTrainedModel

from cxr_report.clinical.errors import InputError


def generation_options(saved: GenerationConfig, given: Mapping[str, Any]) -> dict[str, Any]:
    """A call's options over a model's own, as keywords.

    `transformers` lets a saved `max_new_tokens` overrule a caller's `max_length`, which is what `Seq2SeqTrainer` sets.
    """
    options: dict[str, Any] = {}
    for layer in (_stated(saved), _stated(given.get("generation_config") or GenerationConfig()), given):
        options |= {key: value for key, value in layer.items() if value is not None}
        if layer.get("max_length") and not layer.get("max_new_tokens"):
            options["max_new_tokens"] = layer["max_length"] - 1
    unused = {"generation_config", "labels", "label_ids"}  # `Seq2SeqTrainer` hands over its whole batch.
    return {key: options[key] for key in options.keys() - unused} | {"max_length": None}


def with_settings(model: PreTrainedModel, settings: Mapping[str, Any]) -> PreTrainedModel:
    """A model with the same weights that generates one text for each input with these settings."""
    options = generation_options(model.generation_config, settings)
    options.pop("synced_gpus", None)  # `Seq2SeqTrainer`'s, for sharded models.
    if unknown := options.keys() - vars(GenerationConfig()).keys() - vars(model.generation_config).keys():
        raise InputError(f"generate_kwargs takes the settings of `GenerationConfig`, and {min(unknown)!r} is none.")
    if options.get("num_return_sequences", 1) > 1 or options.get("return_dict_in_generate"):
        raise InputError("Each input gets one text. For several, or for scores, call a model's own `generate`.")
    tuned = copy.copy(model)
    tuned.generation_config = GenerationConfig(**options)
    return tuned


def decoder_inputs(model: PreTrainedModel, given: Tensor | None, *targets: Tensor | None) -> Tensor:
    """The `decoder_input_ids` that were given, or else the first of `targets` that was, shifted by one step."""
    if given is not None:
        return given
    for target in targets:
        if target is not None:
            return model.prepare_decoder_input_ids_from_labels(target)
    raise InputError("Give the processor `text_target` for a loss, or call `generate`.")


def _stated(config: GenerationConfig) -> dict[str, Any]:
    return {key: value for key, value in vars(config).items() if key[0] != "_" and key != "transformers_version"}
