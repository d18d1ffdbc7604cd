"""Finds the headings and signatures in plain text, by the table in `headings.yaml`."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from cxr_report.clinical.annotator.sentences import LIST_MARK
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.lexicon.file_format import read_yaml


class Section(StrEnum):
    INDICATION = "indication"
    COMPARISON = "comparison"
    FINDINGS = "findings"
    IMPRESSION = "impression"
    ADDENDUM = "addendum"
    PRELIMINARY = "preliminary"
    RECOMMENDATION = "recommendation"
    TECHNIQUE = "technique"
    DETAILS = "details"
    SIGNATURE = "signature"
    TITLE = "title"


class Heading(NamedTuple):
    """`start` to `end` spans the heading itself. A vague one opens `after` once there are findings."""

    section: Section
    after: Section | None = None
    start: int = 0
    end: int = 0


def _any_of(phrases: Iterable[str]) -> str:
    """A pattern for these phrases, longest first, however they are spaced or wrapped."""
    spaced = (r"\s+".join(map(re.escape, phrase.split())) for phrase in sorted(phrases, key=len, reverse=True))
    return f"(?:{'|'.join(spaced)})"


_TABLE = read_yaml(Path(__file__).with_name("headings.yaml"))
_ROWS = [(row, set(row["words"].split()), set(row.get("also", "").split())) for row in _TABLE["headings"]]
_KNOWN = set(_TABLE["qualifiers"].split()).union(*(words | also for _, words, also in _ROWS))
_MAIN = _TABLE["main"].split()
_WORD = re.compile(r"c/o|[^\W\d_]+(?:-[^\W\d_]+)*")
_ASIDE = re.compile(r"\([^()]*\)|'s\b")
_LONGEST = 100
# What ends a heading: a colon, the end of its line, a dash, or prose after capitals.
_MARK = re.compile(
    r"(?P<colon>\.? ?(?::(?!(?<=\d:)\d)[:-]?|=>?))|(?P<alone>\.?$)| ?[-\u2013\u2014]+>?(?=\s)| ?(?:--|\u2014)|;"
    r"|(?<=[A-Z]{7})\.?(?= (?:[A-Z][a-z]|A [a-z]|\d[.)] ))",
    re.M,
)
_LABEL_START = re.compile(r".*(?:\n|[.!?](?!\d)(?<!\b[A-Z]\.)(?<!^[Cc]lin\.)|:(?!\d))", re.S | re.M)
_RUN_ON = re.compile(rf"(?i:\b(?:final |clinical )?{_any_of(_MAIN)}s?)$")
_ADDENDUM = re.compile(
    r"(?:^|(?<=[.!?] ))[(\[]?(?i:(?:final |report )?addend(?:um|a|ed)(?: report| note)?)\b"
    r"(?: (?:[#(\d_]|(?i:by|on|to|dated|added|issued|begins)\b)(?:[^:\n]|:(?=\d)){0,60}:(?!\d))?[:. -]*",
    re.M,
)
_NAME = r"[A-Z][\w.'-]{0,30}(?:,? [A-Z][\w.'-]{0,30}){0,3}"
_DEGREE = rf",? {_any_of(_TABLE['degrees'])}"
_CLOSING = _any_of(_TABLE["signatures"])
_SIGNATURE = re.compile(
    rf"(?:^|(?<=[.!?] ))[-(\[ ]{{0,4}}(?=[A-Z])(?i:{_CLOSING})\b|^(?i:{_CLOSING}) ?:|^/e?s/"
    # A name can also be the wrapped end of "discussed with".
    rf"|(?<!\bwith\n)(?<!\bto\n)(?<!\bby\n)(?<!\bDr\.\s)(?:^(?i:{_any_of(_TABLE['titles'])})\.? {_NAME}(?:{_DEGREE})*"
    rf"|(?:^|(?<=[a-z]{{2}}\. )){_NAME}(?:{_DEGREE})+)\.?(?:,? [\d/:. -]+)?$",
    re.M,
)


def section_named(label: str) -> str | None:
    """The section that these words plainly head, if any."""
    heading, words = heading_of(label), set(_words(label))
    is_plain = heading and not heading.after and words <= _KNOWN and not {"finding", "impression"} <= words
    return heading.section if heading and is_plain and heading.section != Section.TITLE else None


def heading_of(label: str) -> Heading | None:
    """What a label would open, by the first row of the table that it fits."""
    words = _words(label)
    unknown = [word for word in words if word not in _KNOWN]
    meanings = [default_lexicon().meaning(word) for word in unknown]
    if not words or words[0] in ("no", "not", "the", "with", "on") or any(meaning.findings for meaning in meanings):
        return None
    for row, own, also in _ROWS:
        if len(unknown) <= int(row.get("unknown", 0)) and not own.isdisjoint(words) and (not also or also & {*words}):
            # "Chest wall" and "Cardiac impression" are sub-headings.
            is_part = row["section"] != Section.INDICATION and own & {*words} <= {"chest", "thorax", "impression"}
            if is_part and (any(meaning.anatomy for meaning in meanings) or (unknown and "impression" not in words)):
                return None
            return Heading(Section(row["section"]), Section(row["after"]) if "after" in row else None)
    return None


def find_headings(text: str) -> list[Heading]:
    """The headings of a plain text, in order. A signature counts as one that is part of its own text."""
    signatures = (Heading(Section.SIGNATURE, None, match.start(), match.start()) for match in _SIGNATURE.finditer(text))
    addenda = (Heading(Section.ADDENDUM, None, *match.span()) for match in _ADDENDUM.finditer(text))
    headings: list[Heading] = []
    for heading in sorted([*signatures, *addenda, *_labels(text)], key=lambda each: each.start):
        if not headings or heading.start >= max(headings[-1].end, headings[-1].start + 1):
            headings.append(heading)
    return headings


def _labels(text: str) -> Iterator[Heading]:
    is_cased = bool(re.search(r"[A-Z][A-Za-z]+ ?:", text))
    previous = Heading(Section.TITLE)
    for mark in _MARK.finditer(text):
        floor = max(0, mark.start() - _LONGEST)
        start = boundary.end() if (boundary := _LABEL_START.match(text, floor, mark.start())) else floor
        label, before = text[start : mark.start()], text[max(0, start - _LONGEST) : start]
        line = before.rpartition("\n")[2]
        heading = heading_of(label) if boundary or not floor else None
        # "Comparison: Chest X-ray of 1 May: ..." and "History:\nFollow-up" only answer the heading before.
        is_note = previous.section in (Section.INDICATION, Section.COMPARISON)
        if heading and is_note and text[previous.end : start] in ("", "\n") and not _RUN_ON.search(label):
            heading = None if mark["colon"] is None or (line and heading.section == Section.TITLE) else heading
        runs_on = line.endswith(":") and _RUN_ON.search(label.partition(" ")[2].partition(" ")[2])
        if heading and not runs_on and _stands_alone(heading, label, before, mark, is_cased):
            start -= len(line) * bool(LIST_MARK.fullmatch(line))
            yield (previous := heading._replace(start=start, end=mark.end()))
            continue
        if mark["colon"] is not None and (run_on := _RUN_ON.search(label)) and (heading := heading_of(run_on[0])):
            is_qualified = heading.section == Section.FINDINGS and len(label.split()) <= 3 and not line.endswith(":")
            if (run_on[0][0].isupper() or not is_cased) and not is_qualified:
                yield (previous := heading._replace(start=start + run_on.start(), end=mark.end()))


def _stands_alone(heading: Heading, label: str, before: str, mark: re.Match[str], is_cased: bool) -> bool:
    """Tell a heading from the same words in a sentence, which a hard wrap may have put at the start of a line."""
    starts_line = bool(LIST_MARK.fullmatch(before.rpartition("\n")[2]))
    starts_sentence = not before.strip() or before.endswith("\n\n") or before.rstrip()[-1] in ".!?:"
    if mark["colon"] is not None:
        return starts_sentence or not (is_cased and label.islower())
    is_main = bool(_RUN_ON.search(label)) or heading.section in (Section.FINDINGS, Section.IMPRESSION, Section.ADDENDUM)
    if heading.section == Section.TITLE and _KNOWN.issuperset(_words(label)):
        return starts_line and (starts_sentence or label.isupper()) and (label.isupper() or mark["alone"] != ".")
    if not _KNOWN.issuperset(_words(label)) or not (is_main or (len(label.split()) == 1 and mark["alone"] == "")):
        return False
    if mark["alone"] is None:
        return starts_sentence or (starts_line and not label.islower())
    # "No comparison." is a statement, and "Findings." is not.
    is_stopped = bool(mark["alone"]) and (len(label.split()) > 1 or not starts_sentence)
    return starts_line and not is_stopped and (starts_sentence or not label.islower())


def _words(label: str) -> list[str]:
    return [_spelling(word) for word in _WORD.findall(_ASIDE.sub("", label.lower()))]


@lru_cache(maxsize=4096)
def _spelling(word: str) -> str:
    """A word as the table has it."""
    if word not in _KNOWN and len(word) > 6 and word[0] in "ficat" and not word.endswith(("ed", "ive", "ing", "al")):
        word = next(iter(get_close_matches(word, _MAIN, 1, 0.87)), word)
    return word[:-1] if word not in _KNOWN and word.endswith("s") and word[:-1] in _KNOWN else word
