"""Format 1 of a checkpoint, which kept all of a processor in `processor_config.json`. Its weights are as they were."""

from collections.abc import Mapping
from typing import Any

_TOKENIZER_SETTINGS = ("spelling", "word_pairs", "copy_slots", "repeat_window")
_IMAGE_SETTINGS = ("image_size", "framing")


def tokenizer_arguments(saved: Mapping[str, Any]) -> dict[str, Any]:
    """For `WordTokenizer.of`. Empty where the tokenizer has files of its own."""
    words = saved.get("tokens") or saved.get("words")
    return {"words": words} | {key: saved[key] for key in _TOKENIZER_SETTINGS if key in saved} if words else {}


def image_processor_arguments(saved: Mapping[str, Any]) -> dict[str, Any]:
    return saved.get("image_processor") or {key: saved[key] for key in _IMAGE_SETTINGS if key in saved}
