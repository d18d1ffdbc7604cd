"""How a calibration does on each finding, as tables and as a page of curves."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import binomtest
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_curve

from cxr_report.evaluation.display import Grid, with_interval
from cxr_report.evaluation.intervals import Bootstrap, interval
from cxr_report.evaluation.metrics.probabilities import auroc_statistic

CURVE_BINS = 5


@dataclass(frozen=True)
class Outcomes:
    """One finding. Each array has a value for each study, and is NaN where there is none.

    Attributes:
        truth: 1 or 0.
        ranks: The classifier's own scores.
        probabilities: Under the name of each calibration.
        flagged: Under the name of each threshold, whether the study reached it. Empty if the finding is not assessed.
    """

    label: str
    truth: np.ndarray
    ranks: np.ndarray
    probabilities: dict[str, np.ndarray]
    flagged: dict[str, np.ndarray]

    def count(self, truth: int) -> int:
        return int((self.truth == truth).sum())

    def lacks(self, least: int) -> str:
        """What it would take to measure this finding, or "" if there is enough."""
        short = {"with": least - self.count(1), "without": least - self.count(0)}
        return " and ".join(f"{number} more {what} it" for what, number in short.items() if number > 0)

    def roc(self) -> np.ndarray:
        """(points, 2): the false and the true positive rate."""
        known = np.isfinite(self.truth)
        return np.column_stack(roc_curve(self.truth[known], self.ranks[known])[:2])

    def reliability(self, name: str) -> np.ndarray:
        """(bins, 2): the mean probability and the share of cases, in bins of equally many studies."""
        known = np.isfinite(self.truth + self.probabilities[name])
        if not known.any():
            return np.empty((0, 2))
        pairs = self.truth[known], self.probabilities[name][known]
        curve = calibration_curve(*pairs, n_bins=CURVE_BINS, strategy="quantile")
        return np.column_stack(curve[::-1])


def operating_grids(findings: Sequence[Outcomes], least_cases: int, bootstrap: Bootstrap) -> list[Grid]:
    ranking, thresholds = [], []
    for finding in findings:
        row = [finding.label, str(finding.count(1))]
        if lacking := finding.lacks(least_cases):
            ranking.append([*row, f"needs {lacking}"])
            continue
        auroc = interval(auroc_statistic(finding.ranks, finding.truth), bootstrap)
        ranking.append([*row, with_interval(**auroc.as_json())])
        case, other = finding.truth == 1, finding.truth == 0
        for name, flagged in finding.flagged.items():
            shares = flagged[case], ~flagged[other], case[flagged & (case | other)]
            thresholds.append([finding.label, name, *map(_share, shares)])
    return [
        Grid("Findings", ["Finding", "Cases", "AUROC"], ranking, "Brackets are 95% intervals over patients."),
        Grid(
            "Thresholds",
            ["Finding", "Threshold", "Sensitivity", "Specificity", "PPV"],
            thresholds,
            "Each study was read with thresholds fitted without its patient. Brackets are 95% Wilson intervals.",
        ),
    ]


def _share(hits: np.ndarray) -> str:
    """A bootstrap would call six hits out of six certain."""
    if not hits.size:
        return "n/a"
    return with_interval(hits.mean(), *binomtest(int(hits.sum()), hits.size).proportion_ci(method="wilson"))
