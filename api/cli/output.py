"""The two streams of the command line: results on standard output, progress and messages on standard error."""

import json
import re
from collections.abc import Iterable

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment

from cxr_report.clinical.errors import describe

# C0 and C1 controls start terminal escapes, and bidirectional overrides reorder what is shown.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class TextConsole(Console):
    """A console that shows strings as they are. Style with `rich.text.Text` or `style=`, since markup is off."""

    def __init__(self, *, stderr: bool = False) -> None:
        super().__init__(stderr=stderr, markup=False, emoji=False, highlight=False)

    def render(self, renderable: RenderableType, options: ConsoleOptions | None = None) -> Iterable[Segment]:
        for segment in super().render(renderable, options):
            yield segment if segment.control else Segment(_UNPRINTABLE.sub("", segment.text), segment.style)


stdout = TextConsole()
stderr = TextConsole(stderr=True)


def print_json(value: object) -> None:
    """Print one JSON document, unwrapped and uncoloured, for another program to read."""
    print(json.dumps(value, indent=2), flush=True)


def print_message(message: str) -> None:
    """Tell the user something that is not a result."""
    stderr.print(message, soft_wrap=True)


def print_error(error: Exception) -> None:
    stderr.print(f"Error: {describe(error)}", style="red", soft_wrap=True)
