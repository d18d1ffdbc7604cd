"""What the finding classifier should say of a study."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.clinical.schema import POSITIVE, Relation, Triple
from cxr_report.datasets_scripts.study import Study
from cxr_report.modeling.classifier.modeling import SIDES, SIZES, UNKNOWN

_GRADES = {"borderline": "mild", "small": "mild", "large": "severe"}


class FindingTargets(NamedTuple):
    """Each is (studies, labels), as `FindingClassifier.forward` describes."""

    labels: Tensor
    sides: Tensor
    sizes: Tensor


def reference_triples(study: Study) -> tuple[Triple, ...]:
    """The data set's own coding where it has one, and else the annotator's reading of the report."""
    return study.triples if study.coded_triples is None else study.coded_triples


def described_labels(triples: Sequence[Triple]) -> dict[str, set[str]]:
    """Each label that is present or suspected, with all that the triples say of it."""
    described: dict[str, set[str]] = {}
    for finding, relation, status in triples:
        if relation == Relation.STATUS and status in POSITIVE:
            attributes = {triple.attribute for triple in triples if triple.subject == finding}
            for label in default_lexicon().labels_of(finding):
                described.setdefault(label, set()).update(attributes)
    return described if any(map(default_lexicon().is_abnormal, described)) else described | {NO_FINDING: set()}


def finding_targets(studies: Sequence[Study], labels: Sequence[str]) -> FindingTargets:
    rows = [described_labels(reference_triples(study)) for study in studies]
    return FindingTargets(
        labels=torch.tensor([[float(label in row) for label in labels] for row in rows]),
        sides=torch.tensor([[_side(row.get(label, set())) for label in labels] for row in rows]),
        sizes=torch.tensor([[_size(row.get(label, set())) for label in labels] for row in rows]),
    )


def _side(attributes: set[str]) -> int:
    named = attributes.intersection(SIDES)
    return SIDES.index("bilateral" if len(named) > 1 else named.pop()) if named else UNKNOWN


def _size(attributes: set[str]) -> int:
    grades = {_GRADES.get(attribute, attribute) for attribute in attributes}.intersection(SIZES)
    return max((SIZES.index(grade) for grade in grades), default=UNKNOWN)
