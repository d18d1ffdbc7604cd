"""A file, PIL image or array to a film as a radiologist sees it."""

import os
from pathlib import Path

import numpy as np
from PIL import Image

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.dicom import is_dicom, read_dicom
from cxr_report.imaging.files import check_file, film_name, reading
from cxr_report.imaging.raster import check_raster, grey_from_array, grey_from_image, open_raster

FilmSource = str | os.PathLike[str] | Image.Image | np.ndarray

# Larger films are reduced by a whole factor, to no less than this: the models see far fewer pixels.
KEPT_SIDE = 1024


def read_film(source: FilmSource) -> Image.Image:
    """Return the film in mode "F", stretched to 0..1 with bone white, at its own aspect ratio.

    Raises:
        InputError: The source is missing, damaged or past a limit, or its DICOM tags say it is no chest radiograph.

    Example:
        >>> from cxr_report.imaging.sample import sample_path
        >>> read_film(sample_path()).size
        (1841, 1955)
    """
    with reading(film_name(source)):
        grey = _grey(source).convert("F")
    grey = grey.reduce(max(1, min(grey.size) // KEPT_SIDE))
    return Image.fromarray(_stretch(np.asarray(grey)))


def _grey(source: FilmSource) -> Image.Image:
    if isinstance(source, np.ndarray):
        return grey_from_array(source)
    if isinstance(source, Image.Image):
        check_raster(source)
        return grey_from_image(source)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"expected a path, a PIL image or an array, not {type(source).__name__}")
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path.expanduser raises on a name such as "~1.dcm")
    check_file(path)
    if is_dicom(path):
        return grey_from_array(read_dicom(path))
    with open_raster(path) as image:
        check_raster(image)
        image.draft("L", (KEPT_SIDE, KEPT_SIDE))
        return grey_from_image(image)


def _stretch(pixels: np.ndarray) -> np.ndarray:
    """Darkest to 0 and brightest to 1, leaving out stray values such as a label at 65,535 on a 12-bit film."""
    low, high = pixels.min(), pixels.max()
    step = max(1, min(pixels.shape) // 64)
    dark, bright = np.percentile(pixels[::step, ::step], [1, 99])
    floor, ceiling = dark - (bright - dark), bright + (bright - dark)
    if low < floor or high > ceiling:
        usual = pixels[(pixels >= floor) & (pixels <= ceiling)]
        low, high = usual.min(), usual.max()
        pixels = pixels.clip(low, high)
    return (pixels - low) / (high - low or 1)
