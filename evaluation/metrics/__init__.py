"""The scores, and `load_metric` for using them as `evaluate` modules, which work offline."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import evaluate

METRICS = {"report_overlap": "ReportOverlap", "clinical_f1": "ClinicalF1", "triple_f1": "TripleF1"}


def load_metric(name: str, **options: Any) -> "evaluate.EvaluationModule":
    """One of `METRICS`, as `evaluate.load` would give it. Reports stay in memory, and reach no cache on disk.

    >>> overlap = load_metric("report_overlap")
    >>> overlap.compute(predictions=["No effusion."], references=["No effusion."])["rouge_l"]
    1.0
    """
    from cxr_report.evaluation.metrics import modules  # It loads torch, which the scores themselves do not need.

    if name not in METRICS:
        raise ValueError(f"There is no metric {name!r}. Choose one of {', '.join(METRICS)}.")
    return getattr(modules, METRICS[name])(**{"keep_in_memory": True} | options)
