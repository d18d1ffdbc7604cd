"""Labels: the coarse summary of a report's triples that classifiers and metrics use."""

from collections.abc import Iterable, Mapping

from cxr_report.clinical.lexicon import NO_FINDING, Lexicon, default_lexicon
from cxr_report.clinical.schema import POSITIVE, Importance, Status, Triple
from cxr_report.clinical.triples import statuses, strongest

CHEXPERT_LABELS = (
    "atelectasis",
    "cardiomegaly",
    "consolidation",
    "edema",
    "enlarged cardiomediastinum",
    "fracture",
    "lung lesion",
    "lung opacity",
    NO_FINDING,
    "pleural effusion",
    "pleural other",
    "pneumonia",
    "pneumothorax",
    "support devices",
)
EIGHT_FINDINGS = (
    "cardiomegaly",
    "pleural effusion",
    "atelectasis",
    "lung opacity",
    "edema",
    "support devices",
    "low lung volumes",
    "hyperinflation",
)


def labels_from(
    triples: Iterable[Triple], lexicon: Lexicon | None = None, *, complete: bool = False
) -> dict[str, Status]:
    """Give each label that the triples mention the strongest status among its findings.

    `no finding` is present where no finding or label is abnormal, and there are grounds to say so: a triple that is
    normal or absent, or else `complete`, which says that the triples list all there is, as a data set's codes do.
    """
    lexicon = lexicon or default_lexicon()
    stated = statuses(triples)
    labels: dict[str, Status] = {}
    for name, status in stated.items():
        if name in lexicon.anatomy:
            findings, status = lexicon.anatomy[name].denies, Status.ABSENT
        else:
            findings = (name,)
        for finding in findings:
            for label in lexicon.labels_of(finding):
                labels[label] = strongest(status, labels.get(label, status))
    positive = (name for name, status in [*stated.items(), *labels.items()] if status in POSITIVE)
    if (complete or not POSITIVE.issuperset(stated.values())) and not any(map(lexicon.is_abnormal, positive)):
        labels[NO_FINDING] = Status.PRESENT
    return labels


def positive_labels(labels: Mapping[str, Status]) -> set[str]:
    """The labels that are stated or suspected. Consolidation also counts as lung opacity."""
    positive = {label for label, status in labels.items() if status in POSITIVE}
    return positive | {"lung opacity"} if "consolidation" in positive else positive


def positive_labels_from(triples: Iterable[Triple]) -> set[str]:
    """The labels that the triples state or suspect."""
    return positive_labels(labels_from(triples))


def significant_labels() -> frozenset[str]:
    """The labels that are not incidental: a draft suspects them early, and its impression states them."""
    return default_lexicon().labels_at_least(Importance.NOTABLE)
