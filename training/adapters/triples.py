"""Adapt the classifier, or the paper's triple extractor, on a site's films."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from cxr_report.clinical.labels import positive_labels_from, significant_labels
from cxr_report.clinical.lexicon import NO_FINDING
from cxr_report.datasets_scripts.labels.known import known_labels
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.intervals import Statistic
from cxr_report.evaluation.metrics.clinical import LabelCounts, triple_statistic
from cxr_report.evaluation.metrics.probabilities import auroc_statistic
from cxr_report.modeling.classifier.calibration import Calibration, Reading, Scores
from cxr_report.pipelines.adapters.info import Stage
from cxr_report.pipelines.adapters.merging import Part
from cxr_report.training.adapters.base import Base
from cxr_report.training.adapters.method import Method, Performance
from cxr_report.training.adapters.studies import annotated
from cxr_report.training.augment.films import FilmAugmentation
from cxr_report.training.classifier.calibrate import MIN_CASES, fit_calibration
from cxr_report.training.loop import in_batches
from cxr_report.training.run import with_views
from cxr_report.training.stage import Context
from cxr_report.training.stages import classifier, triples
from cxr_report.training.stages.classifier import ClassifierTask, scored
from cxr_report.training.stages.fusion import with_frontal
from cxr_report.training.stages.triples import TriplesTask
from cxr_report.training.task import Optimisation

BRIER = "Brier score"


class FilmMethod(Method):
    needs = "a report and a frontal film"

    def usable(self, studies: Sequence[Study]) -> list[Study]:
        return with_frontal(with_views(annotated(study for study in studies if study.findings or study.impression)))

    def reference(self, study: Study) -> str:
        return _listed(label for label, present in known_labels(study).items() if present)


class ClassifierMethod(FilmMethod):
    stage = Stage.CLASSIFIER
    rank = 8
    optimisation = Optimisation(epochs=5, batch_size=16, learning_rate=2e-3, max_gradient_norm=5, patience=2)
    validation_share, test_share = 0.3, 0.2  # A label needs several held-out cases to be assessed.
    needs = "a frontal film, and a report or labels"

    def __init__(self, base: Base) -> None:
        super().__init__(base)
        self.base_calibration = Calibration.from_dict(self.part.model.config.calibration)
        self.compared: list[str] = []

    def usable(self, studies: Sequence[Study]) -> list[Study]:
        return with_frontal(with_views(list(filter(known_labels, studies))))

    def task(self, part: Part, context: Context) -> ClassifierTask:
        augmentation = FilmAugmentation(rotation=4, zoom=(0.96, 1.06), shift=0.02, gamma=1.2)
        return ClassifierTask(part.model, classifier.StageSettings(augmentation=augmentation), context)

    def after_training(self, part: Part, context: Context) -> dict[str, Any]:
        predictions = scored(part.model, context.validation)
        calibration = self.calibrate(part.model.config.labels, context.validation, predictions)
        if not calibration.assessed:
            self.notes.append("With no label assessed, it can back no strict draft.")
        return {"calibration": calibration.to_dict()}

    def calibrate(
        self,
        labels: Sequence[str],
        held_out: Sequence[Study],
        predictions: Sequence[Scores],
        sensitivity: float | None = None,
    ) -> Calibration:
        base = self.base_calibration.assessed
        calibration = fit_calibration(labels, held_out, predictions, self.base_calibration, sensitivity)
        self.notes.append(f"It assesses: {', '.join(sorted(calibration.assessed)) or 'nothing'}.")
        truth = label_table(list(map(known_labels, held_out)), names := sorted(calibration.assessed))
        if rare := [label for label, cases in zip(names, np.nansum(truth, axis=0), strict=True) if cases < MIN_CASES]:
            self.notes.append(f"These have too few cases to be tested here, and follow the others: {', '.join(rare)}.")
        if never := [label for label in names if label in calibration.undeniable]:
            self.notes.append(
                f"Nothing shows that these can be ruled out, so they are never denied: {', '.join(never)}."
            )
        if lost := sorted(base.keys() - calibration.assessed.keys()):
            self.notes.append(f"The base assesses these too, but they are not detected here: {', '.join(lost)}.")
        self.compared = sorted(base.keys() & calibration.assessed.keys())
        return calibration

    def perform(self, part: Part, studies: Sequence[Study], context: Context) -> Performance:
        config, predictions = part.model.config, scored(part.model, studies)
        readings = [Calibration.from_dict(config.calibration).read(config.labels, scores) for scores in predictions]
        return self.scored(config.labels, studies, readings, np.stack([scores.labels for scores in predictions]))

    def scored(
        self,
        labels: Sequence[str],
        studies: Sequence[Study],
        readings: Sequence[Reading],
        logits: np.ndarray | None = None,
    ) -> Performance:
        """Over the significant labels with cases enough. One counts for the studies that it is known of.

        `logits` (studies, labels) add the AUROC, which a calibration alone cannot change.
        """
        chosen, known = sorted(significant_labels() & {*labels}), list(map(known_labels, studies))
        chosen = [label for label in chosen if sum(row.get(label, False) for row in known) >= MIN_CASES] or chosen
        scores = {}
        if logits is not None:
            scores["AUROC"] = auroc_statistic(logits[:, list(map(labels.index, chosen))], label_table(known, chosen))
        if self.compared:  # The labels that both models give a probability.
            probabilities = label_table([reading.observations for reading in readings], self.compared)
            scores[BRIER] = Statistic.mean((probabilities - label_table(known, self.compared)) ** 2)
        stated = [reading.stated & given.keys() for reading, given in zip(readings, known, strict=True)]
        scores["finding F1"] = LabelCounts(stated, [set(filter(row.get, row)) for row in known], chosen).macro("f1")
        return Performance(scores, [_listed(reading.stated) for reading in readings], frozenset({BRIER}))


class DecoderMethod(FilmMethod):
    """For the paper's suite, which has no classifier. The backbone stays as it is, so its features are cached."""

    stage = Stage.TRIPLES
    optimisation = Optimisation(epochs=10, batch_size=16, learning_rate=1e-3, max_gradient_norm=1, patience=3)

    def task(self, part: Part, context: Context) -> TriplesTask:
        return TriplesTask(part.model, triples.StageSettings(freeze_backbone=True), context)

    def perform(self, part: Part, studies: Sequence[Study], context: Context) -> Performance:
        decoded = in_batches(self.task(part, replace(context, train=studies, validation=())).predict, studies)
        score = triple_statistic(decoded, [study.triples for study in studies])
        return Performance({"triple F1": score}, [_listed(positive_labels_from(found)) for found in decoded])


def label_table(known: Sequence[Mapping[str, float]], labels: Sequence[str]) -> np.ndarray:
    """(studies, labels), not a number where unknown."""
    return np.array([[row.get(label, np.nan) for label in labels] for row in known], dtype=float)


def _listed(labels: Iterable[str]) -> str:
    return ", ".join(sorted(labels)) or NO_FINDING
