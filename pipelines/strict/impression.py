"""Writes impressions for batches of findings. Both pipelines use it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

from cxr_report.clinical.annotator import Sentence
from cxr_report.clinical.errors import InputError
from cxr_report.modeling.impression.domain import is_about_the_chest
from cxr_report.modeling.impression.modeling import ImpressionGenerator
from cxr_report.modeling.impression.processing import ImpressionProcessor
from cxr_report.modeling.impression.words import ITEM, Span, WrittenWord, typeset
from cxr_report.pipelines.strict.impression_evidence import Evidence
from cxr_report.pipelines.strict.impression_repair import Repair

NOTHING_ACUTE = "No acute abnormality."
NOTHING_ACUTE_IN_CHEST = "No acute cardiopulmonary abnormality."


@dataclass(frozen=True)
class Impression:
    """Attributes:
    copied: The character spans in `text` of the words that were taken from the findings.
    repaired: Whether strict mode changed what the decoder wrote.
    not_understood: The sentences of the findings that the annotator could not read. Strict mode carries them over.
    """

    text: str
    copied: tuple[Span, ...] = ()
    repaired: bool = False
    not_understood: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "impression": self.text,
            "copied": [list(span) for span in self.copied],
            "repaired": self.repaired,
            "not_understood": list(self.not_understood),
        }


class ImpressionWriter:
    """Decodes, and in strict mode holds each impression to its findings. `domain` may be set to an adapter's."""

    def __init__(self, model: ImpressionGenerator, processor: ImpressionProcessor) -> None:
        self.model, self.processor = model, processor
        self.domain = processor.load_domain()

    def write(
        self,
        findings: Sequence[str],
        backgrounds: Sequence[str],
        *,
        strict: bool,
        check_domain: bool = True,
        examinations: Sequence[str] | None = None,
        allowed: Callable[[int, Sentence], bool] | None = None,
        reassure: Sequence[bool] | None = None,
        numbered: bool = True,
    ) -> list[Impression]:
        """One impression for each findings text.

        Args:
            strict: False gives the plain decoder, takes any findings, and ignores `allowed` and `reassure`.
            check_domain: False takes any findings, even empty ones.
            examinations: Each report's title or technique, which may show that it is outside the domain.
            allowed: May veto a sentence of the impression at an index, unless it is the findings' own.
            reassure: For each impression, False if nothing may reassure, whatever its findings say.
            numbered: False leaves out the list numbers that the model writes in some radiologists' style.

        Raises:
            InputError: Some findings are empty, too long, or outside the model's domain.
        """
        sources = [self.processor.read(text, "the findings") for text in findings]
        for index, words in enumerate(sources if check_domain else ()):
            self._check(findings[index], examinations[index] if examinations else "", words, strict)
        impressions = []
        for index, decoded in enumerate(self._decode(findings, backgrounds, sources) if sources else ()):
            veto = partial(allowed or (lambda *_: True), index)
            repair = self._repair(findings[index], sources[index], veto, reassure[index] if reassure else True)
            sentences = repair(decoded) if strict else decoded
            text, copied = typeset([word for word in words if numbered or word.text != ITEM] for words in sentences)
            repaired = typeset(sentences)[0] != typeset(decoded)[0]
            impressions.append(
                Impression(text, tuple(copied), repaired, tuple(repair.evidence.annotation.not_understood))
            )
        return impressions

    def _repair(
        self, findings: str, words: Sequence[str], allowed: Callable[[Sentence], bool], reassure: bool
    ) -> Repair:
        """Only a report on the chest may be summed up in the chest's words."""
        summary_words = self.domain.summary_words_for(findings) if self.domain else ()
        stock = NOTHING_ACUTE_IN_CHEST if is_about_the_chest(findings) else NOTHING_ACUTE
        return Repair(
            Evidence(findings, summary_words, reassure), stock, allowed, self.processor.vocabulary.spellings(words)
        )

    def _check(self, findings: str, examination: str, words: Sequence[str], strict: bool) -> None:
        if not any(map(str.isalpha, "".join(words))):
            raise InputError("The findings are empty.")
        if strict and self.domain and (objection := self.domain.objection(findings, examination)):
            topics = f" ({', '.join(self.domain.topics)})" if self.domain.topics else ""
            raise InputError(
                f"These findings are unlike those that the impression model was trained on{topics}: {objection}. "
                "Use an adapter for such reports, made with `cxr-report adapt impression`."
            )

    @torch.no_grad()
    def _decode(
        self, findings: Sequence[str], backgrounds: Sequence[str], sources: Sequence[Sequence[str]]
    ) -> list[list[list[WrittenWord]]]:
        inputs = self.processor(findings, backgrounds, self.model.device)
        report = self.model.get_encoder()(**inputs)
        # Beam search widens the encoder's output in place, so it gets a copy.
        sequences = self.model.generate(input_ids=inputs["input_ids"], encoder_outputs=type(report)(**report))
        copied = self.model.copied(sequences, report)
        return list(map(self.processor.sentences, sequences.tolist(), sources, copied.tolist()))
