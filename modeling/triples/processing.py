"""Films and indications to the triple extractor's inputs, and its output to triples."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from PIL import Image
from torch import Tensor
from transformers import BatchFeature

from cxr_report.clinical.schema import Relation, Status, Triple
from cxr_report.modeling.classifier.processing import FindingClassifierProcessor, indication_words
from cxr_report.modeling.common.films import film_tensor
from cxr_report.modeling.common.image_processing import FilmImageProcessor, read_studies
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

    def steering_words(self, findings: Iterable[str]) -> list[str]:
        """What follows the indication."""
        seen = spell((Triple(finding, Relation.STATUS, Status.PRESENT) for finding in findings), self.spelling)
        return [SEP, *seen] if seen else []


class TripleExtractorProcessor(FusionProcessor):
    """`classifier_inputs` holds the arguments of the classifier's processor, where the extractor has a classifier."""

    part = TripleExtractorTokenizer.part
    tokenizer_type = TripleExtractorTokenizer
    tokenizer: TripleExtractorTokenizer

    def __init__(
        self,
        tokenizer: TripleExtractorTokenizer | None = None,
        image_processor: FilmImageProcessor | None = None,
        use_indication: bool = True,
        classifier_inputs: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(tokenizer, image_processor)
        self.use_indication = use_indication
        self.classifier_inputs = classifier_inputs
        self.classifier = FindingClassifierProcessor(**classifier_inputs) if classifier_inputs else None

    def __call__(
        self,
        text: str | Sequence[str] | None = None,
        images: Any = None,
        *,
        text_target: Any = None,
        steering: Sequence[Iterable[str]] | None = None,
        films: Any = None,
        **options: Any,
    ) -> BatchFeature:
        """Args:
        text: The indication.
        images: For each study its frontal film, or a list of its frontal and lateral films. `films` is the same.
        text_target: The triples, as text or as `Triple`s.
        steering: For each study, findings to steer by in place of those that the model's classifier sees.
        """
        indications = texts(text, "the indication")
        images = films if images is None else images
        studies = None if images is None else read_studies(images)
        if text is None and studies:
            indications *= len(studies)
        check_counts(text=indications, images=studies, steering=steering)
        inputs = self._film_inputs(studies, indications) if studies else {}
        if studies and steering is not None:
            inputs = {"pixel_values": inputs["pixel_values"], "steered": torch.ones(len(studies), dtype=torch.bool)}
        sources = list(map(self.source, indications, steering or [()] * len(indications)))
        targets = None if text_target is None else list(map(self.tokenizer.triple_words, triples_by_study(text_target)))
        return self.encode(sources, targets, inputs, **options)

    def source(self, indication: str, findings: Iterable[str]) -> list[str]:
        words = self.tokenizer.source_words(indication) if self.use_indication else []
        return words + self.tokenizer.steering_words([findings] if isinstance(findings, str) else findings)

    def decode_triples(self, sequences: Tensor) -> list[list[Triple]]:
        """As `batch_decode`, but not as text."""
        rows = map(self.tokenizer.convert_ids_to_tokens, sequences.tolist())
        return [parse([word for word in row if word not in self.tokenizer.frame], self.spelling) for row in rows]

    def _film_inputs(self, studies: Sequence[Sequence[Image.Image]], indications: Sequence[str]) -> dict[str, Tensor]:
        frontals = [films[0] for films in studies]
        if self.classifier is None:
            return {"pixel_values": film_tensor(frontals, self.image_size, self.framing)}
        laterals = [films[1] if films[1:] else None for films in studies]
        inputs = dict(self.classifier(frontals, laterals, indications))
        # A row for every study, and the same keys for every batch, as data sets and collators need.
        has_lateral = torch.tensor([film is not None for film in laterals])
        present = inputs.get("lateral_values", torch.zeros(0, 1, 1, 1))
        rows = present.new_zeros(len(studies), *present.shape[1:]).index_put_((has_lateral,), present)
        return inputs | {"lateral_values": rows, "has_lateral": has_lateral}
