"""The limits on an image, and the one way in which a bad file is refused."""

import logging
import os
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path, PureWindowsPath
from typing import BinaryIO, cast

from PIL import Image

from cxr_report.clinical.errors import InputError

File = Path | bytes
"""A file on disk or in memory."""

MAX_PIXELS = 64_000_000
MAX_ASPECT = 10
MAX_FILE_BYTES = 256_000_000
TOO_MANY_PIXELS = f"the image is over the limit of {MAX_PIXELS // 10**6} million pixels"
TOO_MANY_BYTES = f"the file is over the limit of {MAX_FILE_BYTES // 10**6} MB"
DAMAGED = "the file is truncated or damaged"
OVERRULE = "If that is wrong, pass ignore_tags=True (--ignore-tags)"
DICOM_SUFFIXES = (".dcm", ".dicom")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp", ".jp2")

_IGNORE_READERS = ("ignore", None, Warning, re.compile(r"(pydicom|PIL)\b"), 0)


def film_name(source: object, unnamed: str = "image") -> str:
    """What a message calls an image: its file's name alone, since archives name folders after patients.

    A path that leads to no file may end in such a folder, so it is named only if it ends as an image's does.
    """
    path = source.get("path") if isinstance(source, Mapping) else getattr(source, "filename", source)
    name = PureWindowsPath(path).name if isinstance(path, str | os.PathLike) else ""  # either kind of slash
    if isinstance(source, str | os.PathLike) and not os.path.isfile(os.path.expanduser(source)):  # noqa: PTH111, PTH113
        name = name if name.lower().endswith(DICOM_SUFFIXES + PICTURE_SUFFIXES) else ""
    return " ".join(name.split()) or unnamed


def check_path(path: Path) -> None:
    """Refuse a path that leads to no file."""
    if re.match(r"[A-Za-z]{2,}:[/\\]", str(path)):
        raise InputError("URLs are never fetched: download the image and give its path")
    if not path.is_file():
        raise InputError("this is a folder, not an image" if path.is_dir() else "no such file")


def check_file(file: File) -> None:
    """Refuse what cannot be an image within the limits, without opening it."""
    size = len(file) if isinstance(file, bytes) else file.stat().st_size
    if size == 0:
        raise InputError("the file is empty")
    if size > MAX_FILE_BYTES:
        raise InputError(TOO_MANY_BYTES)


def opened(file: File) -> BinaryIO:
    return BytesIO(file) if isinstance(file, bytes) else file.open("rb")


def check_size(width: int, height: int, frames: int = 1) -> None:
    """Refuse an image from its header, before any pixel is decoded."""
    if width * height > MAX_PIXELS:
        raise InputError(f"{TOO_MANY_PIXELS} ({width} x {height})")
    if width * height == 0:
        raise InputError("the image has no pixels")
    if max(width, height) > MAX_ASPECT * min(width, height):
        raise InputError(f"its shape is no radiograph's: {width} x {height}, and the limit is {MAX_ASPECT} to 1")
    if frames > 1:
        raise InputError(f"the file holds {frames} frames, and a chest radiograph has one")


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn any failure into one line that names the file, and drop the libraries' own words, which quote tag values."""

    def drop(record: logging.LogRecord) -> bool:
        return False

    # Files are read in threads, where `warnings.catch_warnings` would restore another thread's filters.
    filters, logger = cast(list[object], warnings.filters), logging.getLogger("pydicom")
    filters.insert(0, _IGNORE_READERS)
    logger.addFilter(drop)
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}.") from None
    except Image.DecompressionBombError:
        raise InputError(f"{name}: {TOO_MANY_PIXELS}.") from None
    except PermissionError:
        raise InputError(f"{name}: no permission to read the file.") from None
    except (MemoryError, ImportError):
        raise
    except Exception:  # the parsers and codecs raise a dozen unrelated types on a broken file
        raise InputError(f"{name}: {DAMAGED}.") from None
    finally:
        logger.removeFilter(drop)
        filters.remove(_IGNORE_READERS)
