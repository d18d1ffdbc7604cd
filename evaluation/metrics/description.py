"""What the `evaluate` modules in `metrics/` share."""

import inspect

import datasets
import evaluate


def text_metric_info(metric: evaluate.Metric) -> evaluate.MetricInfo:
    """Describe a metric of predicted and reference texts by its own docstrings."""
    return evaluate.MetricInfo(
        description=inspect.getdoc(metric),
        inputs_description=inspect.getdoc(metric._compute),
        citation="",
        features=datasets.Features({"predictions": datasets.Value("string"), "references": datasets.Value("string")}),
    )
