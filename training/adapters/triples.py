"""Adapt or recalibrate the triple extractor on a site's films."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import nn

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.labels import EIGHT_FINDINGS, labels_from, positive_labels
from cxr_report.clinical.schema import Triple
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.intervals import Statistic
from cxr_report.evaluation.metrics.clinical import LabelCounts, triple_statistic
from cxr_report.evaluation.metrics.probabilities import auroc_statistic
from cxr_report.modeling.classifier.calibration import Calibration
from cxr_report.pipelines.adapters.info import Stage
from cxr_report.pipelines.adapters.merging import Part
from cxr_report.training.adapters.base import Base
from cxr_report.training.adapters.method import Method, Performance, in_batches, layers_under, transformer_targets
from cxr_report.training.adapters.studies import annotated
from cxr_report.training.augment.films import FilmAugmentation
from cxr_report.training.classifier.calibrate import MIN_CASES, fit_calibration
from cxr_report.training.classifier.targets import finding_targets, reference_triples
from cxr_report.training.run import with_views
from cxr_report.training.stage import Context
from cxr_report.training.stages.classifier import ClassifierTask, StageSettings
from cxr_report.training.stages.fusion import image_inputs, with_frontal
from cxr_report.training.stages.triples import TriplesTask
from cxr_report.training.task import Optimisation

BRIER = "Brier score"
_SETTINGS = StageSettings(augmentation=FilmAugmentation(rotation=4, zoom=(0.96, 1.06), shift=0.02, gamma=1.2))


class FilmMethod(Method):
    stage = Stage.TRIPLES
    needs = "a report and a frontal film"

    def usable(self, studies: Sequence[Study]) -> list[Study]:
        return with_frontal(with_views(annotated(study for study in studies if study.findings or study.impression)))

    def reference(self, study: Study) -> str:
        return _listed(reference_triples(study))


class FrozenNormsTask(ClassifierTask):
    def train_mode(self) -> None:
        """BatchNorm's statistics would drift, and an adapter does not save them."""
        self.model.train().backbone.eval()


class ClassifierMethod(FilmMethod):
    """The classifier decides a strict draft's findings, so it is adapted, and the decoder stays the base's."""

    rank = 8
    optimisation = Optimisation(epochs=5, batch_size=16, learning_rate=2e-3, max_gradient_norm=5, patience=2)
    validation_share, test_share = 0.3, 0.2  # A label needs several held-out cases to be assessed.
    trains_embeddings = False

    def __init__(self, base: Base) -> None:
        super().__init__(base)
        if self.part.model.classifier is None:
            raise InputError(f"The triple extractor of {base.source} has no classifier, so it has no calibration.")
        self.base_labels = set(self.part.model.classifier.config.calibration or ())
        self.compared: list[str] = []

    def targets(self, model: nn.Module) -> dict[str, list[str]]:
        backbone = layers_under(model, "classifier.backbone.", kind=nn.Conv2d | nn.Linear)
        return {"target_modules": [*backbone, "classifier.frontal_head", "classifier.lateral_head"]}

    def task(self, part: Part, context: Context) -> ClassifierTask:
        model = part.model.classifier.to(memory_format=torch.channels_last)
        return FrozenNormsTask(model, part.processor.classifier, context.train, context.validation, _SETTINGS)

    def after_training(self, part: Part, context: Context) -> dict[str, Any]:
        calibration = self.calibrate(part, context.validation, context)
        if not calibration.assessed:
            self.notes.append("With no label assessed, it can back no strict draft.")
        return {"calibration": calibration.to_dict()}

    def calibrate(self, part: Part, held_out: Sequence[Study], context: Context) -> Calibration:
        labels = part.model.classifier.config.labels
        calibration = fit_calibration(labels, held_out, in_batches(self.task(part, context).predict, held_out))
        self.notes.append(f"It assesses: {', '.join(sorted(calibration.assessed)) or 'nothing'}.")
        if lost := sorted(self.base_labels - calibration.assessed.keys()):
            self.notes.append(
                f"The base assesses these too, but {len(held_out)} held-out studies did not show that they are "
                f"detected here, which takes {MIN_CASES} cases or more of each: {', '.join(lost)}."
            )
        self.compared = sorted(self.base_labels & calibration.assessed.keys())
        return calibration

    def perform(self, part: Part, studies: Sequence[Study], context: Context) -> Performance:
        config = part.model.classifier.config
        predictions = in_batches(self.task(part, context).predict, studies)
        readings = [Calibration.from_dict(config.calibration).read(config.labels, *study) for study in predictions]
        eight = [label for label in config.labels if label in EIGHT_FINDINGS]
        logits = np.stack([logits for logits, *_ in predictions])[:, [config.labels.index(label) for label in eight]]
        stated = [_positive(reading.triples) for reading in readings]
        scores = {
            "AUROC": auroc_statistic(logits, finding_targets(studies, eight).labels.numpy()),
            "finding F1": LabelCounts(stated, [_positive(reference_triples(s)) for s in studies], eight).macro("f1"),
        }
        if self.compared:  # The labels that both models give a probability.
            probabilities = np.array([[reading.observations[label] for label in self.compared] for reading in readings])
            errors = probabilities - finding_targets(studies, self.compared).labels.numpy()
            scores[BRIER] = Statistic.mean((errors**2).mean(axis=1))
        return Performance(scores, [_listed(reading.triples) for reading in readings], frozenset({BRIER}))


class Recalibration(ClassifierMethod):
    """Nothing is trained, so every study outside the test split can set the calibration."""

    rank = 0

    def after_training(self, part: Part, context: Context) -> dict[str, Any]:
        calibration = self.calibrate(part, [*context.train, *context.validation], context)
        if not calibration.assessed:
            raise InputError(
                f"These studies do not show that any label is detected. Each needs {MIN_CASES} positive and "
                f"{MIN_CASES} negative ones or more. Add studies, or adapt without --calibrate-only."
            )
        return {"calibration": calibration.to_dict()}

    def perform(self, part: Part, studies: Sequence[Study], context: Context) -> Performance:
        """A calibration cannot change the AUROC."""
        performance = super().perform(part, studies, context)
        scores = {name: performance.scores[name] for name in (BRIER, "finding F1") if name in performance.scores}
        return replace(performance, scores=scores)


class DecoderMethod(FilmMethod):
    """For the paper's extractor, which has no classifier. Its backbone stays as the report generator knows it."""

    optimisation = Optimisation(epochs=10, batch_size=16, learning_rate=1e-3, max_gradient_norm=1, patience=3)

    def targets(self, model: nn.Module) -> dict[str, list[str]]:
        return transformer_targets(model)

    def task(self, part: Part, context: Context) -> TriplesTask:
        backbone = part.model.backbone.requires_grad_(False)
        return TriplesTask(*part, image_inputs(*part, backbone, FilmAugmentation(), context), context)

    def perform(self, part: Part, studies: Sequence[Study], context: Context) -> Performance:
        decoded = in_batches(self.task(part, replace(context, train=studies, validation=())).predict, studies)
        score = triple_statistic(decoded, [study.triples for study in studies])
        return Performance({"triple F1": score}, list(map(_listed, decoded)))


def _positive(triples: Iterable[Triple]) -> set[str]:
    return positive_labels(labels_from(triples))


def _listed(triples: Iterable[Triple]) -> str:
    return ", ".join(sorted(_positive(triples))) or "no finding"
