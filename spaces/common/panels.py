"""The pages' HTML. It all comes from templates, which escape every value, and its pictures travel inside it."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from PIL import Image, ImageOps

from cxr_report.imaging.overlay import display_image
from cxr_report.imaging.read import FilmSource, read_film


class Mark(NamedTuple):
    """A stretch of text to highlight. `kind` is its CSS class and `title` its tooltip."""

    start: int
    end: int
    kind: str
    title: str


def pieces(text: str, marks: Iterable[Mark]) -> Iterator[tuple[str, Mark | None]]:
    """The whole text in order, each piece with its mark. Of marks that overlap, the first wins."""
    at = 0
    for mark in sorted(marks, key=lambda mark: mark.start):
        if mark.start >= at:
            yield text[at : mark.start], None
            yield text[mark.start : mark.end], mark
            at = mark.end
    yield text[at:], None


_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parents[1]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["pieces"] = pieces


def macros(template: str = "common/panels.html") -> Any:
    """The macros of a template in `spaces/`, as functions that give HTML."""
    return _TEMPLATES.get_template(template).module


def film_url(film: FilmSource, side: int) -> str:
    """A film as a JPEG of at most `side` pixels each way, whatever its tags say that it is. No tag goes with it."""
    picture = ImageOps.contain(read_film(film, ignore_tags=True), (side, side), Image.Resampling.BILINEAR)
    return image_url(display_image(picture), "jpeg", quality=90)


def image_url(image: Image.Image, kind: str, **options: Any) -> str:
    image.save(file := BytesIO(), kind, **options)
    return data_url(file.getvalue(), f"image/{kind}")


def data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"
