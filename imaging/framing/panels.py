"""The part of a picture that holds the film, where a program drew the rest: frames, bars, or a viewer's window.

A drawn background is one exact grey, which no line across a radiograph is. So a panel is grown outwards from a shaded
spot until such lines close it in. Nothing beyond them has a say, be it a toolbar, text or thumbnails.
"""

import numpy as np
from PIL import Image, ImageFilter

from cxr_report.imaging.framing.frame import Frame

# The least lines of one grey that part two panels. Fewer are a rule drawn across the film.
GAP = 4
SAMPLES = 64
MAX_PANELS = 16
# A panel in line with the largest, with this share of its shading, is the film's other half or a second film.
RIVAL_SHARE = 0.4
# The largest panel of a page of text, say, holds less than this share of the shading, and is no film.
MIN_SHARE = 0.2


def main_panel(pixels: np.ndarray) -> Frame:
    """The panel with the most shading. Text and icons have little: most of their pixels are background."""
    whole, step = Frame(0, 0, *pixels.shape[::-1]), max(1, min(pixels.shape) // SAMPLES)
    sample = pixels[::step, ::step]
    shaded = (sample[:-1, :-1] != sample[1:, :-1]) & (sample[:-1, :-1] != sample[:-1, 1:])
    if not shaded.any():
        return whole
    density = np.asarray(Image.fromarray(shaded * np.uint8(255)).filter(ImageFilter.BoxBlur(3)))
    across, down = pixels[:, 1:] != pixels[:, :-1], pixels[1:] != pixels[:-1]

    unclaimed, shading = shaded.copy(), dict[Frame, int]()
    while len(shading) < MAX_PANELS and unclaimed.sum() > RIVAL_SHARE * max(shading.values(), default=0):
        row, column = divmod(int((density * unclaimed).argmax()), shaded.shape[1])
        panel = _grown(Frame(column * step, row * step, (column + 1) * step + 1, (row + 1) * step + 1), across, down)
        cells = Frame(*(-(-edge // step) for edge in panel))
        shading[panel] = int(cells.within(shaded).sum())
        cells.within(unclaimed)[:] = False

    best = max(shading, key=shading.__getitem__)
    if shading[best] < MIN_SHARE * shaded.sum():
        return whole
    parts = [panel for panel in shading if shading[panel] >= RIVAL_SHARE * shading[best] and _in_line(panel, best)]
    lefts, tops, rights, bottoms = zip(*parts, strict=True)
    return Frame(min(lefts), min(tops), max(rights), max(bottoms))


def _grown(panel: Frame, across: np.ndarray, down: np.ndarray) -> Frame:
    """`across` and `down` say which pixels differ from the next one in that direction."""
    while True:
        top, bottom = _between_gaps(across[:, panel.left : panel.right - 1].any(axis=1), panel.top, panel.bottom)
        left, right = _between_gaps(down[top : bottom - 1].any(axis=0), panel.left, panel.right)
        if (grown := Frame(left, top, right, bottom)) == panel:
            return panel
        panel = grown


def _between_gaps(varied: np.ndarray | np.bool_, start: int, stop: int) -> tuple[int, int]:
    """Widen a range of lines to the nearest gap on each side. The picture's edge is one."""
    gap = bytes(GAP)
    lines = gap + varied.tobytes() + gap
    return lines.rfind(gap, 0, start + GAP), lines.find(gap, stop + GAP) - GAP


def _in_line(panel: Frame, other: Frame) -> bool:
    left, top, right, bottom = np.abs(np.subtract(panel, other))
    return bool(top + bottom < other.size[1] / 4 or left + right < other.size[0] / 4)
