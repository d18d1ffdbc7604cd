"""Films and an indication to the finding classifier's inputs."""

import re
from collections.abc import Sequence
from typing import Any

import torch
from PIL import Image
from torch import Tensor
from transformers import BatchFeature

from cxr_report.modeling.common.base import JsonProcessor
from cxr_report.modeling.common.films import Framing, film_tensor
from cxr_report.modeling.common.image_processing import FilmImageProcessor, read_studies
from cxr_report.modeling.common.processing import check_counts, texts
from cxr_report.modeling.tokenization.words import as_requested


def indication_words(indication: str) -> list[str]:
    """Lower-case words, without the marks that de-identification leaves."""
    return [word for word in re.findall(r"[a-z]{2,}", indication.lower()) if set(word) != {"x"}]


class FindingClassifierProcessor(JsonProcessor):
    """`words` are those of an indication that the model knows. `AutoImageProcessor` loads `image_processor`."""

    part = "classifier"

    def __init__(
        self, image_size: int = 224, lateral_size: int = 128, words: Sequence[str] = (), framing: Framing = "squeeze"
    ) -> None:
        super().__init__()
        self.image_size = image_size
        self.lateral_size = lateral_size
        self.framing = framing
        self.words = list(words)
        self._word_ids = {word: index for index, word in enumerate(words)}

    @property
    def image_processor(self) -> FilmImageProcessor:
        return FilmImageProcessor(self.image_size, self.framing)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"image_processor": self.image_processor.to_dict()}

    def __call__(self, images: Any, text: Any = None, return_tensors: Any = "pt") -> BatchFeature:
        """Args:
        images: For each study its frontal film, or a list of its frontal and lateral films.
        text: The indication.
        """
        studies = read_studies(images)
        indications = [""] * len(studies) if text is None else texts(text, "the indication")
        check_counts(text=indications, images=studies)
        inputs = self.encode([own[0] for own in studies], [own[1] if own[1:] else None for own in studies], indications)
        return BatchFeature({name: as_requested(tensor, return_tensors) for name, tensor in inputs.items()})

    def encode(
        self,
        frontals: Sequence[Image.Image],
        laterals: Sequence[Image.Image | None] = (),
        indications: Sequence[str] = (),
    ) -> BatchFeature:
        """From films as `read_film` gives them."""
        return self.batch(
            film_tensor(frontals, self.image_size, self.framing),
            [film_tensor([film], self.lateral_size, self.framing) if film else None for film in laterals],
            indications,
        )

    def batch(self, frontals: Tensor, laterals: Sequence[Tensor | None], indications: Sequence[str]) -> BatchFeature:
        """From films that are tensors already. Each lateral film is (1, 1, size, size)."""
        bags = torch.zeros(len(frontals), len(self.words) + 1)
        for bag, indication in zip(bags, indications, strict=False):
            bag[[self._word_ids[word] for word in indication_words(indication) if word in self._word_ids]] = 1
        inputs = {"pixel_values": frontals, "indication_words": bags}
        if present := [film for film in laterals if film is not None]:
            inputs["lateral_values"] = torch.cat(present)
            inputs["has_lateral"] = torch.tensor([film is not None for film in laterals])
        return BatchFeature(inputs)
