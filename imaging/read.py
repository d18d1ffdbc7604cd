"""A file, PIL image or array to a film as a radiologist sees it."""

import os

import numpy as np
from PIL import Image

FilmSource = str | os.PathLike[str] | Image.Image | np.ndarray


def read_film(source: FilmSource) -> Image.Image:
    """Return the film in mode "F", stretched to 0..1 with bone white, at its own aspect ratio."""
    if isinstance(source, np.ndarray):
        source = Image.fromarray(source)
    image = source if isinstance(source, Image.Image) else Image.open(source)
    pixels = np.asarray(image.convert("F"))
    low, high = pixels.min(), pixels.max()
    return Image.fromarray((pixels - low) / (high - low or 1))
