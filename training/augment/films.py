"""Random changes of framing and contrast that leave a film's findings as they are."""

import math
from io import BytesIO
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image

from cxr_report.imaging.overlay import display_image
from cxr_report.modeling.common.films import CROP_SHARE
from cxr_report.training.task import Settings

WORKING_EDGE = 512
MAX_STRIP = 0.05


class Movement(NamedTuple):
    """One random framing, which can move a film and the marks on it alike."""

    matrix: tuple[float, ...]
    mirrored: bool

    def __call__(self, picture: Image.Image, fill: float = 0) -> Image.Image:
        affine, cubic = Image.Transform.AFFINE, Image.Resampling.BICUBIC
        return picture.transform(picture.size, affine, self.matrix, cubic, fillcolor=fill)


class FilmAugmentation(Settings):
    rotation: float = 0.0
    """Degrees either way."""
    zoom: tuple[float, float] = (1.0, 1.0)
    stretch: float = 1.0
    """Up to this much wider and as much less high, or the reverse."""
    shift: float = 0.0
    """A share of the edge, either way."""
    gamma: float = 1.0
    """Up to this power, or its inverse."""
    jpeg_quality: tuple[int, int] | None = None
    """Compress half of the films, at a quality in this range."""
    coarsest: float = 1.0
    """A third of the films lose detail, as if stored at down to this share of their size."""
    sharpening: float = 0.0
    """Half of the films get an unsharp mask of up to this strength. A wide one raises local contrast."""
    noise: float = 0.0
    """A third of the films get grain with up to this standard deviation, where white is 1."""
    borders: float = 0.0
    """The share of the films that get the remains of a border: strips of one grey along some edges."""
    random_crop: bool = False
    """Move the frame of the "crop" framing to anywhere within the film."""
    horizontal_flip: bool = False
    """Off by default, because it swaps left and right. Only the classifier's targets are swapped with it."""

    def __call__(self, film: Image.Image, random: Random) -> Image.Image:
        film = film.reduce(max(1, min(film.size) // WORKING_EDGE))
        return self.shown(self.degraded(film, random), self.movement(film.size, random), random)

    def movement(self, size: tuple[int, int], random: Random) -> Movement:
        spare = [(edge - min(size) * CROP_SHARE) / 2 if self.random_crop else 0 for edge in size]
        centre_x, centre_y = (
            edge / 2 + random.uniform(-1, 1) * (self.shift * edge + room)
            for edge, room in zip(size, spare, strict=True)
        )
        angle = math.radians(random.uniform(-self.rotation, self.rotation))
        zoom, stretch = random.uniform(*self.zoom), self.stretch ** random.uniform(-1, 1)
        mirrored = self.horizontal_flip and random.random() < 0.5
        across, down = (-1 if mirrored else 1) / (zoom * stretch), stretch / zoom
        a, b, c, d = math.cos(angle) * across, math.sin(angle) * down, -math.sin(angle) * across, math.cos(angle) * down
        x, y = size[0] / 2, size[1] / 2
        return Movement((a, b, centre_x - a * x - b * y, c, d, centre_y - c * x - d * y), mirrored)

    def degraded(self, film: Image.Image, random: Random) -> Image.Image:
        if self.coarsest < 1 and random.random() < 1 / 3:
            share = random.uniform(self.coarsest, 1)
            film = film.resize((round(film.width * share), round(film.height * share))).resize(film.size)
        if self.sharpening and random.random() < 0.5:
            reach = 2 ** random.uniform(0.5, 5)
            smooth = film.resize((math.ceil(film.width / reach), math.ceil(film.height / reach))).resize(film.size)
            detail = random.uniform(0, self.sharpening) * (np.asarray(film) - np.asarray(smooth))
            film = Image.fromarray((np.asarray(film) + detail).clip(0, 1))
        if self.noise and random.random() < 1 / 3:
            grain = np.random.default_rng(random.getrandbits(63)).standard_normal(film.size[::-1], np.float32)
            film = Image.fromarray((np.asarray(film) + random.uniform(0, self.noise) * grain).clip(0, 1))
        if self.jpeg_quality and random.random() < 0.5:
            display_image(film).save(stored := BytesIO(), "JPEG", quality=random.randint(*self.jpeg_quality))
            film = Image.fromarray(np.asarray(Image.open(stored), np.float32) / 255)
        return film

    def shown(self, film: Image.Image, movement: Movement, random: Random) -> Image.Image:
        bordered = random.random() < self.borders
        grey = random.choice([0, 1, random.random()]) if bordered else 0
        pixels = np.asarray(movement(film, fill=grey)).clip(0, 1) ** np.float32(self.gamma ** random.uniform(-1, 1))
        for turns in range(4 * bordered):
            np.rot90(pixels, turns)[: max(0, round(random.uniform(-MAX_STRIP, MAX_STRIP) * film.height))] = grey
        return Image.fromarray(pixels)
