from typing import Any

from cxr_report.evaluation.choices import Uncertain
from cxr_report.evaluation.labelling import annotator_labeller, count_labels, read_text
from cxr_report.evaluation.metrics.text_metric import TextMetric


class ClinicalF1(TextMetric):
    """Precision, recall and F1 (micro, macro, per label) of cxr-report's own labels, which are not CheXpert's."""

    def _compute(self, predictions: list[str], references: list[str], uncertain: str = "positive") -> dict[str, Any]:
        """`uncertain` says how a suspected finding counts: "positive", "negative" or "ignore"."""
        labeller = annotator_labeller()
        ours, theirs = ([read_text(text).labels for text in texts] for texts in (predictions, references))
        counts = count_labels(ours, theirs, (labeller, labeller), Uncertain(uncertain))
        per_label = {label: {name: s.value for name, s in counts.micro([label]).items()} for label in counts.seen}
        scores = {name: statistic.value for name, statistic in counts.averages().items()}
        return scores | {"per_label": per_label, "labels": labeller.name, "uncertain": uncertain}
