"""Adapt the report generator to a site's way of writing findings, with films or without."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cxr_report.clinical.given import facts_from
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.labelling import triple_scores
from cxr_report.evaluation.metrics.overlap import TextScores
from cxr_report.pipelines.adapters.info import Stage
from cxr_report.pipelines.adapters.merging import Part
from cxr_report.pipelines.writers import FindingsWriter, findings_text
from cxr_report.training.adapters.method import MIN_FILMED_SHARE, Method, Performance
from cxr_report.training.adapters.studies import annotated
from cxr_report.training.adapters.style import findings_style
from cxr_report.training.loop import in_batches
from cxr_report.training.run import with_views
from cxr_report.training.stage import Context
from cxr_report.training.stages.fusion import with_frontal
from cxr_report.training.stages.impression import MIN_PATIENTS
from cxr_report.training.stages.report import ReportTask, StageSettings, shared_tokens
from cxr_report.training.task import Optimisation


class StyleTask(ReportTask):
    """Wording counts for as much as facts."""

    own_style = True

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

    def task(self, part: Part, context: Context) -> StyleTask:
        """A base that learnt strict writing from recombined pairs gets such pairs of the site's own sentences."""
        settings = StageSettings(freeze_backbone=True, recombined=3.0 * part.processor.marks_partial)
        task = StyleTask(part.model, settings, context, blind=self.ignores_image)
        if settings.recombined:  # The negatives that the classifier gives and the site never writes get its words too.
            task.recombiner.phrasing = FindingsWriter(*part).phrasing
        return task

    def perform(self, part: Part, studies: Sequence[Study], context: Context) -> Performance:
        """Drafts from films, where there are films. Otherwise it writes from the real reports' triples."""
        references = list(map(self.reference, studies))
        if drafts := self.drafted(part, studies, "findings"):
            return Performance({"BLEU-4 from films": TextScores(drafts, references).bleu_4}, drafts)
        writer, shown = FindingsWriter(*part), replace(context, train=studies, validation=())
        task = ReportTask(part.model, StageSettings(freeze_backbone=True), shown, blind=self.ignores_image)

        def both(some: Sequence[Study]) -> list[tuple[str, str]]:
            features, triples = task.features(some), [study.triples for study in some]
            forms = writer.write(list(map(facts_from, triples)), features), writer.write_unchecked(triples, features)
            return [(findings_text(checked), findings_text(plain)) for checked, plain in zip(*forms, strict=True)]

        strict, plain = map(list, zip(*in_batches(both, studies), strict=True))
        plainly = TextScores(plain, references)
        scores = {"BLEU-4": TextScores(strict, references).bleu_4, "BLEU-4 of plain decoding": plainly.bleu_4}
        return Performance(
            scores | {"triple F1 of plain decoding": triple_scores(plain, references)["triple_f1"]}, strict
        )

    def reference(self, study: Study) -> str:
        return study.findings
