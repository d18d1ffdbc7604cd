"""The one way to score: per-study values and a formula, with seeded bootstrap intervals and paired tests.

A resample is a row of weights: how many times each study was drawn. Most scores depend only on sums of per-study
counts, so a thousand resamples cost one matrix product and no text is read twice.

    >>> before, after = Statistic.mean([0.2, 0.4, 0.3, 0.1]), Statistic.mean([0.5, 0.6, 0.7, 0.4])
    >>> round(interval(after).value, 2)
    0.55
    >>> paired_test(after, before).low > 0
    True
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Json = dict[str, Any]

CONFIDENCE = 0.95
RESAMPLES = 1000
_WEIGHTS_AT_ONCE = 2_000_000  # keeps memory flat for large test sets


def ratio(numerator: ArrayLike, denominator: ArrayLike) -> Floats:
    """Divide, giving NaN ("undefined") for 0 / 0."""
    with np.errstate(invalid="ignore"):
        return np.divide(numerator, denominator, dtype=float)


def defined_mean(values: Floats) -> Floats:
    """The mean over the last axis of the values that are defined."""
    return ratio(np.nansum(values, axis=-1), np.isfinite(values).sum(axis=-1))


@dataclass(frozen=True, eq=False)
class Statistic:
    """A score that can be resampled.

    Attributes:
        values: `(studies, ...)`.
        formula: From weights `(resamples, studies)` and the values to scores `(resamples,)`.
        chosen: For each study, whether it counts.
    """

    values: Floats
    formula: Callable[[Floats, Floats], Floats]
    chosen: NDArray[np.bool_] | bool = True

    @classmethod
    def of_totals(cls, counts: ArrayLike, formula: Callable[[Floats], Floats]) -> Self:
        """A `formula` of the sums `(resamples, ...)` of per-study `counts` `(studies, ...)`."""
        return cls(np.asarray(counts, dtype=float), lambda weights, rows: formula(np.tensordot(weights, rows, axes=1)))

    @classmethod
    def mean(cls, values: ArrayLike) -> Self:
        """The mean of a value for each study, or of a row of them. NaN means "does not apply", and is not counted."""
        rows = np.column_stack([np.asarray(values, dtype=float)])
        counts = np.column_stack([np.nansum(rows, axis=1), (~np.isnan(rows)).sum(axis=1)])
        return cls.of_totals(counts, lambda totals: ratio(totals[:, 0], totals[:, 1]))

    def on(self, chosen: ArrayLike) -> Self:
        """The same score over the studies where `chosen` is true."""
        return replace(self, chosen=np.logical_and(self.chosen, chosen))

    @property
    def studies(self) -> NDArray[np.intp]:
        """The positions of the studies that count."""
        return np.flatnonzero(np.broadcast_to(self.chosen, len(self.values)))

    @property
    def value(self) -> float:
        """The score on the studies as they are. NaN where it is undefined."""
        values = self.values[self.studies]
        return float(self.formula(np.ones((1, len(values))), values)[0]) if len(values) else np.nan


@dataclass(frozen=True)
class Estimate:
    """A score with its 95% percentile interval."""

    value: float
    low: float
    high: float

    def as_json(self) -> Json:
        """Rounded, and with null for what is undefined, since JSON has no NaN."""
        return {name: None if np.isnan(number) else round(number, 4) for name, number in vars(self).items()}


@dataclass(frozen=True)
class Difference(Estimate):
    """One system's score minus another's, with the two-sided p-value of there being no difference."""

    p_value: float


class Bootstrap:
    """How to resample. `patients` names each study's. A patient's studies are alike, so they are drawn together."""

    def __init__(self, resamples: int = RESAMPLES, seed: int = 0, patients: Sequence[str] | None = None) -> None:
        self.resamples, self.seed = resamples, seed
        self._patients = None if patients is None else np.unique(patients, return_inverse=True)[1]

    def scores(self, statistic: Statistic) -> Floats:
        """The statistic in each resample, NaN where it is undefined. The same studies always get the same resamples."""
        if not len(studies := statistic.studies):
            return np.empty(0)
        units, unit_of = np.unique(studies if self._patients is None else self._patients[studies], return_inverse=True)
        values, step, scores = statistic.values[studies], max(1, _WEIGHTS_AT_ONCE // len(studies)), []
        for start in range(0, self.resamples, step):
            drawn = _draw(len(units), start, min(start + step, self.resamples), self.seed)
            scores.append(statistic.formula(drawn.take(unit_of, axis=1), values))
        return np.concatenate(scores)

    def estimates(self, results: Mapping[str, Any]) -> Json:
        """A copy in which each `Statistic`, however deeply nested, has become `{"value", "low", "high"}`."""

        def estimate(item: Any) -> Any:
            if isinstance(item, Statistic):
                return interval(item, self).as_json()
            return self.estimates(item) if isinstance(item, Mapping) else item

        return {name: estimate(item) for name, item in results.items()}


def interval(statistic: Statistic, bootstrap: Bootstrap | None = None) -> Estimate:
    """The statistic and its interval."""
    return Estimate(statistic.value, *_bounds((bootstrap or Bootstrap()).scores(statistic)))


def paired_test(first: Statistic, second: Statistic, bootstrap: Bootstrap | None = None) -> Difference:
    """`first - second`, with both scored on the same resamples of the same studies."""
    if not np.array_equal(first.studies, second.studies):
        raise ValueError("Paired scores need the same studies.")
    bootstrap = bootstrap or Bootstrap()
    gaps = bootstrap.scores(first) - bootstrap.scores(second)
    rarer_side = min(np.count_nonzero(gaps <= 0), np.count_nonzero(gaps >= 0))
    p_value = min(1.0, float(2 * (rarer_side + 1) / (np.isfinite(gaps).sum() + 1)))
    return Difference(first.value - second.value, *_bounds(gaps), p_value)


def _bounds(scores: Floats) -> tuple[float, float]:
    if not len(defined := scores[np.isfinite(scores)]):
        return np.nan, np.nan
    low, high = np.quantile(defined, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return float(low), float(high)


@lru_cache(maxsize=4)  # A report asks for hundreds of intervals over the same studies.
def _draw(units: int, start: int, stop: int, seed: int) -> Floats:
    """How often each of `units` is drawn in the resamples from `start` to `stop`."""
    drawn = np.random.default_rng([seed, start]).integers(units, size=(stop - start, units))
    return np.array([np.bincount(row, minlength=units) for row in drawn], dtype=float)
