"""Lesions, pneumothoraces and devices drawn into real films, which have too few of them to learn from."""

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
Lungs = tuple[np.ndarray, np.ndarray]
"""The patient's right and left, as `find_lungs` gives them."""


class Drawn(NamedTuple):
    """`region` is the film's size, and 1 where the finding is.

    A `faint` finding teaches only where to look. As a case that cannot be seen, it would teach that healthy lungs,
    which are the ones drawn on, are suspect.
    """

    label: str
    region: np.ndarray
    side: str | None = None
    zone: str | None = None
    faint: bool = False


class Drawing(Settings):
    """The share of the films with plain lungs that get each."""

    lesions: float = 0.0
    pneumothoraces: float = 0.0
    devices: float = 0.0

    def __call__(self, pixels: np.ndarray, lungs: Lungs, random: Random) -> Iterator[Drawn]:
        """Draws on a square film of values from 0 to 1, in place."""
        for share, draw in ((self.pneumothoraces, pneumothorax), (self.lesions, lesion), (self.devices, device)):
            if random.random() < share:
                yield draw(pixels, lungs, random)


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
    height = (row - cells[:, 0].min()) / (np.ptp(cells[:, 0]) + 1)
    side, zone = "left" if left else "right", ZONES[int(height * len(ZONES))]
    return Drawn("lung lesion", ball > 0, side, zone, faint=share * size < FAINT_WIDTH)


def pneumothorax(pixels: np.ndarray, lungs: Lungs, random: Random) -> Drawn:
    """The lung shrinks from its apex or its side, and leaves a dark gap without markings behind a thin line."""
    size, left = len(pixels), random.random() < 0.5
    cells = np.argwhere(lungs[left])
    top, bottom = cells[:, 0].min(), cells[:, 0].max()
    root = np.array([top + random.uniform(0.6, 1) * (bottom - top), (cells[:, 1].min if left else cells[:, 1].max)()])
    shrinkage = np.array([random.uniform(0.62, 0.95), random.uniform(random.choice([0.65, 0.9]), 1)])
    cavity = ndimage.gaussian_filter(lungs[left].astype(np.float32), 2.0)
    lung = ndimage.affine_transform(cavity, 1 / shrinkage, root - root / shrinkage, order=1)
    cavity, lung = (np.asarray(Image.fromarray(part).resize((size, size))) for part in (cavity, lung))
    # The mediastinum and the diaphragm hide the lung's edge.
    down, across = np.ogrid[0 : GRID : size * 1j, 0 : GRID : size * 1j]
    open_side = ((root[0] - down) / 8).clip(0, 1) * (np.abs(across - root[1]) / 5).clip(0, 1)
    within = ((cavity - 0.2) / 0.25).clip(0, 1) * open_side
    beyond_edge = (0.33 - lung) / (np.hypot(*np.gradient(lung)) + 1e-3)  # In pixels.
    gap = within * (beyond_edge + 0.5).clip(0, 1)
    smooth = ndimage.gaussian_filter(pixels, size / 110)
    darker = smooth - random.uniform(0.03, 0.13) * (0.4 + smooth)
    pixels += gap * (darker + random.uniform(0.25, 0.7) * (pixels - smooth) - pixels)
    line = within * np.exp(-((beyond_edge / (0.5 + size / 450)) ** 2))
    _attenuate(pixels, line * random.uniform(0.02, 0.12) + (lung > 0.33) * cavity * random.uniform(0, 0.07))
    at_apex = (1 - shrinkage[0]) * (root[0] - top) * size / GRID
    return Drawn("pneumothorax", gap + line > 0.3, "left" if left else "right", faint=at_apex < FAINT_WIDTH)


def device(pixels: np.ndarray, lungs: Lungs, random: Random) -> Drawn:
    """A central line, a port or pacemaker with its lead, an enteric tube, or a chest drain."""
    cells = np.argwhere(lungs[0] | lungs[1]) / GRID
    (top, first), (bottom, last) = cells.min(axis=0), cells.max(axis=0)
    side = random.choice([-1, 1])
    # Across from -1 to 1 and down from 0 to 1 span the lungs.
    cava = [(-0.16, 0.25), (-0.18, random.uniform(0.35, 0.6))]
    kind, path = random.choice(
        [
            ("line", [(0.25 * side, -0.25), (0.2 * side - 0.03, 0.08), *cava]),
            ("line", [(1.3 * side, 0.4), (0.8 * side, 0.13), (0.35 * side, 0.12), *cava]),
            ("port", [(0.65 * side, 0.33), (0.55 * side, 0.1), (0.25 * side, 0.1), *cava]),
            ("pacemaker", [(0.75, 0.3), (0.5, 0.12), (0.1, 0.17), (-0.17, 0.38), (-0.1, 0.8), (0.4, 0.92)]),
            ("line", [(0, -0.3), (0.02, 0.3), (0.05, 0.85), (0.25, 1.1), (0.55, 1.2)]),
            ("drain", [(1.25 * side, 0.9), (0.85 * side, 0.68), (0.6 * side, 0.4), (0.42 * side, 0.12)]),
        ]
    )
    finer = 2 * len(pixels)
    points = np.array([(x + random.gauss(0, 0.035), y + random.gauss(0, 0.02)) for x, y in path])
    points = finer * (points * ((last - first) / 2, bottom - top) + ((first + last) / 2, top))
    curve = CubicSpline(range(len(points)), points, bc_type="natural")(np.linspace(0, len(points) - 1, 40))
    canvas = Image.new("L", (finer, finer))
    pen, width = ImageDraw.Draw(canvas), random.uniform(0.004, 0.009) * (2.2 if kind == "drain" else 1)
    pen.line(curve.ravel().tolist(), fill=random.randint(35, 100), width=max(1, round(width * finer)))
    if radius := {"port": 0.022, "pacemaker": 0.06}.get(kind):
        reach = [radius * finer * random.uniform(0.75, 1.2) for _ in "xy"]
        pen.ellipse([*(points[0] - reach), *(points[0] + reach)], fill=random.randint(110, 250))
    shadow = np.asarray(canvas.reduce(2), np.float32) / 255
    _attenuate(pixels, shadow * (2 if kind == "pacemaker" else 1))
    return Drawn("support devices", shadow > 0.02)


def _attenuate(pixels: np.ndarray, thickness: np.ndarray) -> None:
    """More tissue in the beam's way brightens dark lung most, and white bone hardly at all."""
    pixels[:] = 1 - (1 - pixels) * np.exp(-thickness)
