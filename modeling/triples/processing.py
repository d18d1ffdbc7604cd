"""Films and indications to the triple extractor's inputs, and its output to triples."""

from collections.abc import Iterable, Sequence
from typing import Any

from torch import Tensor
from transformers import BatchFeature

from cxr_report.clinical.schema import Relation, Status, Triple
from cxr_report.modeling.classifier.processing import indication_words
from cxr_report.modeling.common.image_processing import FilmImageProcessor
from cxr_report.modeling.common.processing import FusionProcessor, check_counts, texts
from cxr_report.modeling.tokenization.special_tokens import SEP
from cxr_report.modeling.tokenization.triple_tokens import TripleTokenizer, parse, spell, triples_by_study, triples_text

MAX_INDICATION_WORDS = 64


class TripleExtractorTokenizer(TripleTokenizer):
    """`text` is the indication, and `text_target` the triples."""

    part = "triples"

    def source_words(self, text: str) -> list[str]:
        return indication_words(text)[:MAX_INDICATION_WORDS]

    def target_words(self, text: str) -> list[str]:
        return self.triple_words(text)

    def source_text(self, words: Sequence[str]) -> str:
        return super().target_text(words)

    def target_text(self, words: Sequence[str]) -> str:
        return triples_text(parse(words, self.spelling))


class TripleExtractorProcessor(FusionProcessor):
    """With `marks_steering`, a [SEP] follows the indication even where the classifier saw nothing.

    The model can then tell that from having no classifier, when it must read the film itself.
    """

    part = TripleExtractorTokenizer.part
    tokenizer_type = TripleExtractorTokenizer
    tokenizer: TripleExtractorTokenizer

    def __init__(
        self,
        tokenizer: TripleExtractorTokenizer | None = None,
        image_processor: FilmImageProcessor | None = None,
        use_indication: bool = True,
        marks_steering: bool = False,
    ) -> None:
        super().__init__(tokenizer, image_processor)
        self.use_indication, self.marks_steering = use_indication, marks_steering

    def __call__(
        self,
        text: str | Sequence[str] | None = None,
        images: Any = None,
        *,
        text_target: Any = None,
        steering: Sequence[Iterable[str] | None] | None = None,
        films: Any = None,
        **options: Any,
    ) -> BatchFeature:
        """Args:
        text: The indication.
        images: Each study's frontal film. `films` is the same.
        text_target: The triples, as text or as `Triple`s.
        steering: For each study, the findings that a classifier states.
        """
        indications = texts(text, "the indication")
        images = films if images is None else images
        inputs = {} if images is None else self.image_processor(images)
        frontals = inputs.get("pixel_values")
        if text is None and frontals is not None:
            indications *= len(frontals)
        check_counts(text=indications, images=frontals, steering=steering)
        sources = list(map(self.source, indications, steering or [None] * len(indications)))
        targets = None if text_target is None else list(map(self.tokenizer.triple_words, triples_by_study(text_target)))
        return self.encode(sources, targets, inputs, **options)

    def source(self, indication: str, findings: Iterable[str] | None) -> list[str]:
        words = self.tokenizer.source_words(indication) if self.use_indication else []
        names = [findings] if isinstance(findings, str) else findings or ()
        seen = spell((Triple(name, Relation.STATUS, Status.PRESENT) for name in names), self.spelling)
        return [*words, SEP, *seen] if seen or (self.marks_steering and findings is not None) else words

    def decode_triples(self, sequences: Tensor) -> list[list[Triple]]:
        """As `batch_decode`, but not as text."""
        rows = map(self.tokenizer.convert_ids_to_tokens, sequences.tolist())
        return [parse([word for word in row if word not in self.tokenizer.frame], self.spelling) for row in rows]
