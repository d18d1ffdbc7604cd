"""Films and triples to the report generator's inputs, and its output to typed text."""

import re
from collections.abc import Iterable, Sequence

from PIL import Image
from torch import Tensor
from transformers import BatchFeature

from cxr_report.clinical.schema import Triple
from cxr_report.modeling.common.films import Framing
from cxr_report.modeling.common.fusion_processing import FusionProcessor
from cxr_report.modeling.common.triple_tokens import Spelling, spell
from cxr_report.modeling.common.vocabulary import MASK

_WORD = re.compile(r"\d+\.\d+|\w+(?:['-]\w+)*|[^\w\s]")
_ACRONYM = re.compile(r"[A-Z][A-Z0-9]{1,3}")


def report_words(text: str) -> list[str]:
    """Words and punctuation in lower case, except acronyms such as COPD."""
    shouted = text.isupper()
    return [word if not shouted and _ACRONYM.fullmatch(word) else word.lower() for word in _WORD.findall(text)]


def typed(words: Sequence[str]) -> str:
    """Words joined in sentence case with normal spacing."""
    text = re.sub(r" (?=[.,;:?)/%])|(?<=[(/]) ", "", " ".join(words))
    return re.sub(r"(?:^|(?<=[.?] ))[a-z]", lambda letter: letter[0].upper(), re.sub(r"\.{2,}", ".", text))


class ReportGeneratorProcessor(FusionProcessor):
    """With `marks_partial`, a leading [MASK] tells the model that some triples were withheld.

    It then learns both to fill gaps from the image, as in the paper, and to say no more than complete triples do.
    `style_words` are an adapter's additions to the linking words of a strict draft.
    """

    part = "report"

    def __init__(
        self,
        tokens: Sequence[str] = (),
        spelling: Spelling = "compact",
        image_size: int = 224,
        framing: Framing = "squeeze",
        marks_partial: bool = False,
        style_words: Sequence[str] = (),
    ) -> None:
        super().__init__(tokens, spelling, image_size, framing)
        self.marks_partial = marks_partial
        self.style_words = list(style_words)

    def __call__(
        self, triples: Sequence[Iterable[Triple]], films: Sequence[Image.Image] | None = None, partial: bool = False
    ) -> BatchFeature:
        return self.batch((self.source(facts, partial) for facts in triples), films)

    def source(self, triples: Iterable[Triple], partial: bool) -> list[str]:
        return [MASK] * (partial and self.marks_partial) + spell(triples, self.spelling)

    def batch_decode(self, sequences: Tensor) -> list[str]:
        return [typed(self.vocabulary.decode(sequence)) for sequence in sequences]
