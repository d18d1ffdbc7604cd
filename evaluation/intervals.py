"""Seeded bootstrap intervals and paired tests for any statistic over studies.

A resample is a row of weights: how many times each study was drawn. Most scores depend only on sums of per-study
counts, so a thousand resamples cost one matrix product and no text is read twice.

    >>> before, after = Statistic.mean([0.2, 0.4, 0.3, 0.1]), Statistic.mean([0.5, 0.6, 0.7, 0.4])
    >>> round(interval(after).value, 2)
    0.55
    >>> paired_test(after, before).low > 0
    True
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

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


@dataclass(frozen=True)
class Statistic:
    """A score over `size` studies. `weighted` maps weights `(resamples, size)` to scores `(resamples,)`."""

    size: int
    weighted: Callable[[Floats], Floats]

    @classmethod
    def of_totals(cls, counts: ArrayLike, formula: Callable[[Floats], Floats]) -> "Statistic":
        """A `formula` of the sums `(resamples, ...)` of per-study `counts` `(size, ...)`."""
        rows = np.asarray(counts, dtype=float)
        return cls(len(rows), lambda weights: formula(np.tensordot(weights, rows, axes=1)))

    @classmethod
    def mean(cls, values: ArrayLike) -> "Statistic":
        """The mean of one value a study."""
        column = np.asarray(values, dtype=float)
        return cls(len(column), lambda weights: ratio(weights @ column, weights.sum(axis=1)))

    @property
    def value(self) -> float:
        """The score on the studies as they are. NaN where it is undefined."""
        return float(self.weighted(np.ones((1, self.size)))[0]) if self.size else np.nan

    def on(self, chosen: ArrayLike) -> "Statistic":
        """The same score over the studies where `chosen` is true."""
        positions = np.flatnonzero(chosen)

        def spread(weights: Floats) -> Floats:
            full = np.zeros((len(weights), self.size))
            full[:, positions] = weights
            return full

        def weighted(weights: Floats) -> Floats:
            return np.concatenate([self.weighted(spread(weights[rows])) for rows in _chunks(len(weights), self.size)])

        return Statistic(len(positions), weighted)

    def __sub__(self, other: "Statistic") -> "Statistic":
        if self.size != other.size:
            raise ValueError(f"Paired scores need the same studies, not {self.size} and {other.size}.")
        return Statistic(self.size, lambda weights: self.weighted(weights) - other.weighted(weights))


@dataclass(frozen=True)
class Estimate:
    """A score with its 95% percentile interval."""

    value: float
    low: float
    high: float

    def as_json(self) -> dict[str, Any]:
        """Rounded, and with null for what is undefined, since JSON has no NaN."""
        return {name: None if np.isnan(number) else round(number, 4) for name, number in vars(self).items()}


@dataclass(frozen=True)
class Difference(Estimate):
    """One system's score minus another's, with the two-sided p-value of there being no difference."""

    p_value: float


@dataclass(frozen=True)
class Bootstrap:
    """How to resample.

    Attributes:
        patients: For each study, its patient. A patient's studies are alike, so they are drawn together.
    """

    resamples: int = RESAMPLES
    seed: int = 0
    patients: Sequence[str] | None = None

    def on(self, chosen: ArrayLike) -> "Bootstrap":
        """The resampling that goes with `Statistic.on(chosen)`."""
        if self.patients is None:
            return self
        return Bootstrap(self.resamples, self.seed, [self.patients[index] for index in np.flatnonzero(chosen).tolist()])

    def scores(self, statistic: Statistic) -> Floats:
        """The statistic in each resample where it is defined."""
        if not statistic.size:
            return np.empty(0)
        scores = np.concatenate([statistic.weighted(weights) for weights in self._weights(statistic.size)])
        return scores[np.isfinite(scores)]

    @cached_property
    def _patient_numbers(self) -> NDArray[np.intp]:
        return np.unique(self.patients or [], return_inverse=True)[1]

    def _weights(self, size: int) -> Iterator[Floats]:
        unit_of = np.arange(size) if self.patients is None else self._patient_numbers
        for rows in _chunks(self.resamples, size):
            yield _draw(int(unit_of.max()) + 1, rows.start, rows.stop, self.seed).take(unit_of, axis=1)


def interval(statistic: Statistic, bootstrap: Bootstrap | None = None) -> Estimate:
    """The statistic and its interval."""
    return Estimate(statistic.value, *_bounds((bootstrap or Bootstrap()).scores(statistic)))


def paired_test(first: Statistic, second: Statistic, bootstrap: Bootstrap | None = None) -> Difference:
    """`first - second`, with both scored on the same resamples of the same studies."""
    difference = first - second
    scores = (bootstrap or Bootstrap()).scores(difference)
    rarer_side = min(np.count_nonzero(scores <= 0), np.count_nonzero(scores >= 0))
    return Difference(difference.value, *_bounds(scores), min(1.0, float(2 * (rarer_side + 1) / (len(scores) + 1))))


def _bounds(scores: Floats) -> tuple[float, float]:
    if not len(scores):
        return np.nan, np.nan
    low, high = np.quantile(scores, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return float(low), float(high)


def _chunks(resamples: int, size: int) -> Iterator[slice]:
    step = max(1, _WEIGHTS_AT_ONCE // size)
    return (slice(start, min(start + step, resamples)) for start in range(0, resamples, step))


@lru_cache(maxsize=4)  # A report asks for hundreds of intervals over the same studies.
def _draw(units: int, start: int, stop: int, seed: int) -> Floats:
    """How often each of `units` is drawn in the resamples from `start` to `stop`."""
    drawn = np.random.default_rng([seed, start]).integers(units, size=(stop - start, units))
    return np.array([np.bincount(row, minlength=units) for row in drawn], dtype=float)
