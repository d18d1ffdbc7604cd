"""Random changes of framing and contrast that leave a film's findings as they are."""

import math
from io import BytesIO
from random import Random

import numpy as np
from PIL import Image

from cxr_report.imaging.overlay import display_image
from cxr_report.imaging.read import read_film
from cxr_report.modeling.common.films import CROP_SHARE
from cxr_report.training.task import Settings

WORKING_EDGE = 512


class FilmAugmentation(Settings):
    rotation: float = 0.0
    """Degrees either way."""
    zoom: tuple[float, float] = (1.0, 1.0)
    shift: float = 0.0
    """A share of the edge, either way."""
    gamma: float = 1.0
    """Up to this power, or its inverse."""
    jpeg_quality: tuple[int, int] | None = None
    """Compress half of the films, at a quality in this range."""
    random_crop: bool = False
    """Move the frame of the "crop" framing to anywhere within the film."""
    horizontal_flip: bool = False
    """Off by default, because it swaps left and right."""

    def __call__(self, film: Image.Image, random: Random) -> Image.Image:
        film = film.reduce(max(1, min(film.size) // WORKING_EDGE))
        if self.jpeg_quality and random.random() < 0.5:
            display_image(film).save(stored := BytesIO(), "JPEG", quality=random.randint(*self.jpeg_quality))
            film = read_film(Image.open(stored))
        spare = [(edge - min(film.size) * CROP_SHARE) / 2 if self.random_crop else 0 for edge in film.size]
        centre_x, centre_y = (
            edge / 2 + random.uniform(-1, 1) * (self.shift * edge + room)
            for edge, room in zip(film.size, spare, strict=True)
        )
        angle, zoom = math.radians(random.uniform(-self.rotation, self.rotation)), random.uniform(*self.zoom)
        cos, sin = math.cos(angle) / zoom, math.sin(angle) / zoom
        x, y = film.width / 2, film.height / 2
        matrix = (cos, sin, centre_x - cos * x - sin * y, -sin, cos, centre_y + sin * x - cos * y)
        film = film.transform(film.size, Image.Transform.AFFINE, matrix, Image.Resampling.BICUBIC)
        if self.horizontal_flip and random.random() < 0.5:
            film = film.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
        return Image.fromarray(np.asarray(film).clip(0, 1) ** np.float32(self.gamma ** random.uniform(-1, 1)))
