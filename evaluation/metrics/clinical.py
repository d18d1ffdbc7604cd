"""Clinical scores, from 0 to 1: precision, recall and F1 of labels and of triples."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from cxr_report.clinical.labels import EIGHT_FINDINGS, positive_labels_from
from cxr_report.clinical.schema import Triple
from cxr_report.evaluation.intervals import Floats, Statistic, defined_mean, ratio

MEASURES = ("precision", "recall", "f1")

Positives = Sequence[Collection[str]] | NDArray[np.bool_]
"""Each study's positive labels, as sets or as a table `(studies, labels)`."""


class LabelCounts:
    """For each study and label, whether it was rightly stated, stated, and really there."""

    def __init__(self, predicted: Positives, reference: Positives, labels: Iterable[str]) -> None:
        self.labels = tuple(labels)
        self.stated, self.real = self._table(predicted), self._table(reference)
        self._counts = np.stack([self.stated & self.real, self.stated, self.real], axis=-1)

    @property
    def seen(self) -> list[str]:
        """The labels that are stated or real in any study. The others have no score."""
        return [self.labels[column] for column in np.flatnonzero((self.stated | self.real).any(axis=0))]

    def micro(self, labels: Iterable[str] | None = None) -> dict[str, Statistic]:
        """Each measure, over the counts of these labels together."""
        counts = self._of(labels).sum(axis=1)
        return {measure: Statistic.of_totals(counts, partial(_score, measure=measure)) for measure in MEASURES}

    def macro(self, measure: str, labels: Iterable[str] | None = None) -> Statistic:
        """The mean over the labels that have a score."""
        return Statistic.of_totals(self._of(labels), lambda totals: defined_mean(_score(totals, measure)))

    def averages(self) -> dict[str, Statistic]:
        """Micro and macro averages, and `finding_f1` where all of its eight findings are among the labels."""
        scores = {f"micro_{measure}": score for measure, score in self.micro().items()}
        scores |= {f"macro_{measure}": self.macro(measure) for measure in MEASURES}
        if set(EIGHT_FINDINGS) <= set(self.labels):
            scores["finding_f1"] = self.macro("f1", EIGHT_FINDINGS)
        return scores

    def errors(self, study: int) -> tuple[list[str], list[str]]:
        """The labels that one study's report missed, and those that it invented."""
        stated, real = self.stated[study], self.real[study]
        return list(compress(self.labels, real & ~stated)), list(compress(self.labels, stated & ~real))

    def _table(self, studies: Positives) -> NDArray[np.bool_]:
        rows = studies if isinstance(studies, np.ndarray) else [[x in study for x in self.labels] for study in studies]
        return np.array(rows, dtype=bool).reshape(len(studies), len(self.labels))

    def _of(self, labels: Iterable[str] | None) -> NDArray[np.bool_]:
        return self._counts[:, [self.labels.index(label) for label in labels or self.labels]]


def finding_f1(predicted: Positives, reference: Positives, labels: Iterable[str] = EIGHT_FINDINGS) -> float:
    """The mean F1 over `labels`, from each study's set of positive labels. 0 where no study has any."""
    return float(np.nan_to_num(LabelCounts(predicted, reference, labels).macro("f1").value))


def finding_f1_of_triples(predicted: Iterable[Iterable[Triple]], reference: Iterable[Iterable[Triple]]) -> float:
    return finding_f1(list(map(positive_labels_from, predicted)), list(map(positive_labels_from, reference)))


def triple_f1(predicted: Sequence[Iterable[Triple]], reference: Sequence[Iterable[Triple]]) -> float:
    """The F1 of exactly matching triples, counted over all studies together. 0 where no study has any."""
    return float(np.nan_to_num(triple_statistic(predicted, reference).value))


def triple_statistic(
    predicted: Sequence[Iterable[Sequence[str]]], reference: Sequence[Iterable[Sequence[str]]], measure: str = "f1"
) -> Statistic:
    """Triples may be `Triple`s or a draft's lists."""
    counts = []
    for ours, theirs in zip(predicted, reference, strict=True):
        stated, real = set(map(tuple, ours)), set(map(tuple, theirs))
        counts.append((len(stated & real), len(stated), len(real)))
    return Statistic.of_totals(np.reshape(counts, (-1, 3)), partial(_score, measure=measure))


def _score(totals: Floats, measure: str) -> Floats:
    """Never stating what is there scores a precision of 0, so that silence cannot raise a macro average."""
    right, stated, real = np.moveaxis(totals, -1, 0)
    denominator = {"precision": stated, "recall": real, "f1": (stated + real) / 2}[measure]
    return ratio(right, np.where(denominator > 0, denominator, stated + real))
