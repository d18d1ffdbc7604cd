"""The image processor of the models that see films."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image
from transformers import BaseImageProcessor, BatchFeature

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.read import read_film
from cxr_report.modeling.common.films import Framing, film_tensor
from cxr_report.modeling.tokenization.words import as_requested

_MAX_BLACK_AND_WHITE = 0.95


class FilmImageProcessor(BaseImageProcessor):
    """Whatever `read_film` takes, to `pixel_values` of shape (studies, 1, image_size, image_size)."""

    model_input_names = ["pixel_values"]  # noqa: RUF012

    def __init__(self, image_size: int = 224, framing: Framing = "squeeze", **_: Any) -> None:
        super().__init__()
        self.image_size, self.framing = image_size, framing

    def preprocess(self, images: Any, return_tensors: Any = "pt") -> BatchFeature:
        frontals = [films[0] for films in read_studies(images)]
        if _is_flattened(images, frontals[0]):
            raise InputError(
                "This film is almost all pure black or white. `pipeline('image-classification')` does that to a film "
                "of more than 8 bits: give it `numpy.array(cxr_report.read_film(film))`."
            )
        return BatchFeature(
            {"pixel_values": as_requested(film_tensor(frontals, self.image_size, self.framing), return_tensors)}
        )


def read_studies(images: Any, most: int = 2) -> list[list[Image.Image]]:
    """One film, a film for each study, or a list for each study, which has its frontal film first."""
    studies = [study if _is_several(study) else [study] for study in (images if _is_several(images) else [images])]
    if not studies or not all(0 < len(study) <= most for study in studies):
        raise InputError(f"Give each study between 1 and {most} films, the frontal one first.")
    return [list(map(read_film, study)) for study in studies]


def _is_flattened(given: Any, film: Image.Image) -> bool:
    """The stock pipeline converts a picture to RGB before we see it, which clips 16 bits and rounds 0..1 down."""
    is_converted = getattr(given, "mode", None) == "RGB" and np.ptp(given) > 0
    return bool(is_converted and np.isin(np.asarray(film), (0, 1)).mean() > _MAX_BLACK_AND_WHITE)


def _is_several(images: Any) -> bool:
    is_list = isinstance(images, Sequence) and not isinstance(images, str | bytes | bytearray | memoryview)
    return is_list or getattr(images, "ndim", 0) == 4
