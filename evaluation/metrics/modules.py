"""The metrics as `evaluate` modules."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

import datasets
import evaluate
import pandas as pd

from cxr_report.clinical.errors import InputError
from cxr_report.evaluation.choices import Tokenisation, Uncertain
from cxr_report.evaluation.labelling import annotator_labeller, count_labels, read_text, triple_scores
from cxr_report.evaluation.metrics.overlap import TextScores


class TextMetric(evaluate.Metric, ABC):
    """A metric of predicted and reference texts, described by its own docstrings."""

    @abstractmethod
    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, Any]:
        """The scores by name."""

    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features(dict.fromkeys(("predictions", "references"), datasets.Value("string")))
        usage = inspect.getdoc(self._compute)
        return evaluate.MetricInfo(inspect.getdoc(self), citation="", features=features, inputs_description=usage)

    def add_batch(self, *, predictions: Iterable[Any], references: Iterable[Any]) -> None:
        """Add texts. A missing prediction (None or NaN) is an empty draft, and a missing reference is an error."""
        # `evaluate` checks only the first item, and would score a later NaN as the word "nan".
        drafts = ["" if pd.isna(text) is True else text for text in predictions]
        texts = {"predictions": drafts, "references": list(references)}
        for name, column in texts.items():
            if wrong := [position for position, text in enumerate(column) if not isinstance(text, str)]:
                raise InputError(f"{name}[{wrong[0]}] is missing or is not text. Mend or leave out such pairs.")
        super().add_batch(**texts)

    def add(self, *, prediction: Any = None, reference: Any = None, **plural: Any) -> None:
        """Add one pair. `evaluate` also lets them be called `predictions` and `references`."""
        self.add_batch(**{"predictions": [prediction], "references": [reference]} | {k: [v] for k, v in plural.items()})


class ReportOverlap(TextMetric):
    """BLEU-1 to 4, ROUGE-1, 2 and L, and METEOR with exact and stem matches only, each from 0 to 1."""

    def _compute(
        self, predictions: list[str], references: list[str], section: str = "findings", tokens: str = "r2gen"
    ) -> dict[str, float]:
        """`section` is "findings", scored as pycocoevalcap does, or "impression", scored as rouge-score does."""
        scores = TextScores(predictions, references, section, Tokenisation(tokens)).overlap()
        return {name: statistic.value for name, statistic in scores.items()}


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


class TripleF1(TextMetric):
    """Precision, recall and F1 of the triples that cxr-report's annotator reads in reports, each from 0 to 1."""

    def _compute(self, predictions: list[str], references: list[str]) -> dict[str, float]:
        """Triples must match exactly, and are counted over all reports together."""
        return {name: statistic.value for name, statistic in triple_scores(predictions, references).items()}
