from typing import Any

import evaluate

from cxr_report.evaluation.choices import Uncertain
from cxr_report.evaluation.labelling import annotator_labeller
from cxr_report.evaluation.metrics.clinical import MEASURES
from cxr_report.evaluation.metrics.description import text_metric_info
from cxr_report.evaluation.scorecard.section_statistics import clinical_scores, count_labels


class ClinicalF1(evaluate.Metric):
    """Precision, recall and F1 (micro, macro, per label) of cxr-report's own labels, which are not CheXpert's."""

    def _info(self) -> evaluate.MetricInfo:
        return text_metric_info(self)

    def _compute(self, predictions: list[str], references: list[str], uncertain: str = "positive") -> dict[str, Any]:
        """`uncertain` says how a suspected finding counts: "positive", "negative" or "ignore"."""
        labeller = annotator_labeller()
        ours, theirs = ([labeller.read("", text) for text in texts] for texts in (predictions, references))
        counts = count_labels(ours, theirs, (labeller, labeller), Uncertain(uncertain))
        per_label = {
            label: {measure: counts.of_label(label, measure).value for measure in MEASURES} for label in counts.seen
        }
        scores = {name: statistic.value for name, statistic in clinical_scores(counts).items()}
        return scores | {"per_label": per_label, "labels": labeller.name, "uncertain": uncertain}
