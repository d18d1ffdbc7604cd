"""Films and heat maps as 8-bit pictures."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageOps

# The hottest place still shows the film under it.
_MAX_OPACITY = 0.55


def display_image(film: Image.Image) -> Image.Image:
    """A film from `read_film` in mode "L", for a screen or a PNG."""
    return film.point(lambda value: value * 255 + 0.5).convert("L")


def heat_layer(grid: ArrayLike, size: tuple[int, int]) -> Image.Image:
    """An RGBA picture that goes from clear through red to yellow as `grid` rises from 0 to 1."""
    heat = display_image(Image.fromarray(np.asarray(grid, np.float32)).resize(size, Image.Resampling.BICUBIC))
    layer = ImageOps.colorize(heat, black="darkred", mid="red", white="yellow")
    layer.putalpha(heat.point(lambda level: round(level * _MAX_OPACITY)))
    return layer


def heat_map_overlay(film: Image.Image, grid: ArrayLike) -> Image.Image:
    """The film in RGB, tinted from clear through red to yellow as `grid`, 0..1 over the whole film, rises."""
    layer = heat_layer(grid, film.size)
    return Image.composite(layer.convert("RGB"), display_image(film).convert("RGB"), layer)
