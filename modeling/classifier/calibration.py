"""What held-out studies showed of the classifier, and the reading of its scores that follows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import expit, logit, softmax

from cxr_report.clinical.facts import Certainty, Fact, on_side
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.clinical.schema import Relation, Triple
from cxr_report.modeling.classifier.modeling import SIDES, SIZES, ZONES, FindingClassifierOutput

LIKELY = 0.5
"""No fitted threshold is higher."""
_GRADES = {0.7: Certainty.PRESENT, 0.5: Certainty.PROBABLE, 0.3: Certainty.POSSIBLE, 0: Certainty.QUESTIONABLE}
"""From which probability a stated finding has each certainty."""
ATTRIBUTES = {"side": SIDES, "size": SIZES, "zone": ZONES}
_VERSION_1_CONFIDENCE = 0.6
_MEASURED_BY_AMOUNT = {"pleural effusion", "pneumothorax", "hiatal hernia", "lung lesion", "granuloma"}
_AMOUNTS = {"mild": "small", "severe": "large"}


Thresholds = Mapping[str, tuple[float | None, float]]
"""For each label, the probability below which it is denied, if that is given, and the one from which it is stated."""


def certainty_at(probability: float) -> Certainty:
    """How surely a finding that is over its threshold is stated."""
    return next(grade for least, grade in _GRADES.items() if probability >= least)


class Scores(NamedTuple):
    """One study's logits, as `FindingClassifierOutput` describes them."""

    labels: np.ndarray
    side: np.ndarray
    size: np.ndarray
    zone: np.ndarray

    @classmethod
    def of_each(cls, output: FindingClassifierOutput) -> list["Scores"]:
        parts = (output[name] for name in ("raw_logits", "side_logits", "size_logits", "zone_logits"))
        return list(map(cls, *(part.detach().float().cpu().numpy() for part in parts)))

    @classmethod
    def of_probabilities(cls, probabilities: Sequence[float]) -> "Scores":
        """Those of a classifier that tells no side, size or zone."""
        logits = logit(np.clip(probabilities, 1e-9, 1 - 1e-9))
        return cls(logits, *(np.zeros((len(logits), len(values))) for values in ATTRIBUTES.values()))

    @classmethod
    def worst(cls, films: Sequence["Scores"], labels: Sequence[str]) -> tuple["Scores", list[int]]:
        """Each label as the film that shows it most does, so that a normal film cannot hide another's finding.

        Also returns which film that is.
        """
        signs = [-1 if label == NO_FINDING else 1 for label in labels]
        chosen = np.argmax([film.labels * signs for film in films], axis=0)
        return cls(*(np.stack(part)[chosen, range(len(labels))] for part in zip(*films, strict=True))), chosen.tolist()


@dataclass(frozen=True)
class LabelCalibration:
    """The defaults take a probability as it is, state it from one half, and never deny it.

    Attributes:
    slope, intercept: The probability is sigmoid(slope * logit + intercept).
    threshold: The finding is stated from this probability up.
    denial: It may be denied below this one. Between the two it is not excluded. With 0, it is never denied.
    auroc, positives: The held-out evidence.
    confidences: For each side, size and zone that proved right often enough, the confidence from which it is stated.
    """

    slope: float = 1
    intercept: float = 0
    threshold: float = LIKELY
    denial: float = 0
    auroc: float = 0
    positives: int = 0
    confidences: dict[str, float] = field(default_factory=dict)

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        """Format 2 has one confidence for all of an attribute's values. Format 1 has none, and only one threshold."""
        given = stored.get("confidences") or {name: _VERSION_1_CONFIDENCE for name in ATTRIBUTES if stored.get(name)}
        confidences = {value: least for name, least in given.items() for value in ATTRIBUTES.get(name, [name])}
        own = {key: value for key, value in stored.items() if key not in ATTRIBUTES}
        own.setdefault("denial", stored["threshold"])
        return replace(cls(**own), confidences=confidences)

    def probability(self, logits: Any) -> Any:
        return expit(self.slope * logits + self.intercept)

    def with_thresholds(self, denial: float | None, threshold: float) -> Self:
        return replace(self, threshold=threshold, denial=min(self.denial, threshold) if denial is None else denial)


@dataclass(frozen=True)
class Reading:
    """One study as the classifier sees it. Each assessed finding is stated, denied or not excluded.

    Attributes:
        thresholds: The probability from which each label is stated.
        facts: The stated findings, with their sides, zones and sizes.
        undeniable: The labels that no probability would have denied.
        abnormal: Whether the film scores as abnormal, which it can with no finding stated.
    """

    observations: dict[str, float] = field(default_factory=dict)
    thresholds: dict[str, float] = field(default_factory=dict)
    facts: tuple[Fact, ...] = ()
    abnormal: bool = False
    denied: frozenset[str] = frozenset()
    undeniable: frozenset[str] = frozenset()

    @property
    def stated(self) -> set[str]:
        return {fact.name for fact in self.facts}

    @property
    def priority(self) -> float | None:
        """The probability of at least one acute finding, taking them to be independent once the film is given."""
        acute = [chance for label, chance in self.observations.items() if default_lexicon().is_acute(label)]
        return round(1 - math.prod(1 - probability for probability in acute), 4) if acute else None


@dataclass(frozen=True)
class Calibration:
    """The labels that a checkpoint was shown to detect. Any other label is not assessed."""

    assessed: dict[str, LabelCalibration]

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any] | None) -> Self:
        return cls({label: LabelCalibration.from_dict(values) for label, values in (stored or {}).items()})

    def to_dict(self) -> dict[str, Any]:
        return {label: asdict(values) for label, values in self.assessed.items()}

    @property
    def undeniable(self) -> frozenset[str]:
        """The findings that may be stated, but that no probability denies."""
        return frozenset(label for label, shown in self.assessed.items() if not shown.denial) - {NO_FINDING}

    def read(self, labels: Sequence[str], scores: Scores, chosen: Thresholds | None = None) -> Reading:
        """`chosen` thresholds replace the fitted ones, and hold exactly."""
        chosen = chosen or {}
        assessed = {
            label: shown.with_thresholds(*chosen[label]) if label in chosen else shown
            for label, shown in self.assessed.items()
        }
        observations = {
            label: round(float(shown.probability(scores.labels[labels.index(label)])), 4)
            for label, shown in assessed.items()
        }
        thresholds = {label: shown.threshold for label, shown in assessed.items()}
        whole = assessed.pop(NO_FINDING, None)
        facts, denied = [], set()
        for label, shown in assessed.items():
            if observations[label] < min(shown.denial, shown.threshold):
                denied.add(label)
            elif observations[label] >= shown.threshold:
                fact = Fact(label, certainty_at(observations[label]))
                facts.append(_described(fact, scores, labels.index(label), shown.confidences))
        abnormal = whole is not None and observations[NO_FINDING] < whole.threshold
        undeniable = Calibration(assessed).undeniable
        return Reading(observations, thresholds, tuple(facts), abnormal, frozenset(denied), undeniable)


def _described(fact: Fact, scores: Scores, column: int, confidences: Mapping[str, float]) -> Fact:
    """With the side, size and zone that the classifier is sure enough of."""
    said = {}
    for name, values in ATTRIBUTES.items():
        shares = softmax(getattr(scores, name)[column])
        triple = _attribute(fact.name, value := values[shares.argmax()])
        if shares.max() >= confidences.get(value, math.inf) and _is_said(triple):
            said[name] = (triple.attribute,)
    fact = fact._replace(locations=said.get("zone", ()), modifiers=said.get("size", ()))
    return on_side(fact, *said.get("side", [None]))


def _is_said(triple: Triple) -> bool:
    """Radiologists give an effusion no zone, since fluid always sinks."""
    return default_lexicon().fits(triple) and not (triple.head == "pleural effusion" and triple.tail in ZONES)


def _attribute(label: str, value: str) -> Triple:
    if value not in SIZES:
        return Triple(label, Relation.LOCATED_AT, value)
    return Triple(_AMOUNTS.get(value, value) if label in _MEASURED_BY_AMOUNT else value, Relation.MODIFY, label)
