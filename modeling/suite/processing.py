"""The composite model's processor.

Its three steps frame a film in different ways, and a draft has words from outside any vocabulary. So films reach the
suite whole, and its text goes in and out as bytes.
"""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from transformers import BaseImageProcessor, BatchFeature

from cxr_report.clinical.errors import InputError
from cxr_report.modeling.common.hub import hub_options, saved_config
from cxr_report.modeling.common.image_processing import read_studies
from cxr_report.modeling.common.processing import TextProcessor, check_counts, texts
from cxr_report.modeling.impression.processing import ImpressionProcessor
from cxr_report.modeling.report.processing import ReportGeneratorProcessor
from cxr_report.modeling.tokenization.words import WordTokenizer, as_requested, stacked
from cxr_report.modeling.triples.processing import TripleExtractorProcessor

PART_PROCESSORS: dict[str, type[TextProcessor]] = {
    "triples": TripleExtractorProcessor,
    "report": ReportGeneratorProcessor,
    "impression": ImpressionProcessor,
}
MAX_FILMS = 16
_BYTES = {f"<0x{byte:02X}>": byte for byte in range(256)}


class CxrReportTokenizer(WordTokenizer):
    """One id a byte of UTF-8. It is the same for every suite, so it needs no files."""

    @classmethod
    def from_pretrained(cls, name: str | PathLike[str] = "", **options: Any) -> Self:
        return cls.of(_BYTES)

    def source_words(self, text: str) -> list[str]:
        return [f"<0x{byte:02X}>" for byte in text.encode(errors="replace")]

    def target_text(self, words: Sequence[str]) -> str:
        return bytes(_BYTES[word] for word in words if word in _BYTES).decode(errors="replace")


class StudyImageProcessor(BaseImageProcessor):
    """Each study's displayed films as `pixel_values` (studies, films, height, width), padded, and `image_sizes`."""

    model_input_names = ["pixel_values", "image_sizes"]  # noqa: RUF012

    def __init__(self, **_: Any) -> None:
        super().__init__()

    def preprocess(self, images: Any, return_tensors: Any = "pt") -> BatchFeature:
        studies = [[np.array(film) for film in films] for films in read_studies(images, MAX_FILMS)]
        pixels = stacked(list(map(stacked, studies)))
        sizes = stacked([[film.shape for film in films] for films in studies])
        return BatchFeature(
            {"pixel_values": as_requested(pixels, return_tensors), "image_sizes": as_requested(sizes, return_tensors)}
        )

    @staticmethod
    def films(pixel_values: Tensor, image_sizes: Tensor | None) -> list[list[Image.Image]]:
        """The reverse of `preprocess`."""
        if image_sizes is None:
            image_sizes = torch.tensor(pixel_values.shape[2:]).expand(*pixel_values.shape[:2], 2)
        return [
            [
                Image.fromarray(film[:height, :width].float().cpu().contiguous().numpy())
                for film, (height, width) in zip(study, sizes, strict=True)
                if height
            ]
            for study, sizes in zip(pixel_values, image_sizes.tolist(), strict=True)
        ]


class CxrReportProcessor(TextProcessor):
    """Also holds the processors `triples`, `report` and `impression`, each saved beside its model."""

    tokenizer_type = CxrReportTokenizer
    triples: TripleExtractorProcessor
    report: ReportGeneratorProcessor
    impression: ImpressionProcessor

    def __init__(self, **parts: TextProcessor | None) -> None:
        super().__init__()
        self.tokenizer, self.image_processor = CxrReportTokenizer.from_pretrained(), StudyImageProcessor()
        for name in PART_PROCESSORS:
            setattr(self, name, parts.get(name))

    @property
    def model_input_names(self) -> list[str]:
        return [*self.tokenizer.model_input_names, *self.image_processor.model_input_names]

    def __call__(
        self,
        images: Any,
        text: str | Sequence[str] | None = None,
        *,
        text_target: str | Sequence[str] | None = None,
        **options: Any,
    ) -> BatchFeature:
        """Args:
        images: For each study a film, or a list of its films.
        text: The indication.
        text_target: The report, with its FINDINGS: and IMPRESSION: headings, or else the findings alone.
        """
        inputs = self.image_processor(images)
        indications = [""] * len(inputs["image_sizes"]) if text is None else texts(text, "the indication")
        check_counts(text=indications, images=inputs["image_sizes"])
        words = self.tokenizer.source_words
        targets = None if text_target is None else list(map(words, texts(text_target, "the report")))
        return self.encode(list(map(words, indications)), targets, inputs, **options)

    @classmethod
    def from_pretrained(cls, name: str | PathLike[str], **options: Any) -> Self:
        hub = hub_options(options)
        # Beside an adapter there is no `config.json`, and a suite that training wrote has only that.
        saved = saved_config(name, hub).get("parts") or cls.get_processor_dict(name, **hub)[0].get("parts")
        if not saved:
            raise InputError(f"{name} holds no {cls.__name__}.")
        kinds = {part: kind for part, kind in PART_PROCESSORS.items() if part in saved}
        return cls(**{part: kind.from_pretrained(name, **hub | {"subfolder": part}) for part, kind in kinds.items()})

    def to_dict(self) -> dict[str, Any]:
        return {
            "parts": [part for part in PART_PROCESSORS if getattr(self, part)],
            "processor_class": type(self).__name__,
        }

    def save_pretrained(self, save_directory: str | PathLike[str], **options: Any) -> Any:
        files = super().save_pretrained(save_directory, **options)
        for part in self.to_dict()["parts"]:
            files += getattr(self, part).save_pretrained(Path(save_directory, part))
        return files + self.image_processor.save_pretrained(save_directory)
