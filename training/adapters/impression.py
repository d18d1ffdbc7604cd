"""Adapt the impression generator, LSTMs included."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from typing import Any

from torch import nn

from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.metrics.overlap import TextScores
from cxr_report.modeling.impression.domain import Domain
from cxr_report.modeling.impression.vocabulary import Vocabulary
from cxr_report.pipelines.adapters.info import Stage
from cxr_report.pipelines.adapters.merging import Part
from cxr_report.pipelines.writers import ImpressionWriter, Sections
from cxr_report.training.adapters.method import Method, Performance, in_batches, layers_under
from cxr_report.training.adapters.style import impression_style
from cxr_report.training.augment.reports import Augmentation
from cxr_report.training.stage import Context
from cxr_report.training.stages.impression import MIN_PATIENTS, ImpressionTask, paired_reports
from cxr_report.training.task import Optimisation

LONG_IMPRESSION, BEAMS = 15, 3
"""Beam search helps where impressions run to this many words, and harms short stock ones."""


class ImpressionMethod(Method):
    stage = Stage.IMPRESSION
    needs = "findings and an impression"
    optimisation = Optimisation(epochs=12, batch_size=8, learning_rate=1e-2, max_gradient_norm=2, patience=6)
    augmentation = Augmentation(hidden_word_rate=0.05, no_background_rate=0.2)

    def usable(self, studies: Sequence[Study]) -> list[Study]:
        return [study for study in studies if paired_reports([study])]

    def before_training(self, context: Context) -> dict[str, Any]:
        """Only impressions add words, since a word of the findings can be copied."""
        processor = self.part.processor
        written = [(study.patient_id, processor.tokenizer.read_impression(study.impression)) for study in context.train]
        shared = Vocabulary.fit(written, MIN_PATIENTS).words
        domain = Domain.fit(paired_reports([*context.train, *context.validation]), MIN_PATIENTS)
        if known := processor.load_domain():  # A small table shares few words, and the base's are familiar still.
            domain = replace(domain, words=sorted({*domain.words, *known.words}))
        words = [word for word in shared if word.lower() not in processor.vocabulary.ids]
        long = median(len(study.impression.split()) for study in context.train) >= LONG_IMPRESSION
        style = impression_style(context.train)
        return {"words": words, "domain": domain.to_dict(), "beams": BEAMS if long else None, "style": style}

    def targets(self, model: nn.Module) -> dict[str, list[str]]:
        """PEFT has no LSTM layer, so the LSTMs' weight matrices are targeted as parameters."""
        lstms = layers_under(model, "", kind=nn.LSTM)
        return {
            "target_modules": layers_under(model, ""),
            "target_parameters": [f"{lstm}.weight_{source}_l0" for lstm in lstms for source in ("ih", "hh")],
        }

    def task(self, part: Part, context: Context) -> ImpressionTask:
        return ImpressionTask(*part, context.train, context.validation, self.augmentation, clinical_weight=0)

    def perform(self, part: Part, studies: Sequence[Study], context: Context) -> Performance:
        """The domain is not checked, or a base that refuses these findings would be beaten by any adapter."""
        writer = ImpressionWriter(*part)

        def write(strict: bool) -> list[str]:
            def batch(some: Sequence[Study]) -> list[Any]:
                return writer.write([Sections(study.findings, study.indication) for study in some], strict)

            return [impression.text for impression in in_batches(batch, studies)]

        written = {"ROUGE-L": write(strict=True), "ROUGE-L of plain decoding": write(strict=False)}
        if drafts := self.drafted(part, studies, "impression"):
            written = {"ROUGE-L from films": drafts} | written
        references = list(map(self.reference, studies))
        scores = {name: TextScores(texts, references, "impression").rouge_l for name, texts in written.items()}
        return Performance(scores, drafts or written["ROUGE-L"])

    def reference(self, study: Study) -> str:
        return study.impression
