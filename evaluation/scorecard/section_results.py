"""One section's references, and the results of any system against them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cxr_report.clinical.labels import significant_labels
from cxr_report.datasets_scripts.splits import patient_of
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.choices import Tokenisation, Uncertain
from cxr_report.evaluation.intervals import RESAMPLES, Bootstrap, Statistic, interval, paired_test
from cxr_report.evaluation.labelling import Labeller
from cxr_report.evaluation.metrics.clinical import MEASURES, LabelCounts
from cxr_report.evaluation.metrics.overlap import count_distinct, impression_rouge_l
from cxr_report.evaluation.metrics.text_scores import TextScores
from cxr_report.evaluation.scorecard.section_statistics import (
    clinical_scores,
    count_labels,
)

Json = dict[str, Any]

WORST_CASES = 15


@dataclass(frozen=True)
class Settings:
    uncertain: Uncertain = Uncertain.POSITIVE
    tokens: Tokenisation = Tokenisation.R2GEN
    resamples: int = RESAMPLES
    seed: int = 0


@dataclass(frozen=True)
class Scored:
    """One system's texts, in the order of the section's studies, and their scores."""

    texts: Sequence[str]
    labeller: Labeller
    counts: LabelCounts
    statistics: dict[str, Statistic]


@dataclass(frozen=True)
class Mistake:
    id: str
    prediction: str
    reference: str
    missed: list[str]
    invented: list[str]


class ReferenceSection:
    """The references that have this section. `labeller` gives their labels."""

    def __init__(self, name: str, references: Sequence[Study], labeller: Labeller, settings: Settings) -> None:
        self.name, self.labeller, self.settings = name, labeller, settings
        self.studies = [study for study in references if getattr(study, name)]
        self.texts = [getattr(study, name) for study in self.studies]
        self.labels = self._read(labeller, self.texts)
        positives = (labeller.positives(said or {}, settings.uncertain) for said in self.labels)
        self.abnormal = [bool(significant_labels() & labels) for labels in positives]
        self.bootstrap = Bootstrap(settings.resamples, settings.seed, [patient_of(study) for study in self.studies])

    def score(self, texts: Sequence[str], labeller: Labeller) -> Scored:
        labellers = (labeller, self.labeller)
        counts = count_labels(self._read(labeller, texts), self.labels, labellers, self.settings.uncertain)
        compared = TextScores(texts, self.texts, self.name, self.settings.tokens)
        return Scored(texts, labeller, counts, clinical_scores(counts) | compared.triples() | compared.overlap())

    def summary(self, scored: Scored) -> Json:
        """The scores on all studies and on the abnormal ones, and whose labels they rest on."""
        return self.result(scored, np.ones(len(self.studies))) | {
            "labels": {
                "predictions": scored.labeller.name,
                "references": self.labeller.name,
                "scored": list(scored.counts.labels),
                "unlabelled_studies": self.labels.count(None),
            },
            "abnormal": self.result(scored, self.abnormal),
        }

    def result(self, scored: Scored, chosen: ArrayLike) -> Json:
        """The scores on the chosen studies."""
        texts = [scored.texts[index] for index in np.flatnonzero(chosen).tolist()]
        subset = {name: statistic.on(chosen) for name, statistic in scored.statistics.items()}
        return {"studies": len(texts), "distinct": count_distinct(texts)} | _estimates(
            subset, self.bootstrap.on(chosen)
        )

    def per_label(self, scored: Scored) -> Json:
        """For each label that is stated or real in any study, commonest first."""
        counts = scored.counts
        totals = zip(counts.labels, counts.real.sum(axis=0).tolist(), counts.stated.sum(axis=0).tolist(), strict=True)
        return {
            label: {"positives": real, "stated": stated}
            | _estimates({measure: counts.of_label(label, measure) for measure in MEASURES}, self.bootstrap)
            for label, real, stated in sorted(totals, key=lambda total: -total[1])
            if label in counts.seen
        }

    def differences(self, first: Scored, second: Scored) -> Json:
        """The paired test of each score that both systems have."""
        return {
            name: paired_test(statistic, second.statistics[name], self.bootstrap).as_json()
            for name, statistic in first.statistics.items()
            if name in second.statistics
        }

    def worst_cases(self, scored: Scored) -> list[Mistake]:
        """Most wrong labels first, then fewest shared words."""
        cases = [
            Mistake(study.id, text, reference, *scored.counts.errors(index))
            for index, (study, text, reference) in enumerate(zip(self.studies, scored.texts, self.texts, strict=True))
            if text != reference
        ]
        cases.sort(key=lambda c: (-len(c.missed + c.invented), impression_rouge_l(c.prediction, c.reference)))
        return cases[:WORST_CASES]

    def _read(self, labeller: Labeller, texts: Sequence[str]) -> list[Any]:
        return [labeller.read(study.id, text) for study, text in zip(self.studies, texts, strict=True)]


def _estimates(statistics: dict[str, Statistic], bootstrap: Bootstrap) -> Json:
    estimates = {name: interval(statistic, bootstrap).as_json() for name, statistic in statistics.items()}
    intervals = {name: [estimate["low"], estimate["high"]] for name, estimate in estimates.items()}
    return {name: estimate["value"] for name, estimate in estimates.items()} | {"intervals": intervals}
