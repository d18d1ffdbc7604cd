"""Finds the headings and signatures in a report. Their words are in `headings.yaml`."""

import re
from collections.abc import Iterable, Iterator
from importlib.resources import files
from typing import NamedTuple

import yaml

OTHER, SIGNATURE = "other", "signature"

_WORDS = yaml.safe_load(files(__package__).joinpath("headings.yaml").read_text(encoding="utf-8"))


def _any_of(phrases: Iterable[str]) -> str:
    """A pattern for these phrases, longest first, however they are spaced or wrapped."""
    spaced = (r"\s+".join(map(re.escape, phrase.split())) for phrase in sorted(phrases, key=len, reverse=True))
    return "(?:" + "|".join(spaced).replace(r"\s+and\s+", r"(?:\s+and\s+| ?[/&] ?)") + ")"


def _heading_pattern(phrases: Iterable[str]) -> str:
    return _any_of(phrases) + r"(?:s|\(s\))?"


_SECTIONS = {name: re.compile(_heading_pattern(words), re.I) for name, words in _WORDS["sections"].items()}
_FALLBACKS = {name: re.compile(_heading_pattern(words), re.I) for name, words in _WORDS["fallbacks"].items()}
_EVERY = _heading_pattern(word for kind in ("sections", "fallbacks") for each in _WORDS[kind].values() for word in each)
_CANDIDATE = re.compile(
    rf"(?<![\w/-])\[?(?P<words>{_EVERY})\]?(?: \([^()\n]{{1,40}}\))?"
    r"(?:(?P<colon> ?[:：]-?)|(?P<alone>\.? ?$)|(?P<dash> ?[-–—]+(?=\s)| ?(?:--|—)))",  # noqa: RUF001
    re.I | re.M,
)
_SENTENCE_START = r"(?:^|(?<=[.!?] ))"
_NAME = r"[A-Z][\w.'-]*(?:,? [A-Z][\w.'-]*){0,3}"
_DEGREE = rf",? {_any_of(_WORDS['degrees'])}"
_SIGNATURE = re.compile(
    rf"{_SENTENCE_START}[-(\[ ]{{0,4}}(?=[A-Z])(?i:{_any_of(_WORDS['signatures'])})\b"
    rf"|^(?i:{_any_of(_WORDS['signatures'])}) ?:"
    rf"|(?P<name>^(?:{_any_of(_WORDS['titles'])}\.? {_NAME}|{_NAME}(?:{_DEGREE})+)\.?(?:,? [\d/:. -]+)?$)",
    re.M,
)
_LIST_MARK = re.compile(r"(?:[-•]|\d\d?[.)]|[IVX]{1,4}\.)? ?")
_QUALIFIER = re.compile(r"(?:[\w/-]+ ){1,3}")
_LOOK_BACK = 80


class Heading(NamedTuple):
    """Where a section starts. `start` to `end` spans the heading itself."""

    section: str
    start: int
    end: int


def section_named(words: str) -> str | None:
    """The section that these words head, if any."""
    return next((name for name, pattern in _SECTIONS.items() if pattern.fullmatch(words)), None)


def find_headings(text: str) -> list[Heading]:
    """The headings of a report with single spaces and no Markdown, in order. A signature counts as one."""
    candidates = list(_CANDIDATE.finditer(text))
    all_lower = all(match["words"].islower() for match in candidates if match["colon"])
    headings, reserves = [], []
    for match in candidates:
        words = match["words"]
        before = text[max(0, match.start() - _LOOK_BACK) : match.start()]
        line = before.rpartition("\n")[2]
        section = section_named(words)
        if match["colon"] and _QUALIFIER.fullmatch(line) and not _follows_prose(line, words):
            if section and section in _FALLBACKS:
                reserves.append(Heading(section, match.start() - len(line), match.end()))
        elif _stands_as_heading(match, before, all_lower):
            start = match.start() - (len(line) if _LIST_MARK.fullmatch(line) else 0)
            if section and (section != OTHER or not line or words.isupper()):
                headings.append(Heading(section, start, match.end()))
            reserves += [Heading(name, start, match.end()) for name in _FALLBACKS if _FALLBACKS[name].fullmatch(words)]
    return sorted([*headings, *_needed(reserves, headings), *_signatures(text)], key=lambda heading: heading.start)


def _starts_sentence(before: str) -> bool:
    return not before.strip() or before.endswith("\n\n") or before.rstrip()[-1] in ".!?:"


def _follows_prose(before: str, words: str) -> bool:
    """Whether capitals alone set a heading off, as in "no effusion IMPRESSION:"."""
    return words.isupper() and before[-2:-1].islower()


def _stands_as_heading(match: re.Match[str], before: str, all_lower: bool) -> bool:
    """Tell a heading from the same word in a sentence, which a hard wrap may have put at the start of a line."""
    words, line = match["words"], before.rpartition("\n")[2]
    starts_line = bool(_LIST_MARK.fullmatch(line))
    if match["colon"]:
        if starts_line:
            return _starts_sentence(before) or all_lower or not words.islower()
        return _starts_sentence(before) or _follows_prose(before, words) or _is_run_on(words, line)
    if match["dash"]:
        return (starts_line and not words.islower()) or _starts_sentence(before)
    return starts_line and (_starts_sentence(before) or not (words.islower() or "." in match["alone"]))


def _is_run_on(words: str, line: str) -> bool:
    """Whether a main heading follows another on its line with no full stop, as in "History: cough Findings: clear"."""
    return ":" in line and words[0].isupper() and section_named(words) in (*_FALLBACKS, "comparison")


def _needed(reserves: list[Heading], headings: list[Heading]) -> Iterator[Heading]:
    """For findings or an impression with no heading of its own, the likeliest stand-in."""
    taken = {heading.start for heading in headings}
    earliest = 0
    for section in _FALLBACKS:
        heading = next((heading for heading in headings if heading.section == section), None)
        if heading is None:
            free = (each for each in reserves if each.section == section and each.start not in taken)
            heading = next((each for each in free if each.start >= earliest), None)
            if heading is not None:
                yield heading
        if heading is not None:
            earliest = heading.end


def _signatures(text: str) -> Iterator[Heading]:
    for match in _SIGNATURE.finditer(text):
        before = text[max(0, match.start() - _LOOK_BACK) : match.start()]
        # A name can also be the wrapped end of "discussed with".
        wrapped = match["name"] and re.search(r"\b(?:with|to|by)\n$", before, re.I)
        if not wrapped:
            yield Heading(SIGNATURE, match.start(), match.end())
