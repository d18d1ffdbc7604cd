"""The metrics as `evaluate` modules, which work offline. Each file here is a script that `evaluate.load` reads."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import evaluate

METRICS = ("report_overlap", "clinical_f1", "triple_f1")


def load_metric(name: str, **options: Any) -> "evaluate.EvaluationModule":
    """`evaluate.load` of one of `METRICS`. Reports stay in memory, and are not written to its cache on disk.

    >>> overlap = load_metric("report_overlap")
    >>> overlap.compute(predictions=["No effusion."], references=["No effusion."])["rouge_l"]
    1.0
    """
    import evaluate  # It loads transformers and torch, which the scores themselves do not need.

    if name not in METRICS:
        raise ValueError(f"There is no metric {name!r}. Choose one of {', '.join(METRICS)}.")
    return evaluate.load(str(Path(__file__).with_name(f"{name}.py")), **{"keep_in_memory": True} | options)
