"""Films decoded once, and kept on disk at about the size at which they are trained on."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw
from safetensors.numpy import load_file, save_file

from cxr_report.clinical.saving import whole
from cxr_report.datasets_scripts.study import Box
from cxr_report.imaging.framing import Frame, find_film
from cxr_report.imaging.overlay import display_image
from cxr_report.imaging.read import read_film
from cxr_report.modeling.common.films import CROP_SHARE, Framing
from cxr_report.training.augment.lungs import find_lungs

SPARE = 1.5
"""A film is kept this much larger than it is shown, so that zooming loses no detail. A crop has its own margin."""


class CachedFilm(NamedTuple):
    """A film in bytes, cut to its `frame` within a picture of `whole` pixels, and its lungs if they were found."""

    film: Image.Image
    frame: Frame
    whole: tuple[int, int]
    lungs: tuple[np.ndarray, np.ndarray] | None

    def at(self, size: int | None = None) -> Image.Image:
        """With values from 0 to 1, as `read_film` gives them. With a `size`, squeezed to a square of that side."""
        film = self.film.resize((size, size), Image.Resampling.BILINEAR) if size else self.film
        return Image.fromarray(np.asarray(film, np.float32) / 255)

    def region(self, boxes: Sequence[Box], size: int) -> np.ndarray:
        """(size, size), true within the boxes."""
        mask = Image.new("L", self.whole)
        for _, *edges in boxes:
            ImageDraw.Draw(mask).rectangle((np.array(edges) * (self.whole * 2)).tolist(), fill=255)
        return np.asarray(mask.resize((size, size), Image.Resampling.BOX, box=self.frame)) > 0


@dataclass(frozen=True)
class FilmCache:
    """`cache[path]` is a film for a model that sees `size` pixels. Whichever process first asks for one stores it."""

    folder: Path
    size: int
    framing: Framing

    def __getitem__(self, path: str) -> CachedFilm:
        name = hashlib.sha256(repr((path, Path(path).stat().st_mtime, self.size, self.framing)).encode()).hexdigest()
        file = self.folder / name[:2] / f"{name[:32]}.safetensors"
        if not file.exists():
            with whole(file) as new:
                save_file(self._decoded(path), new)
        stored = load_file(file)
        *frame, width, height = stored["place"].tolist()
        lungs = (stored["lungs"][0], stored["lungs"][1]) if len(stored["lungs"]) else None
        return CachedFilm(Image.fromarray(stored["film"]), Frame(*frame), (width, height), lungs)

    def width(self, path: str) -> int:
        return self[path].film.width

    def _decoded(self, path: str) -> dict[str, np.ndarray]:
        picture = read_film(path)
        frame = find_film(picture) if self.framing == "find" else Frame(0, 0, *picture.size)
        film = picture.crop(frame)
        spare = 1 / CROP_SHARE if self.framing == "crop" else SPARE
        scale = min(1, spare * self.size / min(film.size))
        film = film.resize((round(film.width * scale), round(film.height * scale)), Image.Resampling.BILINEAR)
        film = display_image(film)
        lungs = np.array(find_lungs(film) or (), bool)
        return {"film": np.asarray(film), "place": np.array([*frame, *picture.size]), "lungs": lungs}
