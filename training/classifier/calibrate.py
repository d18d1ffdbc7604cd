"""Calibration, thresholds and the rule for what counts as assessed, from studies that the model did not train on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from cxr_report.clinical.labels import significant_labels
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.clinical.schema import Importance
from cxr_report.datasets_scripts.labels.known import known_attributes, known_labels
from cxr_report.datasets_scripts.study import Study
from cxr_report.modeling.classifier.calibration import ATTRIBUTES, LIKELY, Calibration, LabelCalibration, Scores
from cxr_report.modeling.classifier.modeling import UNKNOWN, ZONES
from cxr_report.pipelines.evidence import JOINT, LESSER, RULES, SEEN_AS, deniable_labels
from cxr_report.training.classifier.targets import FindingTargets, finding_targets

MIN_CASES = 5
MIN_AUROC = 0.7
MIN_AUROC_BOUND = 0.6
MIN_THRESHOLD = 0.1
ACUTE_MISS_COST = 2
"""To leave an acute finding unstated is as bad as this many false alarms."""
MIN_CASES_TO_DENY = 30
MIN_SPARED = 0.5
"""A denial is no use unless it can be made of this share of the studies that lack the finding."""
MISS_RATE, CRITICAL_MISS_RATE = 0.1, 0.05
"""Of a finding's real cases, the share that may fall under its denial threshold."""
JOINT_MISS_RATE = 0.38
"""The same for a finding that a draft denies only along with others, which then have to be missed too."""
NEGLIGIBLE = 0.04
"""A label that can be denied at all is denied under this probability, however rare it is."""
NORMAL_FLAG_RATE = 0.13
"""Of held-out normal studies, the share that may get a significant finding."""
ATTRIBUTE_ACCURACY = 0.8
"""How often a stated side, zone or size must have been right."""
JUDGED_TOGETHER = [("side", [0, 1]), ("side", [2]), ("zone", [0, 1, 2]), ("size", [0]), ("size", [1]), ("size", [2])]
"""Left and right are alike, but "both lungs" must earn its own place, and so must a mass apart from a nodule."""


class Ranking(NamedTuple):
    auroc: float
    positives: int
    negatives: int


class Detection(NamedTuple):
    """How well a label's cases rank above the other studies of their own collection."""

    auroc: float
    margin: float
    """Of a one-sided 95% bound (Hanley and McNeil, 1982)."""

    @property
    def shown(self) -> bool:
        return self.auroc >= MIN_AUROC and self.auroc - self.margin > MIN_AUROC_BOUND

    @property
    def disproved(self) -> bool:
        return self.auroc + self.margin < MIN_AUROC


class Cases(NamedTuple):
    """One label on the held-out studies that matter to its denial: each one's probability, truth and collection."""

    probabilities: np.ndarray
    there: np.ndarray
    collections: np.ndarray

    def denial(self, label: str, sensitivity: float | None) -> float:
        """The probability under which the label's miss rate of the cases lie, or all but `sensitivity` of them."""
        is_critical = default_lexicon().importance(label) == Importance.CRITICAL
        miss_rate = CRITICAL_MISS_RATE if is_critical else JOINT_MISS_RATE if label in JOINT else MISS_RATE
        miss_rate = 1 - sensitivity if sensitivity else miss_rate
        # A tenth of a few dozen cases is two or three, so those that the probabilities lead one to expect count too.
        order = self.probabilities.argsort()
        below = (self.there + self.probabilities)[order].cumsum()
        expected = self.probabilities[order][below.searchsorted(miss_rate * below[-1])]
        if sensitivity and self.there.any():  # What was asked for must hold of the cases that were seen, too.
            return min(expected, np.quantile(self.probabilities[self.there], miss_rate, method="lower"))
        return expected

    def backs(self, denial: float, any_use: bool) -> bool:
        """Whether they show that a probability under `denial` rules the label out, and unless `any_use`, often."""
        detected = detection(self.there, self.probabilities, self.collections)
        is_shown = self.there.sum() >= MIN_CASES_TO_DENY and detected.shown
        return is_shown and (any_use or (self.probabilities[~self.there] < denial).mean() >= MIN_SPARED)


def fit_calibration(
    labels: Sequence[str],
    held_out: Sequence[Study],
    predictions: Sequence[Scores],
    base: Calibration | None = None,
    sensitivity: float | None = None,
) -> Calibration:
    """A label of `base` stays assessed unless these studies disprove it, and is moved to fit them.

    `sensitivity` is the share of each deniable finding's cases that must not be denied, in place of the miss rates.
    """
    scores = Scores(*(np.stack(part) for part in zip(*predictions, strict=True)))
    targets = finding_targets(held_out, labels)
    truth, accepted = targets.labels.numpy(), _accepted(held_out, labels, targets)
    has_no_device = [known_labels(study).get("support devices") is False for study in held_out]
    undrained = np.array([study.has_drain is False for study in held_out]) | has_no_device
    collections = np.array([study.collection for study in held_out])
    detected = [detection(truth[:, c], scores.labels[:, c], collections) for c in range(len(labels))]
    inherited = {
        label: was
        for label, was in (base.assessed if base else {}).items()
        if not detected[labels.index(label)].disproved
    }
    scaling: dict[int, tuple[float, float]] = {}
    # "No finding" is the one common label, so it shares nothing with the others.
    for whole in (False, True):
        group = [column for column, label in enumerate(labels) if (label == NO_FINDING) == whole]
        if new := [c for c in group if detected[c].shown and labels[c] not in inherited]:
            scaling.update(zip(new, _platt(scores.labels[:, new], truth[:, new]), strict=True))
        old = [c for c in group if labels[c] in inherited]
        if min((truth[:, old] == answer).sum() for answer in (0, 1)) >= MIN_CASES:
            moved = _moved([inherited[labels[c]] for c in old], scores.labels[:, old], truth[:, old])
            scaling.update(zip(old, moved, strict=True))

    assessed, scaled = {}, {labels[column] for column in scaling}
    for column, (slope, intercept) in scaling.items():
        label, known = labels[column], truth[:, column] != UNKNOWN
        known |= not known.any()  # With no study read for it, a label goes by the cases that its probabilities expect.
        probabilities, cases = expit(slope * scores.labels[:, column] + intercept), truth[:, column] == 1
        was, found = inherited.get(label, LabelCalibration()), detected[column]
        miss_cost = ACUTE_MISS_COST if default_lexicon().importance(label) == Importance.ACUTE else 1
        threshold = (
            best_threshold(probabilities[known], miss_cost) if label in significant_labels() - LESSER else LIKELY
        )
        stated = probabilities >= threshold
        matter = known & (undrained | ~cases | (label not in RULES["drained"]))
        evidence = Cases(probabilities[matter], cases[matter], collections[matter])
        # A draft denies a consolidation only where it can deny an opacity, so that one's margin serves both.
        has_margin = label in deniable_labels() and (sensitivity or SEEN_AS.get(label) not in scaled)
        denial = evidence.denial(label, sensitivity) if has_margin else threshold
        is_backed = was.denial or evidence.backs(denial, any_use=bool(sensitivity))
        denial = max(denial, 0 if sensitivity else NEGLIGIBLE) if is_backed else 0
        confidences = dict(was.confidences)
        for name, guesses in JUDGED_TOGETHER:
            least = least_confidence(accepted[name][:, column], getattr(scores, name)[:, column], guesses, stated)
            confidences |= {ATTRIBUTES[name][guess]: least for guess in guesses if least}
        assessed[label] = LabelCalibration(
            slope=float(slope),
            intercept=float(intercept),
            threshold=threshold,
            denial=round(float(denial), 4),
            auroc=found.auroc if np.isfinite(found.margin) else was.auroc,
            positives=int(cases.sum()) if np.isfinite(found.margin) else was.positives,
            confidences=confidences,
        )
    # Unknown labels are not zero, so this leaves out "normal" films that were read for a few findings only.
    findings = truth[:, [label != NO_FINDING for label in labels]]
    normal = ~findings.any(axis=1)
    if base and not normal.any():  # A hospital's label columns never cover every label.
        normal = ~(findings == 1).any(axis=1)
    assessed = _spare_normal_studies(assessed, dict(zip(labels, scores.labels[normal].T, strict=True)))
    return Calibration(inherited | assessed)


def rankings(truth: np.ndarray, scores: np.ndarray, collections: np.ndarray) -> dict[str, Ranking]:
    """One label in each collection that has studies with it and without."""
    found = {}
    for collection in np.unique(collections):
        rows = (collections == collection) & (truth != UNKNOWN)
        if 0 < (cases := int(truth[rows].sum())) < rows.sum():
            found[str(collection)] = Ranking(roc_auc_score(truth[rows], scores[rows]), cases, int(rows.sum()) - cases)
    return found


def detection(truth: np.ndarray, scores: np.ndarray, collections: np.ndarray) -> Detection:
    """Within collections, since pooling would reward a model that only knows which hospital is the sicker."""
    parts = rankings(truth, scores, collections).values()
    positives, negatives = sum(part.positives for part in parts), sum(part.negatives for part in parts)
    if min(positives, negatives) < MIN_CASES:
        return Detection(0.5, np.inf)
    area = sum(part.auroc * part.positives for part in parts) / positives
    variance = (
        area * (1 - area)
        + (positives - 1) * (area / (2 - area) - area**2)
        + (negatives - 1) * (2 * area**2 / (1 + area) - area**2)
    ) / (positives * negatives)
    return Detection(float(area), float(1.645 * np.sqrt(max(variance, 0))))


def _accepted(studies: Sequence[Study], labels: Sequence[str], targets: FindingTargets) -> dict[str, np.ndarray]:
    """For each attribute, (studies, labels, 3): which answers are right. A large box may lie in two zones."""
    described = map(known_attributes, studies)
    zones = [[[zone in own.get(label, ()) for zone in ZONES] for label in labels] for own in described]
    side, size = (part.numpy()[..., None] == np.arange(3) for part in (targets.sides, targets.sizes))
    return {"side": side, "size": size, "zone": np.array(zones)}


def least_confidence(
    accepted: np.ndarray, logits: np.ndarray, guesses: Sequence[int], stated: np.ndarray
) -> float | None:
    """The lowest confidence from which these guesses are right often enough, and surely more often than by chance."""
    described = accepted[accepted.any(axis=1)]
    # Reports grade a finding mostly where it is mild, so always guessing that would seem right.
    chance = max(0.5, described[:, guesses[0]].mean()) if len(guesses) == 1 and described.size else 0.5
    known = accepted.any(axis=1) & stated
    shares = softmax(logits[known], axis=1) if known.any() else logits[known]
    made = shares.argmax(axis=1)
    for least in (0.4, 0.5, 0.6, 0.7, 0.8):
        right = accepted[known][range(len(shares)), made][np.isin(made, guesses) & (shares.max(axis=1) >= least)]
        often = right.size and right.mean() >= ATTRIBUTE_ACCURACY
        if often and binomtest(int(right.sum()), right.size, chance, alternative="greater").pvalue < 0.05:
            return least
    return None


def best_threshold(probabilities: np.ndarray, miss_cost: float = 1) -> float:
    """The threshold with the highest F1 that these calibrated probabilities lead one to expect.

    With another `miss_cost`, it is the F-score in which a miss weighs as much as that many false alarms.
    """
    ranked = np.sort(probabilities)[::-1]
    expected = ranked.cumsum() / (np.arange(1, len(ranked) + 1) + miss_cost * ranked.sum())
    return round(float(np.clip(ranked[expected.argmax()], MIN_THRESHOLD, LIKELY)), 3)


def _platt(logits: np.ndarray, truth: np.ndarray) -> list[tuple[float, float]]:
    """Platt scaling of all labels at once, each shrunk towards a shared slope and intercept, since most are rare."""
    studies, labels = logits.shape
    score, own = logits.reshape(-1, 1), np.tile(np.eye(labels), (studies, 1))
    shared, own_slope, own_intercept = 3.0, 0.1, 0.3  # Each is the standard deviation of its terms' prior.
    design, known = np.hstack([shared * score, own_slope * own * score, own_intercept * own]), truth.ravel() != UNKNOWN
    fitted = LogisticRegression(max_iter=1000).fit(design[known], truth.ravel()[known])
    slope, slopes, intercepts = np.split(fitted.coef_[0], [1, 1 + labels])
    return list(zip(shared * slope + own_slope * slopes, fitted.intercept_ + own_intercept * intercepts, strict=True))


def _moved(base: Sequence[LabelCalibration], logits: np.ndarray, truth: np.ndarray) -> list[tuple[float, float]]:
    """Each label's slope and intercept at a new hospital, where few of them have cases enough to be fitted alone.

    All log-odds are stretched and shifted together, and each label leaves that as far as its own cases justify.
    """
    slopes, intercepts = np.array([(was.slope, was.intercept) for was in base]).T
    odds, known = slopes * logits + intercepts, truth != UNKNOWN
    # The priors' standard deviations, for the log of the stretch and for the shift: the shared term, then each label's.
    priors = np.array([[0.5] + [0.2] * len(base), [2] + [0.7] * len(base)])

    def change(terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        scaled = priors * terms.reshape(priors.shape)
        log_stretch, shift = scaled[:, :1] + scaled[:, 1:]
        return np.exp(log_stretch), shift

    def loss(terms: np.ndarray) -> float:
        stretch, shift = change(terms)
        new = (stretch * odds + shift)[known]
        return (np.logaddexp(0, new) - truth[known] * new).sum() + terms @ terms / 2

    stretch, shift = change(minimize(loss, np.zeros(priors.size), method="L-BFGS-B").x)
    return list(zip(stretch * slopes, stretch * intercepts + shift, strict=True))


def _spare_normal_studies(
    assessed: dict[str, LabelCalibration], normal_logits: dict[str, np.ndarray]
) -> dict[str, LabelCalibration]:
    """Raise the significant findings' thresholds together until few enough normal studies cross one."""
    significant = {label: shown for label, shown in assessed.items() if label in significant_labels()}
    chances = np.array([shown.probability(normal_logits[label]) for label, shown in significant.items()])
    if not chances.size:
        return assessed
    thresholds = np.array([[shown.threshold] for shown in significant.values()])
    for factor in np.arange(1, LIKELY / MIN_THRESHOLD, 0.01):
        if (chances >= np.minimum(factor * thresholds, LIKELY)).any(axis=0).mean() <= NORMAL_FLAG_RATE:
            break
    return assessed | {
        label: replace(
            shown,
            threshold=raised,
            denial=raised if shown.denial >= shown.threshold else min(shown.denial, raised),
        )
        for label, shown in significant.items()
        for raised in [round(min(LIKELY, shown.threshold * float(factor)), 3)]
    }
