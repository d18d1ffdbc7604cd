"""What the processors of both Transformers share."""

from collections.abc import Iterable, Sequence

from PIL import Image
from transformers import BatchFeature

from cxr_report.modeling.common.base import JsonProcessor
from cxr_report.modeling.common.films import Framing, film_tensor
from cxr_report.modeling.common.triple_tokens import Spelling
from cxr_report.modeling.common.vocabulary import SEP, Vocabulary


class FusionProcessor(JsonProcessor):
    def __init__(
        self,
        tokens: Sequence[str] = (),
        spelling: Spelling = "compact",
        image_size: int = 224,
        framing: Framing = "squeeze",
    ) -> None:
        super().__init__()
        self.tokens: list[str] = []
        self.spelling = spelling
        self.image_size = image_size
        self.framing = framing
        self.add_tokens(tokens)

    def add_tokens(self, tokens: Iterable[str]) -> None:
        """Known tokens keep their ids."""
        self.vocabulary = Vocabulary([*self.tokens, *tokens])
        self.tokens = self.vocabulary.tokens

    def batch(self, sequences: Iterable[Sequence[str]], films: Sequence[Image.Image] | None) -> BatchFeature:
        inputs = self.vocabulary.inputs([[SEP, *sequence] for sequence in sequences])
        if films is not None:
            inputs["pixel_values"] = film_tensor(films, self.image_size, self.framing)
        return BatchFeature(inputs)
