"""The clinical scores of one system on one section of the reports, each as a `Statistic` that can be resampled."""

from collections.abc import Sequence

from cxr_report.clinical.labels import EIGHT_FINDINGS
from cxr_report.clinical.schema import Status
from cxr_report.evaluation.choices import Uncertain
from cxr_report.evaluation.intervals import Statistic
from cxr_report.evaluation.labelling import Labeller, Labels
from cxr_report.evaluation.metrics.clinical import MEASURES, LabelCounts


def count_labels(
    predicted: Sequence[Labels | None],
    reference: Sequence[Labels | None],
    labellers: tuple[Labeller, Labeller],
    uncertain: Uncertain,
) -> LabelCounts:
    """Compare over the labels that both `labellers` give. A study with no reference labels adds no count."""
    ours, theirs = labellers
    stated, real = [], []
    for said, truth in zip(predicted, reference, strict=True):
        unsure = {label for label, status in (truth or {}).items() if status == Status.UNCERTAIN}
        ignored = unsure if uncertain == Uncertain.IGNORE else set()
        stated.append(set() if truth is None else theirs.positives(said or {}, uncertain) - ignored)
        real.append(theirs.positives(truth or {}, uncertain) - ignored)
    return LabelCounts(stated, real, [label for label in theirs.labels if label in ours.labels])


def clinical_scores(counts: LabelCounts) -> dict[str, Statistic]:
    """Micro and macro averages, and `finding_f1` where all of its eight findings are among the labels."""
    scores = {f"micro_{measure}": counts.micro(measure) for measure in MEASURES}
    scores |= {f"macro_{measure}": counts.macro(measure) for measure in MEASURES}
    if set(EIGHT_FINDINGS) <= set(counts.labels):
        scores["finding_f1"] = counts.macro("f1", EIGHT_FINDINGS)
    return scores
