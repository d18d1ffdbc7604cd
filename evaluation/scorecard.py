"""Any system's reports scored against their references, with intervals, breakdowns, baselines and a paired test.

`score_system` runs a whole evaluation. `ReferenceSection` scores one section, for the benchmark and ablations too.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from cxr_report.clinical.errors import InputError, describe
from cxr_report.clinical.labels import significant_labels
from cxr_report.datasets_scripts.splits import patient_of, study_fingerprint
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables.cells import column_name
from cxr_report.evaluation.baselines import BASELINES
from cxr_report.evaluation.choices import Tokenisation, Uncertain
from cxr_report.evaluation.intervals import CONFIDENCE, RESAMPLES, Bootstrap, Json, Statistic, paired_test
from cxr_report.evaluation.labelling import Labeller, annotator_labeller, count_labels, triple_scores
from cxr_report.evaluation.metrics.clinical import LabelCounts
from cxr_report.evaluation.metrics.field import Scorer, checked_mean
from cxr_report.evaluation.metrics.overlap import (
    METEOR_VARIANT,
    SECTIONS,
    TextScores,
    count_distinct,
    impression_rouge_l,
)
from cxr_report.evaluation.systems import System

WORST_CASES = 15
MAX_GROUPS = 100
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


@dataclass
class Scorecard:
    """`sections` holds numbers only. The worst cases quote reports, so `as_json` leaves them out."""

    system: str
    refused: int
    settings: Settings
    notes: list[str]
    sections: dict[str, Json] = field(default_factory=dict)
    worst_cases: dict[str, list[Mistake]] = field(default_factory=dict)

    def as_json(self) -> Json:
        settings = asdict(self.settings) | {"confidence": CONFIDENCE, "meteor": METEOR_VARIANT}
        about = {"system": self.system, "refused": self.refused, "settings": settings, "notes": self.notes}
        return self.sections | {"about": about}


def score_system(
    system: System,
    references: Sequence[Study],
    *,
    labeller: Labeller | None = None,
    train: Sequence[Study] = (),
    other: System | None = None,
    by: Sequence[str] = (),
    scorers: Sequence[Scorer] = (),
    score_columns: Sequence[str] = (),
    settings: Settings | None = None,
) -> Scorecard:
    """Score each section that both the system and the references have.

    Args:
        labeller: The references' labels, instead of our annotator's. Labels and scores from a table describe one
            text a study, so they serve the first section only.
        train: Training studies, from which the baselines are made.
        other: A second system, for a paired test.
        by: Columns of the references or the predictions to break the scores down by.
        scorers: Each maps predictions and references to `{name: a number for each study}`. These join every result.
        score_columns: Columns of both systems' reports that hold a score for each study, computed elsewhere.
    """
    card = Scorecard(system.name, len(system.errors), settings or Settings(), list(system.notes))
    for each in filter(None, (system, other)):
        each.check_ids(references)
        if count := len(each.errors):
            card.notes.append(f"{each.name} has no readable report for {count} studies, which count as empty drafts.")
    if other and bool(system.labeller) != bool(other.labeller):
        raise InputError("A paired test needs both systems labelled in the same way: give a table of labels for each.")
    groups = {column_name(column): group_studies(column, references, system) for column in by}
    names = [name for name in SECTIONS if _has(name, references) and _has(name, list(system.reports.values()))]
    if not names:
        problem = f"{system.name} and the references must both have findings, or both have an impression."
        raise InputError(" ".join([problem, *system.errors[:1]]))

    scored_studies = set(map(study_fingerprint, references))
    unseen = [study for study in train if study_fingerprint(study) not in scored_studies]
    if len(unseen) < len(train):
        card.notes.append(f"{len(train) - len(unseen)} scored studies are in the training data. Baselines omit them.")

    def score(each: System, section: ReferenceSection) -> Scored:
        texts = each.texts(section.name, section.studies)
        if section.name != names[0]:
            return section.score(texts, scorers=scorers)
        columns = {column_name(column): each.cells(column, section.studies) for column in score_columns}
        return section.score(texts, each.labeller, [*scorers, lambda *_: columns])

    for name in names:
        section = ReferenceSection(name, references, labeller if name == names[0] else None, card.settings)
        scored = score(system, section)
        result = section.summary(scored) | {"per_label": section.per_label(scored)}
        if groups:
            result["by"] = {column: _breakdown(section, scored, group_of) for column, group_of in groups.items()}
        if _has(name, unseen):
            result["baselines"] = _baselines(section, unseen, scorers, card.notes)
        if other and _has(name, list(other.reports.values())):
            rival = score(other, section)
            differences = section.differences(scored, rival)
            result["comparison"] = {"system": other.name, **section.summary(rival), "differences": differences}
        elif other:
            card.notes.append(f"{other.name} has no {name}, so that section has no paired test.")
        card.sections[name], card.worst_cases[name] = result, section.worst_cases(scored)
    return card


def group_studies(column: str, references: Sequence[Study], system: System | None = None) -> dict[str, str]:
    """Each id's value in a column of the references, or else of the predictions."""
    name = column_name(column)
    for studies in (references, system.reports.values() if system else ()):
        cells = {study.id: _columns(study).get(name, "") for study in studies}
        if any(cells.values()):
            # "CT" and "ct" are one group, named as it was first spelled.
            spelled: dict[str, str] = {"": "(blank)"}
            groups = {study_id: spelled.setdefault(cell.casefold(), cell) for study_id, cell in cells.items()}
            if len(set(groups.values())) > MAX_GROUPS:
                raise InputError(f"The column {name} has more than {MAX_GROUPS} values, too many to break down by.")
            return groups
    known = sorted({name for study in references for name, cell in _columns(study).items() if cell})
    raise InputError(
        f"No study has a value for {name}. The columns to break down by are: {', '.join(known) or 'none'}."
    )


def _columns(study: Study) -> dict[str, str]:
    return study.columns | {"patient_id": study.patient_id, "indication": study.indication}


def _has(section: str, studies: Sequence[Study]) -> bool:
    return any(getattr(study, section) for study in studies)


def _breakdown(section: ReferenceSection, scored: Scored, group_of: dict[str, str]) -> Json:
    groups = [group_of[study.id] for study in section.studies]
    return {value: section.result(scored, [group == value for group in groups]) for value in sorted(set(groups))}


def _baselines(section: ReferenceSection, train: Sequence[Study], scorers: Sequence[Scorer], notes: list[str]) -> Json:
    results = {}
    for name, make in BASELINES[section.name].items():
        try:
            baseline = make(train, section.studies)
        except InputError as error:  # An unreadable film should not cost the user every other score.
            notes.append(f"The {name} baseline of the {section.name} is left out. {describe(error)}")
            continue
        if baseline:
            results[name] = {"method": baseline.method} | section.summary(section.score(baseline.texts, None, scorers))
        else:
            notes.append(f"The {name} baseline of the {section.name} is left out: the studies lack its input.")
    return results
