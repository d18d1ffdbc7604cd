"""Findings and devices drawn into real films, which have too few of them to learn from."""

import math
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.interpolate import CubicSpline

from cxr_report.modeling.classifier.modeling import ZONES
from cxr_report.training.augment.lungs import GRID
from cxr_report.training.task import Settings

FAINT_WIDTH = 5
"""In pixels: a lesion's radius, or the gap over a lung's apex."""
MASS_RADIUS = 0.042
"""As a share of the film's width. A lesion is a mass from 3 cm across, and a chest film is about 36 cm wide."""
Lungs = tuple[np.ndarray, np.ndarray]
"""The patient's right and left, as `find_lungs` gives them."""


class Drawn(NamedTuple):
    """`region` is the film's size, and 1 where the finding is.

    A `faint` finding teaches only where to look. As a case that cannot be seen, it would teach that healthy lungs,
    which are the ones drawn on, are suspect. `likes` are the labels that a radiologist might give it as well.
    """

    label: str
    region: np.ndarray
    side: str | None = None
    zone: str | None = None
    size: str | None = None
    faint: bool = False
    likes: tuple[str, ...] = ()


class Drawing(Settings):
    """The share of the films with plain lungs that get each."""

    lesions: float = 0.0
    pneumothoraces: float = 0.0
    consolidations: float = 0.0
    devices: float = 0.0
    drains: float = 0.0
    """Most real pneumothoraces have a drain. Drains in films without one keep the tube from giving it away."""

    def __call__(self, pixels: np.ndarray, lungs: Lungs, random: Random) -> Iterator[Drawn]:
        """Draws on a square film of values from 0 to 1, in place."""
        for share, draw in (
            (self.pneumothoraces, pneumothorax),
            (self.consolidations, consolidation),
            (self.lesions, lesions),
            (self.devices, device),
            (self.drains, drain),
        ):
            if random.random() < share:
                yield draw(pixels, lungs, random)


def lesions(pixels: np.ndarray, lungs: Lungs, random: Random) -> Drawn:
    """One lesion, or at times several."""
    each = [lesion(pixels, lungs, random) for _ in range(random.choice([1, 1, 1, 1, 1, 2, 3, 6]))]
    sides, zones = {one.side for one in each}, {one.zone for one in each}
    return Drawn(
        "lung lesion",
        np.any([one.region for one in each], axis=0),
        side=sides.pop() if len(sides) == 1 else "bilateral",
        zone=zones.pop() if len(zones) == 1 else None,
        size="severe" if any(one.size == "severe" for one in each) else "mild",
        faint=all(one.faint for one in each),
        likes=("lung opacity",),
    )


def lesion(pixels: np.ndarray, lungs: Lungs, random: Random) -> Drawn:
    """The shadow of a lobulated ball, from a faint nodule to a mass."""
    size, left = len(pixels), random.random() < 0.5
    cells = np.argwhere(lungs[left])
    row, column = cells[random.randrange(len(cells))]
    share = math.exp(random.uniform(math.log(0.013), math.log(0.085)))
    down, across = np.ogrid[:size, :size]
    offset = (across - (column + random.random()) * size / GRID) + 1j * (down - (row + random.random()) * size / GRID)
    angle = np.angle(offset).astype(np.float32)
    outline = 1 + sum(random.uniform(0, 0.3 / k) * np.cos(k * angle + random.uniform(0, 7)) for k in (2, 3, 4, 6))
    ball = (1 - (np.abs(offset) / (share * size * outline)) ** 2).clip(0) ** random.uniform(0.35, 1)
    shadow = ndimage.gaussian_filter(ball, random.uniform(0.04, 0.25) * share * size)
    _attenuate(pixels, shadow * random.uniform(0.16, 0.36) * (share / 0.02) ** 0.5)
    side, grade = "left" if left else "right", "severe" if share > MASS_RADIUS else "mild"
    return Drawn("lung lesion", ball > 0, side, _zone(row, cells), grade, faint=share * size < FAINT_WIDTH)


def consolidation(pixels: np.ndarray, lungs: Lungs, random: Random) -> Drawn:
    """Mottled, ill-defined patches in one lung or both. They teach that not every patch is a mass."""
    size, sides = len(pixels), random.choice([[0], [1], [0, 1]])
    noise = np.random.default_rng(random.getrandbits(63))
    down, across = np.ogrid[:GRID, :GRID]
    extent, zones = np.zeros((GRID, GRID), np.float32), set()
    for left in sides:
        cells = np.argwhere(lungs[left])
        within = ndimage.gaussian_filter(ndimage.binary_dilation(lungs[left], iterations=2).astype(np.float32), 1.2)
        for _ in range(random.choice([1, 1, 2, 3])):
            row, column = cells[int(len(cells) * random.random() ** 0.7)]  # More often low in the lung.
            reach = ((down - row) / random.uniform(3.5, 11)) ** 2 + ((across - column) / random.uniform(4, 10)) ** 2
            extent = np.maximum(extent, within * np.exp(-reach))
            zones.add(_zone(row, cells))
    extent = _enlarged(extent, size)
    mottle = sum(
        random.uniform(0.3, 1) * weight * _enlarged(noise.standard_normal((cells, cells)), size)
        for cells, weight in ((12, 0.3), (28, 0.3), (60, 0.25), (110, 0.12))
    )
    _attenuate(pixels, random.uniform(0.35, 0.95) * np.tanh(1.3 * extent * np.maximum(1 + mottle, 0)))
    side = "bilateral" if len(sides) == 2 else "left" if sides[0] else "right"
    likes = ("consolidation", "pneumonia", "atelectasis", "edema")
    return Drawn("lung opacity", extent > 0.3, side, zones.pop() if len(zones) == 1 else None, likes=likes)


def pneumothorax(pixels: np.ndarray, lungs: Lungs, random: Random) -> Drawn:
    """The lung shrinks, and leaves a dark gap without markings behind a thin line.

    It parts from its apex or its side, or collapses to a dense stump at its hilum.
    """
    size, left = len(pixels), random.random() < 0.5
    cells = np.argwhere(lungs[left])
    top, bottom = cells[:, 0].min(), cells[:, 0].max()
    root = np.array([top + random.uniform(0.6, 1) * (bottom - top), (cells[:, 1].min if left else cells[:, 1].max)()])
    shrinkage = np.array([random.uniform(0.62, 0.95), random.uniform(random.choice([0.65, 0.9]), 1)])
    if collapsed := random.random() < 0.3:
        root[0] = top + random.uniform(0.5, 0.75) * (bottom - top)
        shrinkage = random.uniform(0.3, 0.7) * np.array([random.uniform(0.9, 1.2), random.uniform(0.7, 1.1)])
    cavity = ndimage.gaussian_filter(lungs[left].astype(np.float32), 2.0)
    lung = ndimage.affine_transform(cavity, 1 / shrinkage, root - root / shrinkage, order=1)
    cavity, lung = _enlarged(cavity, size), _enlarged(lung, size)
    # The mediastinum and the diaphragm hide the lung's edge.
    down, across = np.ogrid[0 : GRID : size * 1j, 0 : GRID : size * 1j]
    open_side = (((bottom + 4 if collapsed else root[0]) - down) / 8).clip(0, 1) * (np.abs(across - root[1]) / 5).clip(
        0, 1
    )
    within = ((cavity - 0.2) / 0.25).clip(0, 1) * open_side
    beyond_edge = (0.33 - lung) / (np.hypot(*np.gradient(lung)) + 1e-3)  # In pixels.
    gap = within * (beyond_edge + 0.5).clip(0, 1)
    smooth = ndimage.gaussian_filter(pixels, size / 110)
    darker = smooth - random.uniform(0.03, 0.13) * (0.4 + smooth)
    if collapsed:  # The vessels' broad shadow goes too, and only the ribs stay.
        lung_grey = ndimage.gaussian_filter(smooth, size / 30)
        darker -= random.uniform(0.3, 0.8) * (lung_grey - np.quantile(lung_grey[cavity > 0.5], 0.2)).clip(0, 0.2)
    pixels += gap * (darker + random.uniform(0.25, 0.7) * (pixels - smooth) - pixels)
    line = within * np.exp(-((beyond_edge / (0.5 + size / 450)) ** 2))
    density = random.uniform(0, 0.07) + collapsed * random.uniform(0.2, 1) * (0.8 - shrinkage.mean())
    _attenuate(pixels, line * random.uniform(0.02, 0.12) + (0.5 - beyond_edge).clip(0, 1) * cavity * density)
    at_apex = (1 - shrinkage[0]) * (root[0] - top) * size / GRID
    return Drawn(
        "pneumothorax",
        gap + line > 0.3,
        "left" if left else "right",
        faint=at_apex < FAINT_WIDTH,
        likes=("atelectasis", "lung opacity") if collapsed else (),
    )


def device(pixels: np.ndarray, lungs: Lungs, random: Random) -> Drawn:
    """A central line, a port or pacemaker with its lead, or an enteric tube."""
    side = random.choice([-1, 1])
    cava = [(-0.16, 0.25), (-0.18, random.uniform(0.35, 0.6))]
    kind, path = random.choice(
        [
            ("line", [(0.25 * side, -0.25), (0.2 * side - 0.03, 0.08), *cava]),
            ("line", [(1.3 * side, 0.4), (0.8 * side, 0.13), (0.35 * side, 0.12), *cava]),
            ("port", [(0.65 * side, 0.33), (0.55 * side, 0.1), (0.25 * side, 0.1), *cava]),
            ("pacemaker", [(0.75, 0.3), (0.5, 0.12), (0.1, 0.17), (-0.17, 0.38), (-0.1, 0.8), (0.4, 0.92)]),
            ("line", [(0, -0.3), (0.02, 0.3), (0.05, 0.85), (0.25, 1.1), (0.55, 1.2)]),
        ]
    )
    finer = 2 * len(pixels)
    curve = finer * _course(path, lungs, random)
    canvas = Image.new("L", (finer, finer))
    pen, width = ImageDraw.Draw(canvas), random.uniform(0.004, 0.009)
    pen.line(curve.ravel().tolist(), fill=random.randint(35, 100), width=max(1, round(width * finer)))
    if radius := {"port": 0.022, "pacemaker": 0.06}.get(kind):
        reach = [radius * finer * random.uniform(0.75, 1.2) for _ in "xy"]
        pen.ellipse([*(curve[0] - reach), *(curve[0] + reach)], fill=random.randint(110, 250))
    shadow = np.asarray(canvas.reduce(2), np.float32) / 255
    _attenuate(pixels, shadow * (2 if kind == "pacemaker" else 1))
    return Drawn("support devices", shadow > 0.02)


def drain(pixels: np.ndarray, lungs: Lungs, random: Random) -> Drawn:
    """A wide chest tube with its opaque stripe, or a thin catheter that ends in a pigtail."""
    side, entry = random.choice([-1, 1]), random.uniform(0.45, 0.95)
    across, down = (
        random.uniform(0.3, 0.7),
        random.choice([random.uniform(0.03, 0.25)] * 3 + [random.uniform(0.3, 0.9)]),
    )
    path = [(1.45, entry + 0.25), (1.0, entry), (0.45 + across / 2, 0.55 * entry + 0.45 * down), (across, down)]
    finer = 2 * len(pixels)
    curve = finer * _course([(x * side, y) for x, y in path], lungs, random)
    if random.random() < 0.3:
        heading = np.arctan2(*(curve[-1] - curve[-2])[::-1])
        turns = np.exp(1j * (heading + side * (np.linspace(0, 6, 20) - np.pi / 2)))
        loop = finer * random.uniform(0.015, 0.025) * (turns - turns[0])
        strokes = [(np.vstack([curve, curve[-1] + np.c_[loop.real, loop.imag]]), 0.008, random.randint(60, 150))]
    else:
        width, wall = random.uniform(0.016, 0.028), random.randint(25, 70)
        stripe, bright = curve + finer * width * random.uniform(-0.35, 0.35), random.randint(90, 190)
        strokes = [(curve, width, wall), (curve, 0.6 * width, wall // 3)]
        strokes += [(stripe[:-7], 0.004, bright), (stripe[-6:], 0.004, bright)]  # The gap marks a side hole.
    canvas = Image.new("L", (finer, finer))
    for points, width, grey in strokes:
        ImageDraw.Draw(canvas).line(points.ravel().tolist(), grey, max(1, round(width * finer)), joint="curve")
    shadow = np.asarray(canvas.reduce(2), np.float32) / 255
    _attenuate(pixels, shadow)
    return Drawn("support devices", shadow > 0.02)


def _course(path: list[tuple[float, float]], lungs: Lungs, random: Random) -> np.ndarray:
    """(40, 2): a smooth curve near `path`, in shares of the film. In `path`, -1 to 1 and 0 to 1 span the lungs."""
    cells = np.argwhere(lungs[0] | lungs[1]) / GRID
    (top, first), (bottom, last) = cells.min(axis=0), cells.max(axis=0)
    points = np.array([(x + random.gauss(0, 0.035), y + random.gauss(0, 0.02)) for x, y in path])
    points = points * ((last - first) / 2, bottom - top) + ((first + last) / 2, top)
    return CubicSpline(range(len(points)), points, bc_type="natural")(np.linspace(0, len(points) - 1, 40))


def _zone(row: int, cells: np.ndarray) -> str:
    return ZONES[int(len(ZONES) * (row - cells[:, 0].min()) / (np.ptp(cells[:, 0]) + 1))]


def _enlarged(grid: np.ndarray, size: int) -> np.ndarray:
    return np.asarray(Image.fromarray(grid.astype(np.float32)).resize((size, size)))


def _attenuate(pixels: np.ndarray, thickness: np.ndarray) -> None:
    """More tissue in the beam's way brightens dark lung most, and white bone hardly at all."""
    pixels[:] = 1 - (1 - pixels) * np.exp(-thickness)
