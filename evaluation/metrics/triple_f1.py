from cxr_report.evaluation.labelling import triple_scores
from cxr_report.evaluation.metrics.text_metric import TextMetric


class TripleF1(TextMetric):
    """Precision, recall and F1 of the triples that cxr-report's annotator reads in reports, each from 0 to 1."""

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, float]:
        """Triples must match exactly, and are counted over all reports together."""
        return {name: statistic.value for name, statistic in triple_scores(predictions, references).items()}
