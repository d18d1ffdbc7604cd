"""What held-out studies showed of the classifier, and the reading of its scores that follows."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from scipy.special import expit, softmax

from cxr_report.clinical.lexicon import NO_FINDING
from cxr_report.clinical.schema import Relation, Status, Triple
from cxr_report.modeling.classifier.modeling import SIDES, SIZES

LIKELY = 0.5
"""A finding over its threshold is stated as present from here up, and below as uncertain."""
ATTRIBUTE_CONFIDENCE = 0.6
_MEASURED_BY_AMOUNT = {"pleural effusion", "pneumothorax", "hiatal hernia", "lung lesion", "granuloma"}
_AMOUNTS = {"mild": "small", "severe": "large"}


@dataclass(frozen=True)
class LabelCalibration:
    """Attributes:
    slope, intercept: The probability is sigmoid(slope * logit + intercept).
    threshold: The finding is stated from this probability up.
    side, size: Whether the attribute was predicted better than chance, and so may be stated.
    auroc, positives: The held-out evidence.
    """

    slope: float
    intercept: float
    threshold: float
    side: bool
    size: bool
    auroc: float
    positives: int


@dataclass(frozen=True)
class Reading:
    """One study as the classifier sees it. `triples` holds the findings over their thresholds."""

    observations: dict[str, float]
    triples: tuple[Triple, ...]
    abnormal: bool


@dataclass(frozen=True)
class Calibration:
    """The labels that a checkpoint was shown to detect. Any other label is not assessed."""

    assessed: dict[str, LabelCalibration]

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any] | None) -> "Calibration":
        return cls({label: LabelCalibration(**values) for label, values in (stored or {}).items()})

    def to_dict(self) -> dict[str, Any]:
        return {label: asdict(values) for label, values in self.assessed.items()}

    def read(
        self, labels: Sequence[str], logits: np.ndarray, side_logits: np.ndarray, size_logits: np.ndarray
    ) -> Reading:
        """Read one study's (labels,) logits and (labels, 3) side and size logits."""
        observations, triples, abnormal = {}, [], False
        for label, shown in self.assessed.items():
            column = labels.index(label)
            probability = observations[label] = round(float(expit(shown.slope * logits[column] + shown.intercept)), 4)
            if label == NO_FINDING:
                abnormal = probability < shown.threshold
            elif probability >= shown.threshold:
                triples.append(
                    Triple(label, Relation.STATUS, Status.PRESENT if probability >= LIKELY else Status.UNCERTAIN)
                )
                if shown.side and (side := confident_choice(side_logits[column])) is not None:
                    triples.append(Triple(label, Relation.LOCATED_AT, SIDES[side]))
                if shown.size and (size := confident_choice(size_logits[column])) is not None:
                    triples.append(Triple(_size_word(label, SIZES[size]), Relation.MODIFY, label))
        return Reading(observations, tuple(triples), abnormal)


def confident_choice(logits: np.ndarray) -> int | None:
    return int(logits.argmax()) if softmax(logits).max() >= ATTRIBUTE_CONFIDENCE else None


def _size_word(label: str, grade: str) -> str:
    return _AMOUNTS.get(grade, grade) if label in _MEASURED_BY_AMOUNT else grade
