"""Scores of probabilities: how well they rank studies, and how well they are calibrated.

`probabilities` and `truth` are `(studies,)` for one label, or `(studies, labels)`. A truth of NaN is unknown,
and counts in no AUROC.
"""

import numpy as np
from numpy.typing import ArrayLike

from cxr_report.evaluation.intervals import Floats, Statistic, defined_mean, ratio

BINS = 10


def auroc_statistic(probabilities: ArrayLike, truth: ArrayLike) -> Statistic:
    """The mean AUROC over the labels that have both a positive and a negative study."""

    def formula(weights: Floats, pairs: Floats) -> Floats:
        return defined_mean(np.stack([_weighted_auroc(weights, *label) for label in pairs.transpose(1, 2, 0)], axis=-1))

    return Statistic(np.stack(_as_columns(probabilities, truth), axis=-1), formula)


def calibration_statistic(probabilities: ArrayLike, truth: ArrayLike) -> Statistic:
    """The mean over labels of the expected calibration error, in bins of equal width.

    Each label is binned alone: pooled, one label's excess would cancel another's shortfall.
    """
    scores, positive = _as_columns(probabilities, truth)
    in_bin = np.minimum(scores * BINS, BINS - 1).astype(int)[..., None] == np.arange(BINS)

    def formula(weights: Floats, gaps: Floats) -> Floats:
        return ratio(np.abs(np.tensordot(weights, gaps, axes=1)).sum(axis=-1).mean(axis=-1), weights.sum(axis=1))

    return Statistic(in_bin * (scores - positive)[..., None], formula)


def _as_columns(probabilities: ArrayLike, truth: ArrayLike) -> tuple[Floats, Floats]:
    scores, positive = (np.asarray(array, dtype=float) for array in (probabilities, truth))
    return (scores[:, None], positive[:, None]) if scores.ndim == 1 else (scores, positive)


def _weighted_auroc(weights: Floats, scores: Floats, positive: Floats) -> Floats:
    """The share of (positive, negative) pairs ranked rightly, a tie counting half. One sort serves every resample."""
    order = np.argsort(scores)
    ties_start = np.unique(scores[order], return_index=True)[1]
    positives, negatives = (
        np.add.reduceat((weights * np.nan_to_num(chosen))[:, order], ties_start, axis=1)
        for chosen in (positive, 1 - positive)
    )
    outranked = negatives.cumsum(axis=1) - negatives / 2
    return ratio((positives * outranked).sum(axis=1), positives.sum(axis=1) * negatives.sum(axis=1))
