"""What held-out studies showed of the classifier, and the reading of its scores that follows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.special import expit, softmax

from cxr_report.clinical.labels import GRAVE
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.clinical.schema import Relation, Status, Triple
from cxr_report.modeling.classifier.modeling import SIDES, SIZES, ZONES, FindingClassifierOutput

LIKELY = 0.5
"""No threshold is higher."""
CERTAIN = 0.7
"""A finding over its threshold is stated as present from here up, and below as uncertain."""
ATTRIBUTES = {"side": SIDES, "size": SIZES, "zone": ZONES}
_VERSION_1_CONFIDENCE = 0.6
_MEASURED_BY_AMOUNT = {"pleural effusion", "pneumothorax", "hiatal hernia", "lung lesion", "granuloma"}
_AMOUNTS = {"mild": "small", "severe": "large"}


class Scores(NamedTuple):
    """One study's logits, as `FindingClassifierOutput` describes them."""

    labels: np.ndarray
    side: np.ndarray
    size: np.ndarray
    zone: np.ndarray

    @classmethod
    def of_each(cls, output: FindingClassifierOutput) -> list["Scores"]:
        parts = (output[name] for name in ("logits", "side_logits", "size_logits", "zone_logits"))
        return list(map(cls, *(part.detach().float().cpu().numpy() for part in parts)))

    @classmethod
    def worst(cls, films: Sequence["Scores"], labels: Sequence[str]) -> "Scores":
        """Each label as the film that shows it most does, so that a normal film cannot hide another's finding."""
        signs = [-1 if label == NO_FINDING else 1 for label in labels]
        chosen = np.argmax([film.labels * signs for film in films], axis=0)
        return cls(*(np.stack(part)[chosen, range(len(labels))] for part in zip(*films, strict=True)))


@dataclass(frozen=True)
class LabelCalibration:
    """Attributes:
    slope, intercept: The probability is sigmoid(slope * logit + intercept).
    threshold: The finding is stated from this probability up.
    denial: It may be denied below this one. Between the two it is not excluded. For "no finding", the probability
        from which the film as a whole is cleared.
    auroc, positives: The held-out evidence.
    confidences: For each of the `ATTRIBUTES` that proved right often enough, the confidence from which it is stated.
    """

    slope: float
    intercept: float
    threshold: float
    denial: float
    auroc: float
    positives: int
    confidences: dict[str, float] = field(default_factory=dict)

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        """Format version 1 has one threshold, and says only whether the side and the size may be stated."""
        if "denial" in stored:
            return cls(**stored)
        return cls(
            **{key: value for key, value in stored.items() if key not in ATTRIBUTES},
            denial=stored["threshold"],
            confidences={name: _VERSION_1_CONFIDENCE for name in ATTRIBUTES if stored.get(name)},
        )

    def probability(self, logits: Any) -> Any:
        return expit(self.slope * logits + self.intercept)

    def denies(self, probability: float, *, leniently: bool) -> bool:
        return probability < min(self.threshold, max(self.denial, self.threshold / 2) if leniently else self.denial)


@dataclass(frozen=True)
class Reading:
    """One study as the classifier sees it. Each assessed finding is stated, denied or not excluded.

    Attributes:
        triples: The stated findings, with their sides, zones and sizes.
        abnormal: Whether the film scores as abnormal, which it can with no finding stated.
    """

    observations: dict[str, float] = field(default_factory=dict)
    triples: tuple[Triple, ...] = ()
    abnormal: bool = False
    denied: frozenset[str] = frozenset()

    @property
    def stated(self) -> set[str]:
        return {triple.subject for triple in self.triples}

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

    def read(self, labels: Sequence[str], scores: Scores) -> Reading:
        observations, triples, denied, abnormal = {}, [], set(), False
        shares = {name: softmax(getattr(scores, name), axis=1) for name in ATTRIBUTES}
        whole = self.assessed.get(NO_FINDING)
        cleared = whole is not None and whole.probability(scores.labels[labels.index(NO_FINDING)]) >= whole.denial
        for label, shown in self.assessed.items():
            column = labels.index(label)
            probability = observations[label] = round(float(shown.probability(scores.labels[column])), 4)
            if label == NO_FINDING:
                abnormal = probability < shown.threshold
            # A film with one small nodule or a thin pneumothorax looks normal as a whole.
            elif shown.denies(probability, leniently=cleared and label not in GRAVE):
                denied.add(label)
            elif probability >= shown.threshold:
                status = Status.PRESENT if probability >= CERTAIN else Status.UNCERTAIN
                triples.append(Triple(label, Relation.STATUS, status))
                for name, values in ATTRIBUTES.items():
                    said = (_attribute(label, value) for value in values)
                    options = dict(zip(said, shares[name][column].tolist(), strict=True))
                    likeliest = max(options, key=options.__getitem__)
                    if options[likeliest] >= shown.confidences.get(name, math.inf) and _is_said(likeliest):
                        triples.append(likeliest)
        return Reading(observations, tuple(triples), abnormal, frozenset(denied))


def _is_said(triple: Triple) -> bool:
    """Radiologists give an effusion no zone, since fluid always sinks."""
    return default_lexicon().fits(triple) and not (triple.head == "pleural effusion" and triple.tail in ZONES)


def _attribute(label: str, value: str) -> Triple:
    if value not in SIZES:
        return Triple(label, Relation.LOCATED_AT, value)
    return Triple(_AMOUNTS.get(value, value) if label in _MEASURED_BY_AMOUNT else value, Relation.MODIFY, label)
