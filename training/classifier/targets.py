"""What the finding classifier should say of a study."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from cxr_report.datasets_scripts.labels.known import known_attributes, known_labels
from cxr_report.datasets_scripts.study import Study
from cxr_report.modeling.classifier.modeling import SIDES, SIZES, UNKNOWN, ZONES

_GRADES = {"borderline": "mild", "small": "mild", "large": "severe"}


class FindingTargets(NamedTuple):
    """Each is (studies, labels), as `FindingClassifier.forward` describes."""

    labels: Tensor
    sides: Tensor
    sizes: Tensor
    zones: Tensor


def finding_targets(studies: Sequence[Study], labels: Sequence[str]) -> FindingTargets:
    rows = [known_attributes(study) for study in studies]
    known = [known_labels(study) for study in studies]
    return FindingTargets(
        torch.tensor([[float(row.get(label, UNKNOWN)) for label in labels] for row in known]),
        *(
            torch.tensor([[choose(row[label]) if label in row else UNKNOWN for label in labels] for row in rows])
            for choose in (_side, _size, _zone)
        ),
    )


def _side(attributes: set[str]) -> int:
    named = attributes.intersection(SIDES)
    return SIDES.index("bilateral" if len(named) > 1 else named.pop()) if named else UNKNOWN


def _size(attributes: set[str]) -> int:
    grades = {_GRADES.get(attribute, attribute) for attribute in attributes}.intersection(SIZES)
    return max((SIZES.index(grade) for grade in grades), default=UNKNOWN)


def _zone(attributes: set[str]) -> int:
    named = attributes.intersection(ZONES)
    return ZONES.index(named.pop()) if len(named) == 1 else UNKNOWN
