"""Adapt the impression generator, LSTMs included."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from typing import Any

import numpy as np
from sklearn.linear_model import Ridge

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.phrasing.sentences import tidied
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.intervals import Statistic, paired_test
from cxr_report.evaluation.metrics.overlap import TextScores, impression_rouge_l, word_tokens
from cxr_report.modeling.impression.domain import Domain, is_about_the_chest
from cxr_report.modeling.impression.processing import ImpressionProcessor
from cxr_report.modeling.impression.vocabulary import Vocabulary
from cxr_report.pipelines.adapters.info import Stage
from cxr_report.pipelines.adapters.merging import Part
from cxr_report.pipelines.selector import Selector, features
from cxr_report.pipelines.writers import ImpressionWriter, Sections
from cxr_report.training.adapters.method import Method, Performance
from cxr_report.training.adapters.style import impression_style
from cxr_report.training.augment.reports import Augmentation
from cxr_report.training.loop import in_batches
from cxr_report.training.stage import Context
from cxr_report.training.stages.impression import MIN_PATIENTS, ImpressionTask, paired_reports
from cxr_report.training.task import Optimisation

LONG_IMPRESSION, BEAMS = 15, 3
"""Beam search helps where impressions run to this many words, and harms short stock ones."""
SHRINKAGE = 2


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
        beams, style = BEAMS if _are_long(context.train) else None, impression_style(context.train)
        return {"words": words, "domain": domain.to_dict(), "beams": beams, "style": style}

    def after_training(self, part: Part, context: Context) -> dict[str, Any]:
        """Long impressions of other anatomy are quoted from the findings, unless the decoder is shown to do better."""
        train, validation = context.train, context.validation
        if not _are_long(train) or 2 * sum(is_about_the_chest(study.findings) for study in train) > len(train):
            return {}
        decoded = self._rouge_l(_written(part, validation, strict=False), validation)
        part.processor.selector = fit_selector(train, part.processor)._asdict()
        if paired_test(decoded, self._rouge_l(_written(part, validation, strict=False), validation)).low > 0:
            return {}
        self.notes.append("It quotes sentences of the findings, since its decoder was not shown to write better.")
        return {"selector": fit_selector([*train, *validation], part.processor)._asdict()}

    def task(self, part: Part, context: Context) -> ImpressionTask:
        return ImpressionTask(*part, context.train, context.validation, self.augmentation, clinical_weight=0)

    def perform(self, part: Part, studies: Sequence[Study], context: Context) -> Performance:
        """The domain is not checked, or a base that refuses these findings would be beaten by any adapter."""
        written = {
            "ROUGE-L": _written(part, studies, True),
            "ROUGE-L of plain decoding": _written(part, studies, False),
        }
        if drafts := self.drafted(part, studies, "impression"):
            written = {"ROUGE-L from films": drafts} | written
        scores = {name: self._rouge_l(texts, studies) for name, texts in written.items()}
        return Performance(scores, drafts or written["ROUGE-L"])

    def reference(self, study: Study) -> str:
        return study.impression

    def _rouge_l(self, texts: Sequence[str], studies: Sequence[Study]) -> Statistic:
        return TextScores(texts, list(map(self.reference, studies)), "impression").rouge_l


def fit_selector(studies: Sequence[Study], processor: ImpressionProcessor) -> Selector:
    """Ridge regression on each sentence's worth beside the others of its report.

    Its worth is the share of its words that the impression repeats, and a half more if the best quotation has it.
    """
    rows, targets = [], []
    for study in studies:
        sentences, concluded = annotate(study.findings).sentences, set(word_tokens(study.impression))
        worth = np.array([np.mean([word in concluded for word in word_tokens(s.text)] or [False]) for s in sentences])
        worth[_best_quotation([tidied(each.text) for each in sentences], study.impression)] += 0.5
        rows.append(features(sentences, processor))
        targets.append(worth - worth.mean())
    weights = Ridge(SHRINKAGE).fit(np.concatenate(rows), np.concatenate(targets)).coef_
    return Selector(
        weights.round(5).tolist(), median(len(s.impression.split()) / len(s.findings.split()) for s in studies)
    )


def _best_quotation(sentences: Sequence[str], impression: str) -> list[int]:
    """The positions of the sentences that together come nearest to the impression, added while ROUGE-L rises."""

    def score(positions: list[int]) -> float:
        return impression_rouge_l(" ".join(sentences[at] for at in positions), impression)

    chosen: list[int] = []
    while score(more := max((sorted({*chosen, at}) for at in range(len(sentences))), key=score)) > score(chosen):
        chosen = more
    return chosen


def _are_long(studies: Sequence[Study]) -> bool:
    return median(len(study.impression.split()) for study in studies) >= LONG_IMPRESSION


def _written(part: Part, studies: Sequence[Study], strict: bool) -> list[str]:
    writer = ImpressionWriter(*part)

    def batch(some: Sequence[Study]) -> list[Any]:
        return writer.write([Sections(study.findings, study.indication) for study in some], strict)

    return [impression.text for impression in in_batches(batch, studies)]
