"""Cuts plain text into statements, telling a hard wrap from a line that ends without a full stop."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from cxr_report.clinical.sections.wording import WORDING, meaning_of, meanings_in, word_set

_WORDS = {kind: word_set(words) for kind, words in WORDING["lines"].items()}
_ADJECTIVE_ENDINGS = tuple(WORDING["adjective_endings"].split())
_WORD = re.compile(r"[^\W_]+")
_ITEM = re.compile(r"- |\(?(?:\d\d?|[a-h])\) |\d\d?\.(?: |(?=[A-Z]))|[IVX]{1,4}\. ")
SUB_HEADING = re.compile(r"[A-Z][\w /&,()-]{1,40}:(?!\d)")
_SENTENCE_GAP = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!^\d\.)(?<!^\d\d\.)(?<![.:] \d\.)"
    r"(?i:(?<!\b[dm]r\.)(?<!\bvs\.)(?<!\bst\.)(?<!\bprof\.)(?<!\bapprox\.)(?<!\.[a-z]\.)) "
)
_STOPPED = re.compile(r"[.!?][\"')]?$")
_PROSE = re.compile(r"[A-Za-z]{2}\.\s+\w")
_ANSWERED = re.compile(r"(?i:[:-] no)$|[a-z] A$")  # "Effusion: no", "Stanford type A"
_NARROWEST_WRAP = 40
_FULL = 0.75


class Gap(IntEnum):
    """What lies before a statement."""

    WRAP = 0
    SENTENCE = 1
    LINE = 2
    PARAGRAPH = 3


class Statement(NamedTuple):
    text: str
    gap: Gap


class Page:
    """Plain text, and the width at which it may have been wrapped."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._width = max(map(len, text.split("\n")))

    def statements(self, start: int, end: int) -> list[Statement]:
        return [
            Statement(sentence, Gap.SENTENCE if index else line.gap)
            for line in self._unwrapped(start, end)
            for index, sentence in enumerate(_SENTENCE_GAP.split(line.text))
        ]

    def _unwrapped(self, start: int, end: int) -> Iterator[Statement]:
        body = self.text[start:end]
        prose = bool(_PROSE.search(body))
        indent = len(self.text[max(0, start - self._width) : start].rpartition("\n")[2]) if "\n" in body else 0
        parts: list[str] = []
        opened, gap, length = Gap.SENTENCE, Gap.SENTENCE, 0
        for raw in body.split("\n"):
            if line := raw.strip():
                full = length + len(line.partition(" ")[0]) >= _FULL * self._width
                wrapped = full and (prose or self._width >= _NARROWEST_WRAP)
                if parts and (joint := _joint(_ending(parts), line, gap, wrapped, prose)) is not None:
                    parts[-1] = _hyphenated(parts[-1], line) if joint == "" else parts[-1] + joint
                else:
                    if parts:
                        yield Statement("".join(parts), opened)
                    parts, opened = [], gap
                parts.append(line)
                gap, length = Gap.LINE, indent + len(raw)
            else:
                gap = Gap(min(gap + 1, Gap.PARAGRAPH))
            indent = 0
        if parts:
            yield Statement("".join(parts), opened)


def join(statements: Iterable[Statement]) -> str:
    """Statements on one line. Each but the last gains a full stop if it has no other mark."""
    texts = [statement.text for statement in statements]
    stopped = [text if text[-1] in ":;," or _STOPPED.search(text) else f"{text}." for text in texts[:-1]]
    return " ".join(stopped + texts[-1:])


def _ending(parts: list[str]) -> str:
    """The last few lines of a statement, which a narrow wrap may have cut to a word each."""
    return "".join(parts[-8:])


def _joint(line: str, following: str, gap: Gap, full: bool, prose: bool) -> str | None:
    """What joins two lines of one statement, or None where the second starts another.

    Args:
        full: The first line has no room for another word.
        prose: The writer ends sentences with full stops.
    """
    before, after = _WORD.findall(line[-80:].lower()), _WORD.findall(following[:80])
    if not (before and after):
        return " " if following[0] in ".,;:)" or _ITEM.fullmatch(f"{line} ") else None
    if _STOPPED.search(line):
        return (
            " " if _ITEM.fullmatch(f"{line} ") or not _SENTENCE_GAP.search(f"{line[-12:]} ", len(line[-12:])) else None
        )
    last, first = before[-1], after[0]
    unfinished = last in _WORDS["unfinished"] and line[-1].isalpha() and not _ANSWERED.search(line[-12:])
    if line[-1] == ":":
        return None if SUB_HEADING.match(following) or _ITEM.match(following) else " "
    if SUB_HEADING.match(following) or (_ITEM.match(following) and not (unfinished and following[0].isdigit())):
        return None
    if _is_label(line, before, after):
        return ": "
    if line[-1] in "-/" and line[-2:-1].isalpha():
        return ""
    capital = first.istitle() and len(first) > 1
    if last == "in" and capital and not full:  # "Tube in"
        return None
    if (unfinished and len(before) > 1) or line[-1] in ",(&/" or following[0] in ",;)":
        return " "
    if gap == Gap.PARAGRAPH and not first.islower():
        return None
    if capital:
        named = first.lower() in _WORDS["names"]
        describes = _is_adjective(before) and first.lower() not in _WORDS["opening"]
        return " " if (named and (full or describes)) or (describes and full and prose) else None
    return " " if _runs_on(line, before, [word.lower() for word in after], first.islower(), full, prose) else None


def _runs_on(line: str, before: list[str], after: list[str], lower: bool, full: bool, prose: bool) -> bool:
    """Whether a line goes on in one whose first letter tells little: lower case, a number or all capitals."""
    first = after[0]
    if first in _WORDS["continuing"] or (before == ["no"] and first not in _WORDS["opening"]):
        return True
    if first in ("no", "there"):
        return False
    if _is_adjective(before) or any(meaning_of(f"{before[-1]} {first}")):
        return True
    complete = _can_end(before)
    opens = first in _WORDS["opening"] or any(meaning.findings for meaning in meanings_in(" ".join(after[:3])))
    if prose and not (complete or first in _WORDS["opening"] or before[-1].endswith("s")) and _has_article(before):
        return True
    if full:
        return (prose and not (complete and first in _WORDS["opening"])) or not (complete and (opens or not lower))
    return (
        lower and not (opens and (complete or line.islower())) and (first in _WORDS["unfinished"] or not line.islower())
    )


def _has_article(words: list[str]) -> bool:
    """Whether the last few words open a noun phrase: "in the low"."""
    return not {"a", "an", "the"}.isdisjoint(words[-3:])


def _is_label(line: str, before: list[str], after: list[str]) -> bool:
    """Whether a line only names what the next one describes, as in a template with no colons."""
    if len(before) > 4 or not any(meaning := meaning_of(line)) or "chest" in meaning.anatomy:
        return False
    answered = len(after) == 1 and after[0].lower() in _WORDS["answers"]
    return answered or bool(meaning.anatomy and not meaning.findings and after[0][0].isupper())


def _is_adjective(words: list[str]) -> bool:
    """Whether the last word waits for a noun, as it does not in "on the left" or "is small"."""
    last = words[-1]
    if last in _WORDS["final"] or not {"is", "are"}.isdisjoint(words[-2:]) or words[-3:-1] == ["on", "the"]:
        return False
    return last in _WORDS["adjectives"] or (last.endswith(_ADJECTIVE_ENDINGS) and not meaning_of(last).findings)


def _can_end(words: list[str]) -> bool:
    if words[-1] in _WORDS["final"] or words[-1] in _WORDS["adjectives"]:
        return True
    endings = [meaning_of(" ".join(words[-length:])) for length in (1, 2, 3)]
    placed = not {"in", "at", "of", "on", "over"}.isdisjoint(words[-5:])
    return any(meaning.findings or (placed and (meaning.anatomy or meaning.locations)) for meaning in endings)


def _hyphenated(line: str, following: str) -> str:
    """A line that ends in a hyphen, without it if it only divides a word: "pneumo-", but not "left-"."""
    word = line[:-1].rpartition(" ")[2] + _WORD.findall(following)[0]
    return line[:-1] if line[-1] == "-" and any(meaning_of(word)) else line
