"""What the pages share. All their HTML comes from panels.html, which escapes every value."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import gradio as gr
from jinja2 import Environment, StrictUndefined

# One queue for every page, one event at a time: the calls share tokenizers, and each already uses every core.
IN_TURN: dict[str, Any] = {
    "concurrency_id": "models",
    "concurrency_limit": 1,
    "api_visibility": "private",
    "show_progress": "minimal",
}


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


@cache
def _macros() -> Any:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    source = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    return environment.from_string(source, globals={"pieces": pieces}).module


def render(macro: str, *values: Any, **named: Any) -> str:
    return str(getattr(_macros(), macro)(*values, **named))


def report_box() -> gr.Textbox:
    return gr.Textbox(label="Report", placeholder="Paste a whole report, or its findings alone.", lines=12)
