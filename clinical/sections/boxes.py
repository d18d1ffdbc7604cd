"""The tick boxes of a form. A choice that is not ticked says nothing."""

import re
from collections.abc import Iterator

from cxr_report.clinical.facts import Span

TICKED = r"\[ ?[xX✓✔✗✘√+*] ?\]|\([xX]\)|[☑☒✓✔]"
_EMPTY = r"\[[ _]{0,3}\]|\( \)|☐"
# A bullet that lost its font is shown as "□" too, so only a tick elsewhere proves that to be a box.
BOX = re.compile(f"({TICKED}|{_EMPTY}|□)")
_MOST_WORDS = 5
_CLOSED = (":", ".", ";", "-", "•")


def unticked(text: str) -> Iterator[Span]:
    """Each empty box with its choice. The blank in "pneumothorax of [ ] cm" is no box."""
    if not re.search(_EMPTY, text):
        return
    for line in re.finditer(r"[^\n]+", text):
        boxes = list(BOX.finditer(text, *line.span()))
        if not boxes:
            continue
        lead = text[line.start() : boxes[0].start()]
        if not lead.strip() or text[boxes[-1].end() : line.end()].strip():
            if len(boxes) == 1 and lead.strip() and not lead.rstrip().endswith(_CLOSED):
                continue
            ends = [*(box.start() for box in boxes[1:]), line.end()]
            spans = [
                (box.start(), text.find(".", box.end(), end) + 1 or end) for box, end in zip(boxes, ends, strict=True)
            ]
        else:
            first = line.start() + max(lead.rstrip(": ").rfind(mark) for mark in ":.") + 1
            starts = [first, *(box.end() for box in boxes[:-1])]
            spans = [(start, box.end()) for start, box in zip(starts, boxes, strict=True)]
        for box, (start, end) in zip(boxes, spans, strict=True):
            choice = BOX.sub("", text[start:end])
            if re.fullmatch(_EMPTY, box[0]) and len(choice.split()) <= _MOST_WORDS:
                yield start, end


def without_unticked(text: str) -> str:
    """The text with spaces in place of those choices, so that all else keeps its offset."""
    pieces: list[str] = []
    done = 0
    for start, end in unticked(text):
        pieces += (text[done:start], " " * (end - start))
        done = end
    return "".join([*pieces, text[done:]])
