"""The scores of a system's texts against the real ones, each as a `Statistic`."""

from collections.abc import Sequence
from functools import cached_property, partial

from cxr_report.evaluation.choices import Tokenisation
from cxr_report.evaluation.intervals import Statistic
from cxr_report.evaluation.labelling import read_text
from cxr_report.evaluation.metrics import overlap
from cxr_report.evaluation.metrics.clinical import MEASURES, triple_statistic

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
        tokenize = overlap.r2gen_tokens if findings and tokens == "r2gen" else overlap.word_tokens
        self._pairs = list(zip(map(tokenize, predictions), map(tokenize, references), strict=True))
        self._beta = overlap.COCO_BETA if findings else 1

    @property
    def bleu_4(self) -> Statistic:
        return Statistic.of_totals(overlap.ngram_counts(self._pairs), partial(overlap.bleu_of_totals, order=4))

    @cached_property
    def rouge_l(self) -> Statistic:
        return Statistic.mean([overlap.rouge_l(*pair, self._beta) for pair in self._pairs])

    def overlap(self) -> dict[str, Statistic]:
        """BLEU, ROUGE and METEOR."""
        counts = overlap.ngram_counts(self._pairs)
        return {
            **{
                f"bleu_{n}": Statistic.of_totals(counts, partial(overlap.bleu_of_totals, order=n)) for n in (1, 2, 3, 4)
            },
            **{f"rouge_{n}": Statistic.mean([overlap.f_measure(*study) for study in counts[:, n - 1]]) for n in (1, 2)},
            "rouge_l": self.rouge_l,
            "meteor": Statistic.mean([overlap.meteor(*pair) for pair in self._pairs]),
        }

    def triples(self) -> dict[str, Statistic]:
        """Of the triples that the annotator reads in both texts."""
        ours, theirs = ([read_text(text).triples for text in texts] for texts in self._texts)
        return {f"triple_{measure}": triple_statistic(ours, theirs, measure) for measure in MEASURES}
