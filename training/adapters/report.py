"""Adapt the report generator to a site's way of writing findings, with films or without."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

import torch
from accelerate.utils import send_to_device
from torch import Tensor, nn

from cxr_report.clinical.given import facts_from
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.labelling import triple_scores
from cxr_report.evaluation.metrics.overlap import TextScores
from cxr_report.modeling.report.processing import report_words
from cxr_report.pipelines.adapters.info import Stage
from cxr_report.pipelines.adapters.merging import Part
from cxr_report.pipelines.writers import FindingsWriter, findings_text
from cxr_report.training.adapters.method import MIN_FILMED_SHARE, Method, Performance, in_batches, transformer_targets
from cxr_report.training.adapters.studies import annotated
from cxr_report.training.adapters.style import findings_style
from cxr_report.training.augment.films import FilmAugmentation
from cxr_report.training.run import with_views
from cxr_report.training.stage import Context
from cxr_report.training.stages.fusion import ImageInputs, image_inputs, with_frontal
from cxr_report.training.stages.impression import MIN_PATIENTS
from cxr_report.training.stages.report import ReportPair, ReportTask, StageSettings, shared_tokens
from cxr_report.training.task import Optimisation


class StyleTask(ReportTask):
    """Every study counts, with a film or without, and wording counts for as much as facts."""

    own_style = True

    def real_pairs(self, studies: Sequence[Study]) -> list[ReportPair]:
        return [ReportPair(study, study.triples, report_words(study.findings), partial=True) for study in studies]

    def score(self, predictions: Sequence[str]) -> dict[str, float]:
        figures = super().score(predictions)
        return figures | {"score": (figures["BLEU-4"] + figures["triple F1"]) / 2}


class ReportMethod(Method):
    stage = Stage.REPORT
    needs = "findings that state a fact of the chest lexicon"
    optimisation = Optimisation(
        epochs=16, batch_size=16, learning_rate=2e-3, max_gradient_norm=1, validate_every=2, patience=3
    )
    ignores_image = False

    def usable(self, studies: Sequence[Study]) -> list[Study]:
        studies = [study for study in annotated(study for study in studies if study.findings) if study.triples]
        if not self.part.model.config.image_width:
            return list(studies)
        filmed = with_frontal(with_views(studies))
        self.ignores_image = len(filmed) < MIN_FILMED_SHARE * len(studies)
        if not self.ignores_image:
            return filmed
        self.notes.append(
            f"{len(filmed)} of {len(studies)} studies have a frontal film, so the adapter writes from the triples "
            "alone, and the base was scored without films too."
        )
        return list(studies)

    def before_training(self, context: Context) -> dict[str, Any]:
        processor = self.part.processor
        shared, known = shared_tokens(processor, context.train, MIN_PATIENTS), processor.tokenizer.get_vocab()
        words = [word for word in shared if word not in known]
        return {"words": words, "ignores_image": self.ignores_image, "style": findings_style(context.train)}

    def targets(self, model: nn.Module) -> dict[str, list[str]]:
        return transformer_targets(model)

    def task(self, part: Part, context: Context) -> StyleTask:
        """A base that learnt strict writing from recombined pairs gets such pairs of the site's own sentences."""
        settings = StageSettings(recombined=3.0 * part.processor.marks_partial)
        task = StyleTask(*part, self._images(context), context, settings)
        if settings.recombined:  # The negatives that the classifier gives and the site never writes get its words too.
            task.recombiner.phrasing = FindingsWriter(*part).phrasing
        return task

    def perform(self, part: Part, studies: Sequence[Study], context: Context) -> Performance:
        """Drafts from films, where there are films. Otherwise it writes from the real reports' triples."""
        references = list(map(self.reference, studies))
        if drafts := self.drafted(part, studies, "findings"):
            return Performance({"BLEU-4 from films": TextScores(drafts, references).bleu_4}, drafts)
        writer, images = FindingsWriter(*part), self._images(replace(context, train=studies, validation=()))

        def write(strict: bool) -> list[str]:
            def batch(some: Sequence[Study]) -> list[Any]:
                features = send_to_device(images(some, None), part.model.device).get("image_features")
                if strict:
                    return writer.write([facts_from(study.triples) for study in some], features)
                return writer.write_unchecked([study.triples for study in some], features)

            return list(map(findings_text, in_batches(batch, studies)))

        strict, plain = write(strict=True), write(strict=False)
        plainly = TextScores(plain, references)
        scores = {"BLEU-4": TextScores(strict, references).bleu_4, "BLEU-4 of plain decoding": plainly.bleu_4}
        return Performance(
            scores | {"triple F1 of plain decoding": triple_scores(plain, references)["triple_f1"]}, strict
        )

    def reference(self, study: Study) -> str:
        return study.findings

    def _images(self, context: Context) -> ImageInputs:
        model, processor = self.part
        width, grid = model.config.image_width, model.config.image_grid

        def blank(studies: Sequence[Study], random: Random | None) -> dict[str, Tensor]:
            return {"image_features": torch.zeros(len(studies), width, grid, grid)} if width else {}

        if self.ignores_image or not width:
            return blank
        return image_inputs(model, processor, model.backbone.requires_grad_(False), FilmAugmentation(), context)
