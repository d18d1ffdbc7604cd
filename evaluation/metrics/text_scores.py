"""A system's texts beside the real ones. The scorecard, benchmark, ablations and adapters all score through this."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from cxr_report.clinical.labels import EIGHT_FINDINGS, positive_labels
from cxr_report.evaluation.choices import Tokenisation
from cxr_report.evaluation.intervals import Statistic
from cxr_report.evaluation.labelling import read_text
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


class TextScores:
    """Each overlap score follows the convention of the section's published scores, and is computed when asked for."""

    def __init__(
        self,
        predictions: Sequence[str],
        references: Sequence[str],
        section: str = "findings",
        tokens: Tokenisation = Tokenisation.R2GEN,
    ) -> None:
        if section not in SECTIONS:
            raise ValueError(f"The section must be one of {SECTIONS}, not {section!r}.")
        self._texts, findings = (predictions, references), section == "findings"
        self._pairs = token_pairs(*self._texts, r2gen_tokens if findings and tokens == "r2gen" else word_tokens)
        self._beta = COCO_BETA if findings else 1

    @property
    def bleu_4(self) -> Statistic:
        return bleu_statistics(self._pairs)[3]

    @cached_property
    def rouge_l(self) -> Statistic:
        return Statistic.mean([rouge_l(*pair, self._beta) for pair in self._pairs])

    def overlap(self) -> dict[str, Statistic]:
        """BLEU, ROUGE and METEOR."""
        return {
            **{f"bleu_{order}": score for order, score in enumerate(bleu_statistics(self._pairs), start=1)},
            **{f"rouge_{n}": Statistic.mean([rouge_n(*pair, n) for pair in self._pairs]) for n in (1, 2)},
            "rouge_l": self.rouge_l,
            "meteor": Statistic.mean([meteor(*pair) for pair in self._pairs]),
        }

    def triples(self) -> dict[str, Statistic]:
        """Of the triples that the annotator reads in both texts."""
        ours, theirs = ([read_text(text).triples for text in texts] for texts in self._texts)
        return {f"triple_{measure}": triple_statistic(ours, theirs, measure) for measure in MEASURES}

    def labels(self, labels: Iterable[str] = EIGHT_FINDINGS) -> LabelCounts:
        """Of the findings that the annotator reads as present or suspected in both texts."""
        ours, theirs = map(stated_labels, self._texts)
        return LabelCounts(ours, theirs, labels)


def stated_labels(texts: Iterable[str]) -> list[set[str]]:
    return [positive_labels(read_text(text).labels) for text in texts]
