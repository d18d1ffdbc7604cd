"""What the `evaluate` modules in `metrics/` share."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

import datasets
import evaluate
import pandas as pd

from cxr_report.clinical.errors import InputError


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
