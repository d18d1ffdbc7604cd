"""The pages' HTML. It all comes from templates, which escape every value."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined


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
