"""Calibration, thresholds and the rule for what counts as assessed, from studies that the model did not train on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from cxr_report.clinical.labels import EIGHT_FINDINGS, significant_labels
from cxr_report.clinical.lexicon import NO_FINDING
from cxr_report.datasets_scripts.study import Study
from cxr_report.modeling.classifier.calibration import LIKELY, Calibration, LabelCalibration, confident_choice
from cxr_report.modeling.classifier.modeling import UNKNOWN
from cxr_report.training.classifier.targets import finding_targets

MIN_CASES = 5
MIN_AUROC = 0.7
MIN_AUROC_BOUND = 0.6
MIN_THRESHOLD = 0.1
NORMAL_FLAG_RATE = 0.12
"""Of held-out normal studies, the share that may get one of the eight findings."""


def fit_calibration(
    labels: Sequence[str], held_out: Sequence[Study], predictions: Sequence[Any], more_predictions: Sequence[Any] = ()
) -> Calibration:
    """`predictions` are `ClassifierTask.predict`'s for `held_out`.

    `more_predictions` are for any other films of the same population. Their labels are not needed, and they steady
    the thresholds, for which a validation split has too few positives.
    """
    logits, side_logits, size_logits = (np.stack(part) for part in zip(*predictions, strict=True))
    truth, sides, sizes = (part.numpy() for part in finding_targets(held_out, labels))
    columns = [column for column in range(len(labels)) if is_detected(truth[:, column], logits[:, column])]
    scaling: dict[int, tuple[float, float]] = {}
    # "No finding" is the one common label, so it shares nothing with the others.
    for group in ([c for c in columns if labels[c] != NO_FINDING], [c for c in columns if labels[c] == NO_FINDING]):
        scaling.update(zip(group, _platt(logits[:, group], truth[:, group]) if group else (), strict=True))
    population = np.stack([prediction[0] for prediction in (*predictions, *more_predictions)])
    assessed = {}
    for column, (slope, intercept) in scaling.items():
        label, probabilities = labels[column], expit(slope * population[:, column] + intercept)
        assessed[label] = LabelCalibration(
            slope=float(slope),
            intercept=float(intercept),
            threshold=best_threshold(probabilities) if label in significant_labels() else LIKELY,
            side=beats_chance(sides[:, column], side_logits[:, column]),
            size=beats_chance(sizes[:, column], size_logits[:, column]),
            auroc=float(roc_auc_score(truth[:, column], logits[:, column])),
            positives=int(truth[:, column].sum()),
        )
    normal = ~truth[:, [label != NO_FINDING for label in labels]].any(axis=1)
    return Calibration(_spare_normal_studies(assessed, dict(zip(labels, logits[normal].T, strict=True))))


def is_detected(truth: np.ndarray, scores: np.ndarray) -> bool:
    """Enough cases, a useful AUROC, and a one-sided 95% bound on it (Hanley and McNeil, 1982) well above chance."""
    positives, negatives = truth.sum(), len(truth) - truth.sum()
    if min(positives, negatives) < MIN_CASES:
        return False
    area = roc_auc_score(truth, scores)
    variance = (
        area * (1 - area)
        + (positives - 1) * (area / (2 - area) - area**2)
        + (negatives - 1) * (2 * area**2 / (1 + area) - area**2)
    ) / (positives * negatives)
    return bool(area >= MIN_AUROC and area - 1.645 * np.sqrt(variance) > MIN_AUROC_BOUND)


def beats_chance(truth: np.ndarray, logits: np.ndarray) -> bool:
    """Whether the confident predictions are right more often (p < 0.05) than the same guesses made at random."""
    guesses = ((actual, confident_choice(row)) for actual, row in zip(truth, logits, strict=True) if actual != UNKNOWN)
    pairs = np.array([pair for pair in guesses if pair[1] is not None])
    if not len(pairs):
        return False
    actual, guessed = pairs.T
    chance = (actual[:, None] == guessed).mean()
    return bool(binomtest(int((actual == guessed).sum()), len(pairs), chance, alternative="greater").pvalue < 0.05)


def best_threshold(probabilities: np.ndarray) -> float:
    """The threshold with the highest F1 that these calibrated probabilities lead one to expect."""
    ranked = np.sort(probabilities)[::-1]
    expected_f1 = 2 * ranked.cumsum() / (np.arange(1, len(ranked) + 1) + ranked.sum())
    return round(float(np.clip(ranked[expected_f1.argmax()], MIN_THRESHOLD, LIKELY)), 3)


def _platt(logits: np.ndarray, truth: np.ndarray) -> list[tuple[float, float]]:
    """Platt scaling of all labels at once, each shrunk towards a shared slope and intercept, since most are rare."""
    studies, labels = logits.shape
    score, own = logits.reshape(-1, 1), np.tile(np.eye(labels), (studies, 1))
    shared, own_slope, own_intercept = 3.0, 0.1, 0.3  # Each is the standard deviation of its terms' prior.
    design = np.hstack([shared * score, own_slope * own * score, own_intercept * own])
    fitted = LogisticRegression(max_iter=1000).fit(design, truth.reshape(-1))
    slope, slopes, intercepts = np.split(fitted.coef_[0], [1, 1 + labels])
    return list(zip(shared * slope + own_slope * slopes, fitted.intercept_ + own_intercept * intercepts, strict=True))


def _spare_normal_studies(
    assessed: dict[str, LabelCalibration], normal_logits: dict[str, np.ndarray]
) -> dict[str, LabelCalibration]:
    """Raise the eight findings' thresholds together until few enough normal studies cross one."""
    eight = {label: shown for label, shown in assessed.items() if label in EIGHT_FINDINGS}
    margins = [
        expit(shown.slope * normal_logits[label] + shown.intercept) / shown.threshold for label, shown in eight.items()
    ]
    if not np.size(margins):
        return assessed
    factor = max(1.0, float(np.quantile(np.max(margins, axis=0), 1 - NORMAL_FLAG_RATE)))
    return assessed | {
        label: replace(shown, threshold=round(min(LIKELY, shown.threshold * factor), 3))
        for label, shown in eight.items()
    }
