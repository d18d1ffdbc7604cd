"""The limits on an image, and the one way in which a bad file is refused."""

import logging
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from PIL import Image

from cxr_report.clinical.errors import InputError

MAX_PIXELS = 64_000_000
MAX_FILE_BYTES = 256_000_000
TOO_MANY_PIXELS = f"the image is over the limit of {MAX_PIXELS // 10**6} million pixels"
TOO_MANY_BYTES = f"the file is over the limit of {MAX_FILE_BYTES // 10**6} MB"
DAMAGED = "the file is truncated or damaged"

_IGNORE_READERS = ("ignore", None, Warning, re.compile(r"(pydicom|PIL)\b"), 0)


def film_name(source: object) -> str:
    """What a message calls an image: its file's name alone, since archives name folders after patients."""
    path = source if isinstance(source, str | os.PathLike) else getattr(source, "filename", "")
    return " ".join(Path(path).name.split()) or "image"


def check_file(path: Path) -> None:
    """Refuse what cannot be an image within the limits, without opening it."""
    if re.match(r"[A-Za-z]{2,}:[/\\]", str(path)):
        raise InputError("URLs are never fetched: download the image and give its path")
    if not path.is_file():
        raise InputError("this is a folder, not an image" if path.is_dir() else "no such file")
    size = path.stat().st_size
    if size == 0:
        raise InputError("the file is empty")
    if size > MAX_FILE_BYTES:
        raise InputError(TOO_MANY_BYTES)


def check_size(width: int, height: int, frames: int = 1) -> None:
    """Refuse an image from its header, before any pixel is decoded."""
    if width * height > MAX_PIXELS:
        raise InputError(f"{TOO_MANY_PIXELS} ({width} x {height})")
    if width * height == 0:
        raise InputError("the image has no pixels")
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
