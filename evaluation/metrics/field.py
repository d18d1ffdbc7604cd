"""Scores from outside: a user's own, and from the optional RadEval those that papers publish, such as RadGraph F1."""

import warnings
from collections.abc import Callable, Mapping
from itertools import compress

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from cxr_report.clinical.errors import InputError, describe
from cxr_report.evaluation.choices import FieldScore
from cxr_report.evaluation.intervals import Statistic
from cxr_report.evaluation.metrics.clinical import LabelCounts

Scorer = Callable[[list[str], list[str]], Mapping[str, ArrayLike | Statistic]]
"""From predictions and references to named scores: a number for each study, to be averaged, or a `Statistic`."""


def checked_mean(name: str, values: ArrayLike, studies: int) -> Statistic:
    """The mean of a number for every study. Leaving out those that a scorer failed on would flatter a system."""
    numbers = pd.to_numeric(pd.Series(values), errors="coerce").astype(float)
    if not len(numbers) == (found := np.isfinite(numbers).sum()) == studies:
        raise InputError(
            f"The score {name} needs a number like 0.75 for each of the {studies} studies, and has {found}."
        )
    return Statistic.mean(numbers)


def radeval_scorer(name: str) -> Scorer:
    """Load one `FieldScore` for `score_system`. RadEval downloads its model on first use."""
    name = FieldScore(name).value
    try:
        with warnings.catch_warnings():  # RadEval would turn off the whole process's.
            if name == FieldScore.F1CHEXBERT:
                return _chexbert_scorer()
            from radeval import RadEval

            evaluator = RadEval(metrics=[name], per_sample=True, show_progress=False)
    except (ImportError, OSError) as error:
        needs = "the `radeval` extra, on Python 3.12 or later" if isinstance(error, ImportError) else "its model"
        raise InputError(f"The score {name} needs {needs}. {describe(error)}") from error
    return lambda predictions, references: evaluator(refs=references, hyps=predictions)


def _chexbert_scorer() -> Scorer:
    """The published F1 is of all studies' labels. `RadEval` itself gives only an accuracy a study, on a GPU."""
    import torch
    from radeval.metrics.f1chexbert import F1CheXbert

    chexbert = F1CheXbert(device="cuda" if torch.cuda.is_available() else "cpu")

    def score(*sides: list[str]) -> dict[str, Statistic]:
        ours, theirs = ([set(compress(chexbert.TARGET_NAMES, row)) for row in chexbert.get_labels(t)] for t in sides)
        return {
            f"f1chexbert_{subset}_{average}": LabelCounts(ours, theirs, labels).averages()[average]
            for subset, labels in {"5": chexbert.TOP5, "all": chexbert.TARGET_NAMES}.items()
            for average in ("micro_f1", "macro_f1")
        }

    return score
