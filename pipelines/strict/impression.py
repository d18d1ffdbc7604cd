"""Writes impressions for batches of findings. Both pipelines use it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

from cxr_report.clinical.annotator import Sentence
from cxr_report.clinical.errors import InputError
from cxr_report.modeling.impression.modeling import ImpressionGenerator
from cxr_report.modeling.impression.processing import ImpressionProcessor
from cxr_report.modeling.impression.words import ITEM, Span, Word, typeset
from cxr_report.pipelines.strict.impression_repair import Repair


@dataclass(frozen=True)
class Impression:
    """Attributes:
    copied: The character spans in `text` of the words that were taken from the findings.
    repaired: Whether strict mode changed what the decoder wrote.
    """

    text: str
    copied: tuple[Span, ...] = ()
    repaired: bool = False

    def to_dict(self) -> dict[str, Any]:
        return {"impression": self.text, "copied": [list(span) for span in self.copied], "repaired": self.repaired}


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
        allowed: Callable[[int, Sentence], bool] | None = None,
        required: Sequence[Collection[str]] | None = None,
        numbered: bool = True,
    ) -> list[Impression]:
        """One impression for each findings text.

        Args:
            strict: False gives the plain decoder, takes any findings, and ignores `allowed` and `required`.
            check_domain: False takes any findings, even empty ones.
            allowed: May veto a sentence of the impression at an index.
            required: For each impression, findings or labels to state. Only those in its findings can be.
            numbered: False leaves out the list numbers that the model writes in some radiologists' style.

        Raises:
            InputError: Some findings are empty, too long, or outside the model's domain.
        """
        sources = [self.processor.read(text, "the findings") for text in findings]
        for words in sources if check_domain else ():
            self._check(words, strict)
        impressions = []
        for index, decoded in enumerate(self._decode(findings, backgrounds, sources) if sources else ()):
            sentences = decoded
            if strict:
                veto = partial(allowed or (lambda *_: True), index)
                wanted = required[index] if required else ()
                sentences = Repair(findings[index], self.processor, self.domain, veto, wanted)(decoded)
            text, copied = typeset([word for word in words if numbered or word.text != ITEM] for words in sentences)
            impressions.append(Impression(text, tuple(copied), typeset(sentences)[0] != typeset(decoded)[0]))
        return impressions

    def _check(self, words: Sequence[str], strict: bool) -> None:
        if not any(map(str.isalpha, "".join(words))):
            raise InputError("The findings are empty.")
        if strict and self.domain and (objection := self.domain.objection(" ".join(words))):
            topics = f" ({', '.join(self.domain.topics)})" if self.domain.topics else ""
            raise InputError(
                f"These findings are unlike those that the impression model was trained on{topics}: {objection}. "
                "Use an adapter for such reports, made with `cxr-report adapt impression`."
            )

    @torch.no_grad()
    def _decode(
        self, findings: Sequence[str], backgrounds: Sequence[str], sources: Sequence[Sequence[str]]
    ) -> list[list[list[Word]]]:
        inputs = self.processor(findings, backgrounds, self.model.device)
        report = self.model.get_encoder()(**inputs)
        # Beam search widens the encoder's output in place, so it gets a copy.
        sequences = self.model.generate(input_ids=inputs["input_ids"], encoder_outputs=type(report)(**report))
        copied = self.model.copied(sequences, report)
        return list(map(self.processor.sentences, sequences.tolist(), sources, copied.tolist()))
