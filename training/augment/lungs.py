"""A rough outline of the lungs, good enough to draw lesions into."""

import numpy as np
from PIL import Image
from scipy import ndimage

GRID = 64
_AREA = (0.05, 0.24)


def find_lungs(film: Image.Image) -> tuple[np.ndarray, np.ndarray] | None:
    """(GRID, GRID) masks of the patient's right and left lung. None where they are not two plain dark fields."""
    pixels = ndimage.gaussian_filter(np.asarray(film.resize((GRID, GRID), Image.Resampling.BOX), np.float32), 0.8)
    dark, bright = np.percentile(pixels[GRID // 6 : -GRID // 3, GRID // 6 : -GRID // 6], [5, 90])
    lungs: dict[bool, np.ndarray] = {}
    # The brightest outline that does not leak into the air around the patient reaches closest to the ribs.
    for level in (0.62, 0.52, 0.42, 0.32):
        fields, count = ndimage.label(ndimage.binary_opening(pixels < dark + level * (bright - dark), border_value=1))
        at_edge = {*fields[0], *fields[-1], *fields[:, 0], *fields[:, -1]}
        for number in set(range(1, count + 1)) - at_edge:
            field = fields == number
            if _AREA[0] < field.mean() < _AREA[1]:
                down, across = np.argwhere(field).mean(axis=0) / GRID
                if 0.2 < down < 0.62 and 0.1 < abs(across - 0.5) < 0.33:
                    lungs.setdefault(bool(across > 0.5), ndimage.binary_fill_holes(field))
        if len(lungs) == 2:
            return lungs[False], lungs[True]
    return None
