"""Films and triples to the report generator's inputs, and its output to typed text."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from transformers import BatchFeature

from cxr_report.clinical.errors import InputError
from cxr_report.modeling.common.image_processing import FilmImageProcessor
from cxr_report.modeling.common.processing import FusionProcessor, check_counts, texts
from cxr_report.modeling.tokenization.special_tokens import MASK
from cxr_report.modeling.tokenization.triple_tokens import TripleTokenizer, parse, triples_by_study, triples_text

_WORD = re.compile(r"\d+\.\d+|\w+(?:['-]\w+)*|[^\w\s]")
_ACRONYM = re.compile(r"[A-Z][A-Z0-9]{1,3}")


def report_words(text: str) -> list[str]:
    """Words and punctuation in lower case, except acronyms such as COPD."""
    shouted = text.isupper()
    return [word if not shouted and _ACRONYM.fullmatch(word) else word.lower() for word in _WORD.findall(text)]


class ReportGeneratorTokenizer(TripleTokenizer):
    """`text` is the triples, and `text_target` the findings. Prose is read as words wherever it is given."""

    part = "report"

    def source_words(self, text: str) -> list[str]:
        try:
            return self.triple_words(text)
        except InputError:
            return report_words(text)

    def target_words(self, text: str) -> list[str]:
        return report_words(text)

    def source_text(self, words: Sequence[str]) -> str:
        return triples_text(parse([word for word in words if word != MASK], self.spelling)) or self.target_text(words)


class ReportGeneratorProcessor(FusionProcessor):
    """With `marks_partial`, a leading [MASK] tells the model that some triples were withheld.

    It then learns both to fill gaps from the image, as in the paper, and to say no more than complete triples do.
    `style` is the house style that an adapter brought: its changes to the default `Style`.
    """

    part = ReportGeneratorTokenizer.part
    tokenizer_type = ReportGeneratorTokenizer
    tokenizer: ReportGeneratorTokenizer

    def __init__(
        self,
        tokenizer: ReportGeneratorTokenizer | None = None,
        image_processor: FilmImageProcessor | None = None,
        marks_partial: bool = False,
        style: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(tokenizer, image_processor)
        self.marks_partial, self.style = marks_partial, style

    def __call__(
        self,
        text: Any = None,
        images: Any = None,
        *,
        text_target: str | Sequence[str] | None = None,
        partial: bool = False,
        films: Any = None,
        **options: Any,
    ) -> BatchFeature:
        """Args:
        text: The triples, as text or as `Triple`s.
        images: Each study's frontal film. `films` is the same.
        text_target: The findings.
        """
        images = films if images is None else images
        inputs = {} if images is None else self.image_processor(images)
        frontals = inputs.get("pixel_values")
        triples = [()] * len(inputs.get("pixel_values", ())) if text is None else triples_by_study(text)
        check_counts(text=triples, images=frontals)
        targets = None if text_target is None else list(map(report_words, texts(text_target, "the findings")))
        return self.encode([self.source(facts, partial) for facts in triples], targets, inputs, **options)

    def source(self, triples: str | Iterable[Sequence[str]], partial: bool) -> list[str]:
        return [MASK] * (partial and self.marks_partial) + self.tokenizer.triple_words(triples)
