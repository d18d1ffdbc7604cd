"""Films and indications to the triple extractor's inputs, and its output to triples."""

from collections.abc import Iterable, Sequence
from typing import Any

from PIL import Image
from torch import Tensor
from transformers import BatchFeature

from cxr_report.clinical.schema import Relation, Status, Triple
from cxr_report.modeling.classifier.processing import FindingClassifierProcessor, indication_words
from cxr_report.modeling.common.films import Framing
from cxr_report.modeling.common.fusion_processing import FusionProcessor
from cxr_report.modeling.common.triple_tokens import Spelling, parse, spell
from cxr_report.modeling.common.vocabulary import SEP

MAX_INDICATION_WORDS = 64


class TripleExtractorProcessor(FusionProcessor):
    """`classifier_inputs` holds the arguments of the classifier's processor, where the extractor has a classifier."""

    part = "triples"

    def __init__(
        self,
        tokens: Sequence[str] = (),
        spelling: Spelling = "compact",
        image_size: int = 224,
        framing: Framing = "squeeze",
        use_indication: bool = True,
        classifier_inputs: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(tokens, spelling, image_size, framing)
        self.use_indication = use_indication
        self.classifier_inputs = classifier_inputs
        self.classifier = FindingClassifierProcessor(**classifier_inputs) if classifier_inputs else None

    def __call__(
        self,
        indications: Sequence[str],
        films: Sequence[Image.Image] | None = None,
        steering: Sequence[Iterable[str]] | None = None,
    ) -> BatchFeature:
        """`steering` names, for each study, the findings that the classifier saw."""
        steering = steering or [()] * len(indications)
        return self.batch((self.source(*study) for study in zip(indications, steering, strict=True)), films)

    def source(self, indication: str, findings: Iterable[str]) -> list[str]:
        words = indication_words(indication)[:MAX_INDICATION_WORDS] if self.use_indication else []
        seen = spell((Triple(finding, Relation.STATUS, Status.PRESENT) for finding in findings), self.spelling)
        return [*words, SEP, *seen] if seen else words

    def target(self, triples: Iterable[Triple]) -> list[str]:
        return spell(triples, self.spelling)

    def batch_decode(self, sequences: Tensor) -> list[list[Triple]]:
        return [parse(self.vocabulary.decode(sequence), self.spelling) for sequence in sequences]
