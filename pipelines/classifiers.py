"""Probabilities from anywhere: another classifier, a study's own `observations`, and a user's thresholds."""

import copy
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from PIL import Image
from torch import nn

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.modeling.classifier.calibration import Scores, Thresholds
from cxr_report.modeling.classifier.modeling import FindingClassifier
from cxr_report.modeling.common.hub import SUITE_TYPE, saved_config
from cxr_report.modeling.suite.modeling import CxrReportModel
from cxr_report.pipelines.adapters.lora import without_peft
from cxr_report.pipelines.adapters.merging import fingerprint
from cxr_report.pipelines.evidence import RULES

MAX_LABELS = 200


class Observations(NamedTuple):
    """Probabilities by the lexicon's labels, and those whose names it has no place for."""

    labels: dict[str, float]
    unmapped: dict[str, float]


class Classifier(NamedTuple):
    """`predict` takes a PIL film in RGB, and gives `{label: probability}` or a pipeline's list of scores.

    `fingerprint` is that of its weights, where they can be seen. One of this package's is run as `model` instead.
    """

    name: str
    predict: Callable[[Image.Image], Any]
    fingerprint: str = ""
    model: FindingClassifier | None = None

    def equals(self, other: FindingClassifier | None) -> bool:
        if self.model is None or other is None:
            return False
        return self.model.config.calibration == other.config.calibration and self.fingerprint == fingerprint(other)

    def __call__(self, film: Image.Image) -> Observations:
        """`film` is as `read_film` gives it."""
        given = self.predict(Image.fromarray((np.asarray(film) * 255).round().astype(np.uint8)).convert("RGB"))
        if isinstance(given, list) and all(isinstance(entry, Mapping) for entry in given):
            given = {entry.get("label"): entry.get("score") for entry in given}
        return read_observations(given, f"What the classifier {self.name} returns")


def load_classifier(source: Any, device: Any = None, dtype: torch.dtype = torch.float32) -> Classifier:
    """From a folder, a Hub id, a model or a pipeline for multi-label image classification, or from a function.

    One of this package's may also be given as the suite that holds it, and runs in `dtype`.
    """
    source = without_peft(source)
    try:
        if own := _of_this_package(source):
            name = Path(own.name_or_path).name or type(own).__name__
            return Classifier(name, own, fingerprint(own), own.to(device, dtype).eval())
        if isinstance(source, str | PathLike | transformers.PreTrainedModel):
            model = str(source) if isinstance(source, PathLike) else source
            safely = {"trust_remote_code": False, "model_kwargs": {"use_safetensors": True}}
            processor = {"image_processor": model.name_or_path} if not isinstance(model, str) else {}
            source = transformers.pipeline("image-classification", model, device=device, **safely, **processor)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"Cannot load the classifier and its image processor: {cause}") from None
    if isinstance(source, transformers.Pipeline):
        config = source.model.config
        if config.problem_type not in (None, "multi_label_classification"):
            raise InputError("The classifier must be multi-label, with a probability of its own for each finding.")
        name = Path(config.name_or_path).name or type(source.model).__name__
        predict = partial(source, function_to_apply="sigmoid", top_k=config.num_labels)
        return Classifier(name, predict, fingerprint(source.model))
    if not callable(source):
        raise InputError("A classifier is a folder, a Hub id, a model, or a function from a film to probabilities.")
    weights = fingerprint(source) if isinstance(source, nn.Module) else ""
    return Classifier(getattr(source, "__name__", type(source).__name__), source, weights)


def _of_this_package(source: Any) -> FindingClassifier | None:
    """A caller's own model is copied, so that it stays on its device and in its mode."""
    if isinstance(source, str | PathLike):
        is_ours = saved_config(source, {}).get("model_type") in (SUITE_TYPE, FindingClassifier.config_class.model_type)
        return FindingClassifier.from_pretrained(source) if is_ours else None
    model = source.model if isinstance(source, transformers.Pipeline) else source
    model = model.classifier if isinstance(model, CxrReportModel) else model
    return copy.deepcopy(model) if isinstance(model, FindingClassifier) else None


def scores_of(films: Sequence[Observations], labels: Sequence[str], source: str) -> Scores:
    """One study's scores from those of its frontal films."""
    if any(film.labels.keys() != {*labels} for film in films):
        raise InputError(f"The classifier {source} must give the same labels for every film.")
    each = [Scores.of_probabilities([film.labels[label] for label in labels]) for film in films]
    return Scores.worst(each, labels)[0]


def label_for(name: object) -> str | None:
    """The label or finding that a name stands for, in the lexicon's terms or those of a well-known data set."""
    lexicon = default_lexicon()
    concept = lexicon.normalise(str(name).replace("_", " "))
    concept = RULES["other_names"].get(concept, concept)
    is_finding = concept in lexicon.findings and not lexicon.findings[concept].only_denied
    return concept if is_finding or concept == NO_FINDING else None


def read_observations(given: object, what: str = "`observations`") -> Observations:
    """Of several names for one label, such as "Nodule" and "Mass", the likeliest counts."""
    if not isinstance(given, Mapping) or not 0 < len(given) <= MAX_LABELS:
        raise InputError(f"{what} must be {{label: probability}}, with 1 to {MAX_LABELS} labels.")
    read = Observations({}, {})
    for name, value in given.items():
        if value is not None:  # A data set gives every row the labels of all rows.
            probability = _probability(value, f"{what}: {str(name)[:40]!r}")
            own, key = (read.labels, label) if (label := label_for(name)) else (read.unmapped, str(name)[:80])
            own[key] = max(probability, own.get(key, 0))
    if not read.labels:
        names = ", ".join(map(repr, list(read.unmapped)[:5])) or "none has a value"
        raise InputError(f"{what} has no label that the lexicon knows ({names}). Name each after its finding.")
    return read


def read_thresholds(given: object) -> Thresholds:
    """From `{label: state}` or `{label: (deny, state)}`."""
    if not isinstance(given, Mapping):
        raise InputError("`thresholds` must be {label: state} or {label: (deny, state)}.")
    read: dict[str, tuple[float | None, float]] = {}
    for name, value in given.items():
        what = f"The threshold of {str(name)[:40]!r}"
        if (label := label_for(name)) is None:
            raise InputError(f"{what} is for no label that the lexicon knows.")
        deny, state = value if isinstance(value, list | tuple) and len(value) == 2 else (None, value)
        pair = (None if deny is None else _probability(deny, what), _probability(state, what))
        if (pair[0] or 0) > pair[1]:
            raise InputError(f"{what} is (deny, state), and the first may not be the greater.")
        if read.setdefault(label, pair) != pair:
            raise InputError(f"{what} differs from another one for {label}. They are one label, so give one.")
    return read


def _probability(value: Any, what: str) -> float:
    number = value.item() if getattr(value, "ndim", None) == 0 else value
    if not isinstance(number, Real) or not 0 <= float(number) <= 1:
        raise InputError(f"{what} must be a probability from 0 to 1.")
    return float(number)
