"""Displayed radiographs to the tensors that a backbone takes."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from cxr_report.imaging.framing import find_film

Framing = Literal["find", "squeeze", "crop"]
CROP_SHARE = 224 / 256


def film_tensor(films: Sequence[Image.Image], size: int, framing: Framing = "squeeze") -> Tensor:
    """Films as (batch, 1, size, size), each with mean 0 and standard deviation 1.

    "squeeze" makes the whole picture square. "find" does so to the film within its borders. "crop" is the first
    paper's central 224 pixels of a film whose smaller edge is 256. Standardising takes out differences of exposure.
    """
    films = [film.crop(find_film(film)) for film in films] if framing == "find" else films
    frames = [film.resize((size, size), Image.Resampling.BILINEAR, box=_box(film, framing)) for film in films]
    pixels = torch.from_numpy(np.stack([np.asarray(frame, dtype=np.float32) for frame in frames]))[:, None]
    spread, mean = torch.std_mean(pixels, dim=(2, 3), keepdim=True)
    return (pixels - mean) / spread.clamp(min=1e-6)


def _box(film: Image.Image, framing: Framing) -> tuple[float, float, float, float] | None:
    if framing != "crop":
        return None
    half = min(film.size) * CROP_SHARE / 2
    return (film.width / 2 - half, film.height / 2 - half, film.width / 2 + half, film.height / 2 + half)
