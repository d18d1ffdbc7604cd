"""Every score of one system on one section of the reports, each as a `Statistic` that can be resampled."""

from collections.abc import Sequence

from cxr_report.clinical.labels import EIGHT_FINDINGS
from cxr_report.clinical.schema import Status
from cxr_report.evaluation.choices import Tokenisation, Uncertain
from cxr_report.evaluation.intervals import Statistic
from cxr_report.evaluation.labelling import Labeller, Labels, read_text
from cxr_report.evaluation.metrics.clinical import MEASURES, LabelCounts, triple_statistic
from cxr_report.evaluation.metrics.meteor import meteor
from cxr_report.evaluation.metrics.overlap import (
    COCO_BETA,
    bleu_statistics,
    r2gen_tokens,
    rouge_l,
    rouge_n,
    token_pairs,
    word_tokens,
)

SECTIONS = ("findings", "impression")


def overlap_scores(
    predictions: Sequence[str], references: Sequence[str], section: str, tokens: Tokenisation = Tokenisation.R2GEN
) -> dict[str, Statistic]:
    """BLEU, ROUGE and METEOR, each by the convention that published scores of this section follow."""
    if section not in SECTIONS:
        raise ValueError(f"The section must be one of {SECTIONS}, not {section!r}.")
    findings = section == "findings"
    pairs = token_pairs(predictions, references, r2gen_tokens if findings and tokens == "r2gen" else word_tokens)
    return {
        **{f"bleu_{order}": score for order, score in enumerate(bleu_statistics(pairs), start=1)},
        **{f"rouge_{n}": Statistic.mean([rouge_n(*pair, n) for pair in pairs]) for n in (1, 2)},
        "rouge_l": Statistic.mean([rouge_l(*pair, COCO_BETA if findings else 1) for pair in pairs]),
        "meteor": Statistic.mean([meteor(*pair) for pair in pairs]),
    }


def triple_scores(predictions: Sequence[str], references: Sequence[str]) -> dict[str, Statistic]:
    """Of the triples that the annotator reads in both texts."""
    ours, theirs = ([read_text(text).triples for text in texts] for texts in (predictions, references))
    return {f"triple_{measure}": triple_statistic(ours, theirs, measure) for measure in MEASURES}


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
