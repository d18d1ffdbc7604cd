"""Films to the thumbnails that the film check reads."""

import numpy as np
from PIL import Image

_FLAT = 0.03


def trimmed(film: Image.Image, size: int) -> Image.Image:
    """A square copy of the film without its flat borders, such as collimation or a letterbox."""
    small = film.resize((size, size), Image.Resampling.BOX)
    pixels = np.asarray(small)
    # The bounds ignore a side marker or a line of text in the border.
    low, high = size // 10, -1 - size // 10
    columns, rows = (
        np.flatnonzero(ordered[high] - ordered[low] > _FLAT * np.ptp(pixels))
        for ordered in (np.sort(pixels, axis=0), np.sort(pixels.T, axis=0))
    )
    if min(len(columns), len(rows)) < size // 3:
        return small
    box = (int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1)
    return small.crop(box).resize((size, size), Image.Resampling.BILINEAR)
