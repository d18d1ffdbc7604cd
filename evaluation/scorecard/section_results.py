"""One section's references, and the scores of any texts against them: for scorecards, benchmark and ablations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.labels import significant_labels
from cxr_report.datasets_scripts.splits import patient_of
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.choices import Tokenisation, Uncertain
from cxr_report.evaluation.intervals import RESAMPLES, Bootstrap, Json, Statistic, paired_test
from cxr_report.evaluation.labelling import Labeller, annotator_labeller, count_labels, triple_scores
from cxr_report.evaluation.metrics.clinical import LabelCounts
from cxr_report.evaluation.metrics.field import Scorer, checked_mean
from cxr_report.evaluation.metrics.overlap import TextScores, count_distinct, impression_rouge_l

WORST_CASES = 15
_TAKEN = {"studies", "distinct", "intervals", "labels", "abnormal", "per_label", "by", "baselines", "comparison"}
_TAKEN |= {"method", "system", "differences"}  # All these stand beside the scores in a result.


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
    """The references that have this section. `labeller` gives their labels, in place of our annotator."""

    def __init__(
        self, name: str, references: Sequence[Study], labeller: Labeller | None = None, settings: Settings | None = None
    ) -> None:
        self.name, self.labeller, self.settings = name, labeller or annotator_labeller(), settings or Settings()
        self.studies = [study for study in references if getattr(study, name)]
        self.texts = [getattr(study, name) for study in self.studies]
        self.labels = self.labeller.read_all(self.studies, self.texts)
        positives = (self.labeller.positives(said or {}, self.settings.uncertain) for said in self.labels)
        self.abnormal = [bool(significant_labels() & labels) for labels in positives]
        self.bootstrap = Bootstrap(self.settings.resamples, self.settings.seed, list(map(patient_of, self.studies)))

    def score(self, texts: Sequence[str], labeller: Labeller | None = None, scorers: Sequence[Scorer] = ()) -> Scored:
        """Our scores and those of `scorers`, for one text a study. `labeller` gives the texts' labels."""
        labeller = labeller or annotator_labeller()
        said = labeller.read_all(self.studies, texts)
        counts = count_labels(said, self.labels, (labeller, self.labeller), self.settings.uncertain)
        compared = TextScores(texts, self.texts, self.name, self.settings.tokens)
        scores = counts.averages() | triple_scores(texts, self.texts) | compared.overlap()
        for name, values in (item for scorer in scorers for item in scorer(list(texts), list(self.texts)).items()):
            if name in (*scores, *_TAKEN):
                raise InputError(f"The name {name} is taken. Give your score another.")
            scores[name] = values if isinstance(values, Statistic) else checked_mean(name, values, len(texts))
        return Scored(texts, labeller, counts, scores)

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
        return {"studies": len(texts), "distinct": count_distinct(texts)} | self._with_intervals(subset)

    def per_label(self, scored: Scored) -> Json:
        """For each label that is stated or real in any study, commonest first."""
        counts = scored.counts
        totals = zip(counts.labels, counts.real.sum(axis=0).tolist(), counts.stated.sum(axis=0).tolist(), strict=True)
        return {
            label: {"positives": real, "stated": stated} | self._with_intervals(counts.micro([label]))
            for label, real, stated in sorted(totals, key=lambda total: -total[1])
            if real or stated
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

    def _with_intervals(self, statistics: dict[str, Statistic]) -> Json:
        """A scorecard gives each score as a plain number, and its bounds under `intervals`."""
        estimates = self.bootstrap.estimates(statistics)
        intervals = {name: [estimate["low"], estimate["high"]] for name, estimate in estimates.items()}
        return {name: estimate["value"] for name, estimate in estimates.items()} | {"intervals": intervals}
