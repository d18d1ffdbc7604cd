"""Where the radiograph lies within a picture that may have borders, bars, collimation or a viewer around it.

A *panel* is the part that holds the film, where a program drew the rest: frames, bars, or a viewer's window.
A drawn background is one exact grey, which no line across a radiograph is. So a panel is grown outwards from a shaded
spot until such lines close it in. Nothing beyond them has a say, be it a toolbar, text or thumbnails.

A *margin* is only nearly flat: collimation, a noisy or compressed border, or the air beside the patient.
A lung that is white from top to bottom is nearly flat too. So a margin must also be dark, or hold nothing but smooth
shading and noise, or end at a straight edge. Grey levels are measured as shares of the film's contrast.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter

# The least lines of one grey that part two panels. Fewer are a rule drawn across the film.
GAP = 4
SAMPLES = 64
MAX_PANELS = 16
# A panel in line with the largest, with this share of its shading, is the film's other half or a second film.
RIVAL_SHARE = 0.4
# The largest panel of a page of text, say, holds less than this share of the shading, and is no film.
MIN_SHARE = 0.2

FLAT = 0.03
# Scattered radiation shades collimation by up to this much.
SHADED = 0.15
EDGE = 0.08
# Of the way from the picture's darkest to its brightest.
DARK = 0.6
SEGMENTS = 32
# How far a tilted edge may run in from its outer end, as a share of the picture.
TILT = 0.12
MIN_BARE_SHARE = 0.02
MIN_KEPT_SHARE = 0.1
MIN_SIDE = 64
# A cut that leaves a chest narrower than this, and narrower than it was, has taken a lung.
MIN_ASPECT = 0.7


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

    def part(self, inner: "Frame") -> "Frame":
        """`inner`, which is measured from this frame's corner, in the picture's own pixels."""
        return Frame(self.left + inner.left, self.top + inner.top, self.left + inner.right, self.top + inner.bottom)


def find_film(picture: Image.Image) -> Frame:
    """The film in a grey picture, on any scale. Its own empty margins go too, since a border may merge with them.

    What a program drew around the film is left behind first, exactly, so the steps that must judge how flat is flat
    see the same pixels with or without it. Each step sees only what the last one left, and they go on until neither
    cuts anything, so there is nothing more to find within the result.
    """
    pixels, frame = np.asarray(picture), Frame(0, 0, *picture.size)
    frame = frame.part(main_panel(pixels))
    while True:
        start = frame
        while (found := frame.part(without_margins(frame.within(pixels)))) != frame:
            frame = found
        if frame == start or (found := frame.part(main_panel(frame.within(pixels)))) == frame:
            return frame
        frame = found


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


class Margin(NamedTuple):
    """How many lines could go from one side, by each kind of evidence, the surest first."""

    edged: int = 0
    bare: int = 0
    dark: int = 0


def without_margins(pixels: np.ndarray) -> Frame:
    """One round of cuts, all on the surest evidence that any side has, since a border distorts the other measures."""
    height, width = pixels.shape
    whole = Frame(0, 0, width, height)
    if min(width, height) < MIN_SIDE:
        return whole
    sample = pixels[:: max(1, height // 64), :: max(1, width // 64)].astype(np.float32)
    low, high = _bounds(sample.reshape(1, -1), 0.05)
    dark = float(low[0] + DARK * (high[0] - low[0]))
    sides = []
    for lines, sampled in ((pixels.T, sample.T), (pixels, sample)):
        contrast = float(np.sort(_spread(sampled))[len(sampled) * 9 // 10])
        sides += [_margin(lines, contrast, dark), _margin(lines[::-1], contrast, dark)]

    for kind, (left, right, top, bottom) in zip(Margin._fields, zip(*sides, strict=True), strict=True):
        frame = Frame(left, top, width - right, height - bottom)
        if frame == whole or min(frame.size[0] / width, frame.size[1] / height) < MIN_KEPT_SHARE:
            continue
        if kind == "dark" or _aspect(frame) >= min(MIN_ASPECT, 0.85 * _aspect(whole)):
            return frame
    return whole


def _margin(lines: np.ndarray, contrast: float, dark: float) -> Margin:
    """`lines` run along the side, from the outermost in. Only as many are read as may be margin."""
    count, reach, depth = len(lines), round(TILT * len(lines)), 1
    while (shaded := _leading(_is_shaded(lines[:depth], contrast))) == depth < count:
        depth = min(count, max(4 * depth, 32))
    if shaded in (0, count):
        return Margin()

    profiles = _profiles(lines[: shaded + reach])
    outer = lines[:shaded].astype(np.float32)
    # The spread that noise alone would give the means of the segments.
    noise = np.abs(outer[:, 1::8] - outer[:, :-1:8]).mean(axis=1) / np.sqrt(outer.shape[1] / profiles.shape[1])
    low, high = _bounds(outer[:, :: max(1, outer.shape[1] // 64)])
    flat = (high - low <= FLAT * contrast) | (_spread(profiles[:shaded]) <= 3.5 * noise)
    # Shading bends too slowly to show from one segment to the next, as a rib or the skin does.
    bends = np.abs(np.diff(profiles[:shaded], n=2)).max(axis=1)
    bare = _leading(bends <= 11 * noise + FLAT / 6 * contrast)
    width = max(1, count // 256)
    steps = np.abs(profiles[width:] - profiles[:-width])
    # An overexposed belly is bare too, but it fades into the chest.
    end = steps[max(0, bare - 1) :][: 2 * width]
    abrupt = (end > EDGE * contrast).any() or (end[:1] > FLAT / 2 * contrast).sum() >= steps.shape[1] / 4
    fades = high[bare - 1] > dark and not abrupt
    return Margin(
        edged=_straight_edge(steps, shaded, width, EDGE * contrast),
        bare=0 if fades or bare < MIN_BARE_SHARE * count else bare,
        dark=_leading(flat & (high <= dark)),
    )


def _is_shaded(lines: np.ndarray, contrast: float) -> np.ndarray:
    """Single pixels see past text, and the means of segments see past noise."""
    sample = lines[:, :: max(1, lines.shape[1] // 64)].astype(np.float32)
    return np.minimum(_spread(sample), _spread(_profiles(lines))) <= SHADED * contrast


def _straight_edge(steps: np.ndarray, margin: int, width: int, least: float) -> int:
    """The first line past the innermost straight edge that the margin has or ends at, or else 0.

    `steps` (lines, segments) are the changes of grey over the next `width` lines.
    """
    square = np.flatnonzero((steps[: margin + 1] > least).mean(axis=1) > 0.5)
    start = max(0, margin - len(steps) // 4)
    places, segments = steps[start:].argmax(axis=0) + start, np.arange(steps.shape[1])
    half = len(places) // 2
    slope = np.median(places[-half:] - places[:half]) / (len(places) - half)
    offset = np.median(places - slope * segments)
    on_line = (np.abs(places - offset - slope * segments) <= width + 0.5) & (steps[places, segments] > least)
    # A tilted edge starts where the margin ends, and its middle loses as much film as it keeps collimation.
    ends = offset, offset + slope * segments[-1]
    if on_line.mean() > 0.6 and min(ends) <= margin + width and abs(ends[1] - ends[0]) > 2 * width:
        return round(sum(ends) / 2 + (width + 1) / 2)
    return int(square[-1]) + 1 if len(square) else 0


def _profiles(lines: np.ndarray) -> np.ndarray:
    """(lines, segments): the mean of each stretch of a line."""
    length = max(8, lines.shape[1] // SEGMENTS)
    segments = lines[:, : lines.shape[1] // length * length].reshape(len(lines), -1, length)
    return np.einsum("lsp->ls", segments, dtype=np.float32, casting="unsafe") / length


def _bounds(lines: np.ndarray, spare: float = 0.1) -> tuple[np.ndarray, np.ndarray]:
    """Each line's darkest and brightest. Its extremes do not count, since a margin may hold a side marker."""
    ordered, skipped = np.sort(lines, axis=1), int(lines.shape[1] * spare)
    return ordered[:, skipped], ordered[:, -1 - skipped]


def _spread(lines: np.ndarray) -> np.ndarray:
    low, high = _bounds(lines)
    return high - low


def _leading(flags: np.ndarray) -> int:
    return len(flags) if flags.all() else int(flags.argmin())


def _aspect(frame: Frame) -> float:
    return min(frame.size) / max(frame.size)
