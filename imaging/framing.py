"""Where the radiograph lies within a picture that may have borders, bars or collimation."""

from typing import NamedTuple

import numpy as np
from PIL import Image

FLAT = 0.03
"""A line of a border varies by less than this share of the film's contrast."""
MIN_SHARE = 0.2


class Frame(NamedTuple):
    """In pixels, as `Image.crop` takes it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> tuple[int, int]:
        return self.right - self.left, self.bottom - self.top

    def within(self, pixels: np.ndarray) -> np.ndarray:
        return pixels[self.top : self.bottom, self.left : self.right]


def find_film(picture: Image.Image) -> Frame:
    """The picture without its flat margins. The film's own go too, so that adding a border changes nothing."""
    pixels = np.asarray(picture)
    whole = frame = Frame(0, 0, *picture.size)
    while True:
        inside = pixels[frame.top : frame.bottom, frame.left : frame.right]
        rows, columns = _varied(inside), _varied(inside.T)
        if len(rows) < MIN_SHARE * picture.height or len(columns) < MIN_SHARE * picture.width:
            return whole
        left, top = frame.left + int(columns[0]), frame.top + int(rows[0])
        found = Frame(left, top, frame.left + int(columns[-1]) + 1, frame.top + int(rows[-1]) + 1)
        if found == frame:
            return frame
        frame = found


def _varied(pixels: np.ndarray) -> np.ndarray:
    """The rows that are not flat. Their extremes do not count, since a border may hold a side marker."""
    ordered = np.sort(pixels[:, :: max(1, pixels.shape[1] // 64)], axis=1).astype(np.float32)
    spare = ordered.shape[1] // 10
    spread = ordered[:, -1 - spare] - ordered[:, spare]
    return np.flatnonzero(spread > FLAT * np.percentile(spread, 90))
