"""Text to sentences, whether they end in full stops or only in line ends."""

import re
from collections.abc import Iterator
from itertools import pairwise

from cxr_report.clinical.annotator.results import Span
from cxr_report.clinical.lexicon.vocabulary import vocabulary

_SENTENCE_END = re.compile(
    r"""(?=[.!?\n\ ])(?:
      \. (?i: (?<!\bvs\.)(?<!\bdr\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bapprox\.)(?<!\bca\.)(?<!\b[lr]t\.)
              (?!(?<=\b[eiap]\.)[gem]\.) )
         (?<!\.\.) (?! \.+\ ?(?i:no|none|nil|yes|absent|present)\.?$ )        # not the dots of a form
         (?! (?<=[\d\s]\.)\d ) [.)"']*                          # a full stop, but not in "vs." or "1.5"
    | !+
    | (?<=\w) \? (?!\S) (?! \s*(?i:no|none|yes)\s*(?:\.|$|\n) | [^()\n]{0,80}\) )    # a question with no answer
    | \n (?= [^\S\n]* (?: \n | [-*•] | \d\d?[.)]\s | [A-Za-z][A-Za-z /&]{0,30}: ) )    # a gap, list item or heading
    | \  (?= \d\d?\)\ [A-Z] )
    )""",
    re.VERBOSE | re.MULTILINE,
)
_LIST_MARKER = re.compile(r"(?:\d\d?\)|-(?!ve\b)|[*•]|\s)*")
_LETTER = re.compile(r"[^\W\d_]")
_LINE = re.compile(r"[^\n]+")
_LONGEST = 1000
_MIN_WRAP_WIDTH = 40
_WRAP_SLACK = 0.8
"""Text wrapped by hand or in a proportional font breaks lines this early, as a share of its longest."""


def sentence_spans(text: str) -> Iterator[Span]:
    """The start and end of each sentence, without list markers or surrounding space."""
    ends = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    if "\n" in text:
        width = max(map(len, text.split("\n")))
        ends = sorted([*ends, *(end for span in pairwise(ends) for end in _line_ends(text, *span, width))])
    for start, end in (piece for span in pairwise(ends) for piece in _pieces(text, *span)):
        if _LETTER.search(text, start, end) and (marker := _LIST_MARKER.match(text, start, end)):
            yield marker.end(), start + len(text[start:end].rstrip())


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """The rules look both ways, so their cost grows with the square of a sentence's length. No real one is cut."""
    while end - start > _LONGEST:
        limit = start + _LONGEST
        cut = next(
            (at for mark in (";", ",", " ") if (at := text.rfind(mark, limit - _LONGEST // 2, limit)) > 0), limit
        )
        yield start, cut + 1
        start = cut + 1
    yield start, end


def _line_ends(text: str, start: int, end: int, width: int) -> Iterator[int]:
    """The line ends within a stretch that close a statement."""
    if text.find("\n", start, end - 1) < 0:
        return
    is_prose = width >= _MIN_WRAP_WIDTH and text[start:end].rstrip().endswith(".")
    lines = [line for line in _LINE.finditer(text, start, end) if not line[0].isspace()]
    for line, following in pairwise(lines):
        last, first = line[0].split()[-1], following[0].split()[0]
        filled = line.end() - text.rfind("\n", 0, line.end()) + len(first)
        if _ends_statement(last, first, wrapped=is_prose and filled >= _WRAP_SLACK * width):
            yield line.end()


def _ends_statement(last: str, first: str, wrapped: bool) -> bool:
    """Whether a line end between these words stands for a full stop."""
    sets = vocabulary().sets
    capitalised = first[:1].isupper() and first[1:2].islower()
    last, first = last.lower(), first.lower().rstrip(".,")
    if last in sets.unfinished or last[-1] in ",:-/(\u00ad":
        return False
    if capitalised:
        return not (wrapped and last in sets.adjectives and first not in sets.opening)
    if first in sets.continuing:
        return False
    if last in sets.closing or first in ("no", "there"):
        return True
    return not wrapped and (last not in sets.adjectives or first in sets.opening)
