from cxr_report.evaluation.choices import Tokenisation
from cxr_report.evaluation.metrics.overlap import TextScores
from cxr_report.evaluation.metrics.text_metric import TextMetric


class ReportOverlap(TextMetric):
    """BLEU-1 to 4, ROUGE-1, 2 and L, and METEOR with exact and stem matches only, each from 0 to 1."""

    def _compute(
        self, predictions: list[str], references: list[str], section: str = "findings", tokens: str = "r2gen"
    ) -> dict[str, float]:
        """`section` is "findings", scored as pycocoevalcap does, or "impression", scored as rouge-score does."""
        scores = TextScores(predictions, references, section, Tokenisation(tokens)).overlap()
        return {name: statistic.value for name, statistic in scores.items()}
