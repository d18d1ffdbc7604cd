"""Checkpoints of earlier formats, read as today's.

Format 1 kept all of a processor in `processor_config.json`. Formats 1 and 2 kept the classifier inside the triple
extractor, and both decoders used its backbone. Here it becomes a part of its own, and each decoder gets a frozen copy.
"""

import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from safetensors.torch import load_file, save_file
from torch import Tensor
from transformers.utils import CONFIG_NAME, GENERATION_CONFIG_NAME, PROCESSOR_NAME, SAFE_WEIGHTS_NAME, cached_file

from cxr_report.modeling.common.hub import ModelOrigin, hub_options, locate, saved_config

CHECKPOINT_FORMAT = 3
EARLIER_FORMATS = (1, 2)
_TOKENIZER_SETTINGS = ("spelling", "word_pairs", "copy_slots", "repeat_window")
_IMAGE_SETTINGS = ("image_size", "framing")
_DECODER_FILES = (GENERATION_CONFIG_NAME, PROCESSOR_NAME, "tokenizer.json", "tokenizer_config.json")
_OF_THE_CLASSIFIER = ("classifier_config", "other_calibration", "id2label", "label2id")
Json = dict[str, Any]
Weights = dict[str, Tensor]


def tokenizer_arguments(saved: Mapping[str, Any]) -> Json:
    """For `WordTokenizer.of`. Empty where the tokenizer has files of its own."""
    words = saved.get("tokens") or saved.get("words")
    return {"words": words} | {key: saved[key] for key in _TOKENIZER_SETTINGS if key in saved} if words else {}


def image_processor_arguments(saved: Mapping[str, Any]) -> Json:
    return saved.get("image_processor") or {key: saved[key] for key in _IMAGE_SETTINGS if key in saved}


def suite_parts(name: str | PathLike[str], options: Json, listed: Iterable[str] | None = None) -> list[str]:
    """The parts that a suite lists, or the `listed` ones, and a classifier that is inside its extractor."""
    parts = list(saved_config(name, options).get("parts", ()) if listed is None else listed)
    may_hide = "triples" in parts and "classifier" not in parts
    hides = may_hide and _holds_classifier(saved_config(name, options | {"subfolder": "triples"}))
    return parts + ["classifier"] * hides


@contextmanager
def part_files(part: str, name: str | PathLike[str], options: Json) -> Iterator[tuple[str | PathLike[str], Json]]:
    """The name and the options from which `from_pretrained` loads one part, of a suite or saved alone.

    Where an earlier format tied the part to another, that is a temporary folder. The stored files are never changed.
    """
    listed = saved_config(name, options).get("parts", ())
    is_hidden = part not in listed and part in suite_parts(name, options, listed)
    options = locate("triples" if is_hidden else part, name, options)
    source, saved = ModelOrigin(str(name), hub_options(options)), saved_config(name, options)
    is_inside = part in ("classifier", "triples") and _holds_classifier(saved)
    extractor = _extractor_beside(source, saved) if part == "report" else source if is_inside else None
    if extractor is None:
        yield name, options
        return
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        if part == "classifier":
            _write_classifier(extractor, Path(folder))
        else:  # The Auto classes pass the configuration that they have read, with the caller's changes.
            _write_decoder(
                source, options["config"].to_dict() if "config" in options else saved, extractor, Path(folder)
            )
        yield folder, {key: options[key] for key in options.keys() - {"config", "subfolder"}}


def earlier_weights(decoder: Weights, classifier: Weights | None = None) -> list[Weights]:
    """What a decoder's weights may have been when they were stored. An adapter of that time has their fingerprint."""
    held = {f"classifier.{name}": weight for name, weight in (classifier or {}).items()}
    return [_under("", decoder, but=("backbone.",)) | held, decoder | held]


def _holds_classifier(saved: Json) -> bool:
    return saved.get("format_version") in EARLIER_FORMATS and bool(saved.get("classifier_config"))


def _extractor_beside(report: ModelOrigin, saved: Json) -> ModelOrigin | None:
    """The one whose backbone a report generator used, if it did and that is still there."""
    if (
        saved.get("format_version") not in EARLIER_FORMATS
        or saved.get("backbone_config")
        or not saved.get("image_width")
    ):
        return None
    name, options = report.of_suite("report")
    extractor = ModelOrigin(name, options | {"subfolder": "triples"})
    return extractor if _file(extractor, CONFIG_NAME, needed=False) else None


def _write_classifier(extractor: ModelOrigin, folder: Path) -> None:
    saved = saved_config(*extractor)
    config = saved["classifier_config"] | {"other_calibration": saved.get("other_calibration")}
    _write_model(config, _under("classifier.", load_file(_file(extractor, SAFE_WEIGHTS_NAME))), folder)
    inputs = json.loads(Path(_file(extractor, PROCESSOR_NAME)).read_bytes())["classifier_inputs"]
    images = image_processor_arguments(inputs) | {"image_processor_type": "FilmImageProcessor"}
    inputs |= {"image_processor": images, "processor_class": "FindingClassifierProcessor"}
    (folder / PROCESSOR_NAME).write_text(json.dumps(inputs, indent=2))


def _write_decoder(decoder: ModelOrigin, config: Json, extractor: ModelOrigin, folder: Path) -> None:
    """An extractor has a backbone beside its classifier's where it has no classifier, or where that was adapted."""
    saved, weights = saved_config(*extractor), load_file(_file(extractor, SAFE_WEIGHTS_NAME))
    owner, prefix = (saved, "") if saved.get("backbone_config") else (saved["classifier_config"], "classifier.")
    backbone = {f"backbone.{name}": weight for name, weight in _under(f"{prefix}backbone.", weights).items()}
    own = _under("", load_file(_file(decoder, SAFE_WEIGHTS_NAME)), but=("classifier.",))
    config = {key: config[key] for key in config.keys() - _OF_THE_CLASSIFIER}
    _write_model(
        config | {"backbone_config": owner["backbone_config"], "frozen_backbone": True}, own | backbone, folder
    )
    for name in _DECODER_FILES:
        if file := _file(decoder, name, needed=False):
            shutil.copyfile(file, folder / name)


def _write_model(config: Json, weights: Weights, folder: Path) -> None:
    (folder / CONFIG_NAME).write_text(
        json.dumps(config | {"format_version": CHECKPOINT_FORMAT}, indent=2, sort_keys=True)
    )
    save_file(weights, folder / SAFE_WEIGHTS_NAME, {"format": "pt"})


def _under(prefix: str, weights: Weights, but: tuple[str, ...] = ()) -> Weights:
    kept = (name for name in weights if name.startswith(prefix) and not name.startswith(but))
    return {name.removeprefix(prefix): weights[name] for name in kept}


def _file(place: ModelOrigin, name: str, needed: bool = True) -> Any:
    return cached_file(place.name, name, _raise_exceptions_for_missing_entries=needed, **place.options)
