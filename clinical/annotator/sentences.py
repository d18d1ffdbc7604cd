"""Text to sentences, whether they end in full stops or only in line ends. The word lists are in `grammar.yaml`."""

import re
from collections.abc import Iterator
from itertools import pairwise

from cxr_report.clinical.annotator.grammar import GRAMMAR
from cxr_report.clinical.facts import Span
from cxr_report.clinical.lexicon import default_lexicon

_FULL_STOP = re.compile(
    r"""(?=[.!?\ ])(?:
      \. (?i: (?<!\bvs\.)(?<!\b[dm]r\.)(?<!\bst\.)(?<!\bprof\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bapprox\.)(?<!\bca\.)
              (?<!\b[lr]t\.)(?!(?<=\b[eiap]\.)[gem]\.) )
         (?<!\ [A-Z]\.(?=\ [A-Z][a-z]+,))                       # not an initial
         (?!(?<=\b[A-Z]\.)[A-Z]\b) (?!(?<=\b[A-Z]\.[A-Z]\.)\ [a-z])    # not in "C.P. angles"
         (?<!\.\.) (?! \.+\ ?(?i:no|none|nil|yes|absent|present)\.?$ )        # not the dots of a form
         (?! (?<=[\d\s]\.)\d ) [.)"']*                          # a full stop, but not in "vs." or "1.5"
    | !+
    | \  (?=[A-Za-z][A-Za-z ]{2,24}:) (?i: (?<=:\ no\ ) | (?<=:\ (?:nil|yes|\([-+]\))\ ) | (?<=:\ none\ )
                                      | (?<=:\ absent\ ) | (?<=:\ present\ ) )    # the next field of a form
    | (?<=\w) \? (?!\S) (?! \s*(?i:no|none|yes)\s*(?:\.|$|\n) | [^()\n]{0,80}\) )    # a question with no answer
    | \  (?= \d\d?\)\ [A-Z] | [2-9]\.\ [A-Z] ) (?<=[a-z]{3}\ )  # the next item of a list, and not "on day 2."
         (?i: (?<!day\ )(?<!week\ )(?<!grade\ )(?<!stage\ )(?<!type\ )(?<!rib\ )(?<!and\ )(?<!than\ )(?<!through\ ) )
    )""",
    re.VERBOSE | re.MULTILINE,
)
_FIELD = re.compile(
    r"""(?<=:) [^:.\n]{0,200}? [^\s:.] \  (?=[A-Z])                # a form's answer, with no full stop before
    (?= (?i: (?:right|left|soft|pleural|support|\w+\ and)\ )?     # the next heading
        (?: [A-Z][\w/]* | [A-Z][a-z/]+ (?:\ [a-z/]+){1,3} ) :(?!\d) )""",
    re.VERBOSE,
)
LIST_MARK = re.compile(r"(?:\(?(?:\d\d?|[a-h])\) |\d\d?\.(?!\d)|[IVX]{1,4}\. |-(?!ve\b)|[*•]|\s)*")
_SUB_HEADING = re.compile(r"[A-Z][\w /&,()-]{1,40}:(?!\d)")
_WORD = re.compile(r"[^\W_]+")
_PROSE = re.compile(r"[A-Za-z]{2}\.\s+\w")
_ANSWERED = re.compile(r"(?i:[:-] no)$|[a-z] A$")  # "Effusion: no", "Stanford type A"
_WORDS = {kind: frozenset(words.split()) for kind, words in GRAMMAR["lines"].items()}
_LONGEST = 1000
_NARROWEST_WRAP = 40
_FULL = 0.75
"""Text that is wrapped by hand or in a proportional font breaks lines this early, as a share of its longest."""


def sentence_spans(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    """The start and end of each sentence in a stretch of text, without list marks or surrounding space."""
    end = len(text) if end is None else end
    ends = {start, end, *(match.end() for rule in (_FULL_STOP, _FIELD) for match in rule.finditer(text, start, end))}
    for span in pairwise(sorted(ends.union(_line_ends(text, start, end)))):
        for first, last in _pieces(text, *span):
            first = mark.end() if (mark := LIST_MARK.match(text, first, last)) else first
            if any(map(str.isalnum, own := text[first:last].rstrip())):
                yield first, first + len(own)


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """Reading costs more than the square of a sentence's length, so an endless one is cut. No real one is."""
    while end - start > _LONGEST:
        limit = start + _LONGEST
        cut = next((at for mark in ";, " if (at := text.rfind(mark, limit - _LONGEST // 2, limit)) > 0), limit)
        yield start, cut + 1
        start = cut + 1
    yield start, end


def _line_ends(text: str, start: int, end: int) -> Iterator[int]:
    """The line ends that stand for full stops."""
    lines = list(re.compile(r"\S[^\n]*").finditer(text, start, end))
    if len(lines) < 2:
        return
    indent = start - text.rfind("\n", 0, start) - 1  # A heading may take up part of the first line.
    width = max(indent + len(lines[0][0]), *(len(line[0]) for line in lines))
    is_prose = bool(_PROSE.search(text, start, end))
    for line, following in pairwise(lines):
        length = line.end() - text.rfind("\n", 0, line.start()) + len(following[0].split()[0])
        is_full = length > _FULL * width and (is_prose or width >= _NARROWEST_WRAP)
        is_gap = text.count("\n", line.end(), following.start()) > 1
        before = text[max(start, line.end() - 80) : line.end()].rstrip()
        if not _runs_on(before, following[0][:80], is_full, is_prose, is_gap):
            yield line.end()


def _runs_on(line: str, following: str, is_full: bool, is_prose: bool, is_gap: bool) -> bool:
    """Whether two lines are one statement.

    Args:
        is_full: The first line has no room for another word.
        is_prose: The writer ends sentences with full stops.
        is_gap: An empty line lies between them.
    """
    before, after = _WORD.findall(line.lower()), _WORD.findall(following)
    if not (before and after):
        return following[0] in ".,;:)"
    last, first = before[-1], after[0].lower()
    is_unfinished = last in _WORDS["unfinished"] and line[-1].isalpha() and not _ANSWERED.search(line)
    is_item = (mark := LIST_MARK.match(following)) and mark.end() and not (is_unfinished and following[0].isdigit())
    is_capital = after[0].istitle() and len(first) > 1
    if is_item or _SUB_HEADING.match(following) or (last == "in" and is_capital and not is_full):  # "Tube in"
        return False
    if is_unfinished or line[-1] in ":,(&/-" or following[0] in ",;)":
        return True
    if is_gap and not after[0].islower():
        return False
    if is_capital:
        describes = _is_adjective(before) and first not in _WORDS["opening"]
        return (first in _WORDS["names"] | _WORDS["eponyms"] and (is_full or describes)) or (
            describes and is_full and is_prose
        )
    if first in _WORDS["continuing"] or first in ("no", "there"):
        return first in _WORDS["continuing"]
    meaning = default_lexicon().meaning
    if _is_adjective(before) or any(meaning(f"{last} {first}")):
        return True
    is_whole = _can_end(before)
    opens = first in _WORDS["opening"] or any(
        meaning(" ".join(after[at:3][:n])).findings for at in range(3) for n in (1, 2)
    )
    if is_full:
        return (is_prose and not (is_whole and first in _WORDS["opening"])) or not (
            is_whole and (opens or first != after[0])
        )
    if is_prose and not (is_whole or first in _WORDS["opening"]) and not {"a", "an", "the"}.isdisjoint(before[-3:]):
        return True  # "In the low"
    own_line = line.rpartition("\n")[2]
    return after[0].islower() and not (opens and is_whole) and (first in _WORDS["unfinished"] or not own_line.islower())


def _is_adjective(words: list[str]) -> bool:
    """Whether the last word waits for a noun, as it does not in "on the left" or "is small"."""
    last = words[-1]
    if last in _WORDS["final"] or not {"is", "are"}.isdisjoint(words[-2:]) or words[-3:-1] == ["on", "the"]:
        return False
    has_ending = last.endswith(tuple(_WORDS["adjective_endings"]))
    return last in _WORDS["adjectives"] or (has_ending and not default_lexicon().meaning(last).findings)


def _can_end(words: list[str]) -> bool:
    endings = [default_lexicon().meaning(" ".join(words[-length:])) for length in (1, 2, 3)]
    is_placed = not {"in", "at", "of", "on", "over"}.isdisjoint(words[-5:])
    is_named = any(meaning.findings or (is_placed and (meaning.anatomy or meaning.locations)) for meaning in endings)
    return is_named or words[-1] in _WORDS["final"] or words[-1] in _WORDS["adjectives"]
