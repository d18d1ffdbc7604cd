"""An image, in any form that a caller may hold it in, to a film as a radiologist sees it."""

import copy
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np
from PIL import Image
from pydicom import Dataset

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.dicom import is_dicom, read_dicom, read_header
from cxr_report.imaging.files import File, check_file, check_path, film_name, opened, reading
from cxr_report.imaging.framing import Frame, find_film
from cxr_report.imaging.raster import check_raster, grey_from_array, grey_from_file, grey_from_image


@runtime_checkable
class Tensor(Protocol):
    """A torch tensor, known by its methods so that reading a film needs no torch."""

    def detach(self) -> Any: ...


FilmSource = str | os.PathLike[str] | bytes | Image.Image | np.ndarray | Tensor | Dataset | Mapping[str, Any]
"""A mapping is an undecoded `datasets` image."""
IMAGE_TYPES = (str, os.PathLike, bytes, bytearray, memoryview, Image.Image, np.ndarray, Tensor, Dataset)

# Larger films are reduced by a whole factor, to no less than this: the models see far fewer pixels.
KEPT_SIDE = 1024


def is_image(source: object) -> bool:
    """Whether `read_film` takes this as one image."""
    return isinstance(source, IMAGE_TYPES) or (
        isinstance(source, Mapping) and bool(source) and source.keys() <= {"bytes", "path"}
    )


def read_film(source: FilmSource, *, ignore_tags: bool = False) -> Image.Image:
    """Return the whole picture in mode "F", stretched to 0..1 with bone white, at its own aspect ratio.

    Args:
        ignore_tags: Read a DICOM whose modality or body part says that it is no chest radiograph.

    Raises:
        InputError: The source is missing, damaged or past a limit, or its DICOM tags say it is no chest radiograph.

    Example:
        >>> from cxr_report.imaging.sample import sample_path
        >>> read_film(sample_path()).size
        (1841, 1955)
    """
    with reading(film_name(source)):
        grey = _grey(_content(source), ignore_tags)
    # The film decides both steps, so that its pixels are the same whatever surrounds it.
    frame = find_film(grey)
    grey, frame = _reduced(grey.convert("F"), frame)
    return Image.fromarray(_stretch(np.asarray(grey), frame))


def dicom_header(source: FilmSource) -> Dataset | None:
    """The tags of a source that is DICOM and has a readable header. `read_film` says what is wrong with any other.

    Raises:
        InputError: The source is no image at all, or a path with no file.
    """
    with reading(film_name(source)):
        content = _content(source)
    if not isinstance(content, Path | bytes):
        return content if isinstance(content, Dataset) else None
    try:
        with reading(""):
            check_file(content)
            return read_header(content) if is_dicom(content) else None
    except InputError:
        return None


def _content(source: Any) -> File | Image.Image | np.ndarray | Dataset:
    if not is_image(source):
        kinds = "a path, bytes, a PIL image, an array, a tensor or a pydicom data set"
        raise InputError(f"expected {kinds}, not {type(source).__name__}")
    if isinstance(source, Mapping):
        return _content(source.get("path") if source.get("bytes") is None else source["bytes"])
    if isinstance(source, str | os.PathLike):
        check_path(path := Path(os.path.expanduser(source)))  # noqa: PTH111 (Path.expanduser raises on "~1.dcm")
        return path
    if isinstance(source, bytearray | memoryview):
        return bytes(source)
    if isinstance(source, Dataset):
        return copy.deepcopy(source)  # pydicom rewrites an element even on reading it
    return source.detach().cpu().float().numpy() if isinstance(source, Tensor) else source


def _grey(content: File | Image.Image | np.ndarray | Dataset, ignore_tags: bool) -> Image.Image:
    if isinstance(content, np.ndarray):
        return grey_from_array(content)
    if isinstance(content, Image.Image):
        check_raster(content)
        return grey_from_image(content)
    if not isinstance(content, Dataset):
        check_file(content)
        if not is_dicom(content):
            with opened(content) as file:
                return grey_from_file(file)
    return grey_from_array(read_dicom(content, ignore_tags=ignore_tags))


def _reduced(picture: Image.Image, frame: Frame) -> tuple[Image.Image, Frame]:
    """The blocks start at the film's corner, and none of the film's takes in any of its surroundings."""
    factor = min(frame.size) // KEPT_SIDE
    if factor < 2:
        return picture, frame
    whole = picture.reduce(factor, (frame.left % factor, frame.top % factor, *picture.size))
    film, left, top = picture.reduce(factor, frame), frame.left // factor, frame.top // factor
    whole.paste(film, (left, top))
    return whole, Frame(left, top, left + film.width, top + film.height)


def _stretch(pixels: np.ndarray, frame: Frame) -> np.ndarray:
    """Darkest to 0 and brightest to 1, leaving out strays such as a label or a border at 65,535 on a 12-bit film."""
    low, high, film = pixels.min(), pixels.max(), frame.within(pixels)
    step = max(1, min(film.shape) // 64)
    dark, bright = np.percentile(film[::step, ::step], [1, 99])
    floor, ceiling = dark - (bright - dark), bright + (bright - dark)
    if low < floor or high > ceiling:
        usual = film[(film >= floor) & (film <= ceiling)]
        low, high = usual.min(), usual.max()
        pixels = pixels.clip(low, high)
    return (pixels - low) / (high - low or 1)
