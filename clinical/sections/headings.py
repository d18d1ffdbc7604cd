"""Finds the headings and signatures in plain text. Their words are in `wording.yaml`."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from cxr_report.clinical.sections.wording import WORDING, any_of, meanings_in, word_set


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


class Sense(NamedTuple):
    """What a heading opens before any findings, and after them. None leaves it in the text as a sub-heading.

    A heading that is not `plain` yields to one that is.
    """

    before: Section | None
    after: Section | None
    plain: bool = False


class Heading(NamedTuple):
    """`start` to `end` spans the heading itself."""

    sense: Sense
    start: int
    end: int

    @property
    def section(self) -> Section | None:
        return self.sense.before


_KEYWORDS = {word: Section(name) for name, words in WORDING["headings"].items() for word in words.split()}
_PRECEDENCE = list(map(Section, WORDING["headings"]))
_VAGUE = {
    word: Sense(Section(each[0]), Section(each[1]) if each[1:] else None) for word, each in WORDING["vague"].items()
}
_QUALIFIERS, _EXAMINATIONS, _EXAMINATION_WORDS, _CONCLUDING = (
    word_set(WORDING[name]) for name in ("qualifiers", "examinations", "examination_words", "concluding")
)
_KNOWN = _QUALIFIERS | _EXAMINATIONS | _EXAMINATION_WORDS | _CONCLUDING | {*_KEYWORDS, *_VAGUE}
_NOTE_WORDS = word_set(WORDING["note_words"])
_MAIN = (Section.INDICATION, Section.COMPARISON, Section.FINDINGS, Section.IMPRESSION, Section.ADDENDUM)
_OFTEN_MISSPELT = ("findings", "impression", "conclusion", "indication", "comparison", "addendum", "technique")
_EXAMINATION = Sense(Section.FINDINGS, None)

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_ASIDE = re.compile(r"\([^()]*\)|'s\b")
_LONGEST = 100
# What ends a heading: a colon, a dash, the end of its line, or prose after capitals.
_MARK = re.compile(
    r"(?P<colon>\.? ?(?::(?!(?<=\d:)\d)[:-]?|=>?))|(?P<alone>\.?$)"
    r"|(?P<dash> ?[-\u2013\u2014]+>?(?=\s)| ?(?:--|\u2014)|;)"
    r"|(?<=[A-Z]{7})(?P<capitals>\.?)(?= (?:[A-Z][a-z]|A [a-z]|\d[.)] ))",
    re.M,
)
_LABEL_START = re.compile(r".*(?:\n|[.!?](?!\d)(?<!\b[A-Z]\.)|:(?!\d))", re.S)
_LIST_MARK = re.compile(r" ?(?:- |\d\d?[.)] ?|[IVX]{1,4}[.-] )?")
_ADDENDUM = re.compile(
    r"(?:^|(?<=[.!?] ))[(\[]?(?i:(?:final |report )?addend(?:um|a|ed)(?: report| note)?)\b"
    r"(?P<stamp> (?:[#(\d_]|(?i:by|on|to|dated|added|issued|begins)\b)(?:[^:\n]|:(?=\d)){0,80}(?::|$))?[:. -]*",
    re.M,
)
_NAME = r"[A-Z][\w.'-]{0,30}(?:,? [A-Z][\w.'-]{0,30}){0,3}"
_DEGREE = rf",? {any_of(WORDING['degrees'])}"
_CLOSING = any_of(WORDING["signatures"])
_SIGNATURE = re.compile(
    rf"(?:^|(?<=[.!?] ))[-(\[ ]{{0,4}}(?=[A-Z])(?i:{_CLOSING})\b|^(?i:{_CLOSING}) ?:|^/e?s/"
    rf"|(?P<name>^(?i:{any_of(WORDING['titles'])})\.? {_NAME}(?:{_DEGREE})*"
    rf"|(?:^|(?<=[a-z]{{2}}\. )){_NAME}(?:{_DEGREE})+)"
    r"\.?(?:,? [\d/:. -]+)?$",
    re.M,
)


def section_named(words: str) -> str | None:
    """The section that these words plainly head, if any."""
    sense = _sense(words)
    return sense.before if sense and sense.plain and not _is_combined(_words(words)) else None


def is_title(text: str) -> bool:
    """Whether a text is only the name of an examination or of the report, perhaps with a date."""
    words = set(map(_spelling, _WORD.findall(text.lower())))
    return words <= _EXAMINATIONS | _EXAMINATION_WORDS | _QUALIFIERS - {"no"} and bool(
        words & {*_EXAMINATIONS, "report"}
    )


def has_only_note_words(text: str) -> bool:
    return all(_spelling(word) in _KNOWN or word in _NOTE_WORDS for word in _WORD.findall(text.lower()))


def find_headings(text: str) -> list[Heading]:
    """The headings of a plain text, in order. A signature counts as one."""
    headings: list[Heading] = []
    for heading in sorted([*_signatures(text), *_addenda(text), *_labels(text)], key=lambda each: each.start):
        if not headings or heading.start >= headings[-1].end:
            headings.append(heading)
    return headings


def _labels(text: str) -> Iterator[Heading]:
    cased = bool(re.search(r"[A-Z][A-Za-z]+ ?:", text))
    previous = Heading(Sense(None, None), 0, 0)
    for mark in _MARK.finditer(text):
        floor = max(0, mark.start() - _LONGEST)
        boundary = _LABEL_START.match(text, floor, mark.start())
        start = boundary.end() if boundary else floor
        label = text[start : mark.start()]
        before = text[max(0, start - _LONGEST) : start]
        sense = _sense(label) if (boundary or not floor) and _stands_alone(label, before, mark, cased) else None
        if sense and _is_answer(sense, previous, text[previous.end : start], mark):
            continue
        if sense and (sense.plain or mark["colon"] is not None or not _has_examination(label) or mark["dash"]):
            line = before.rpartition("\n")[2]
            yield (previous := Heading(sense, start - len(line) * bool(_LIST_MARK.fullmatch(line)), mark.end()))
        elif mark["colon"] is not None and (found := _run_on(label, before, cased)):
            yield (previous := Heading(found[1], start + found[0], mark.end()))


def _is_answer(sense: Sense, previous: Heading, between: str, mark: re.Match[str]) -> bool:
    """Whether it is the text of the heading before: "Comparison: Chest X-ray of 1 May: ...", "History:\\nFollow-up"."""
    if previous.section not in (Section.INDICATION, Section.COMPARISON) or between not in ("", "\n"):
        return False
    own = sense.before == previous.section or sense.before not in _MAIN
    return (own and mark["colon"] is None) or not (sense.plain or between)


def _stands_alone(label: str, before: str, mark: re.Match[str], cased: bool) -> bool:
    """Tell a heading from the same words in a sentence, which a hard wrap may have put at the start of a line."""
    starts_line = bool(_LIST_MARK.fullmatch(before.rpartition("\n")[2]))
    starts_sentence = not before.strip() or before.endswith("\n\n") or before.rstrip()[-1] in ".!?:"
    if mark["colon"] is not None:
        return starts_sentence or not (cased and label.islower())
    sense = _sense(label)
    if sense is None or not _KNOWN.issuperset(_words(label)) or (sense.before == Section.DETAILS and mark["dash"]):
        return False
    if mark["alone"] is not None:
        # "No comparison." and "Follow-up." are statements, and "Findings." is not.
        stopped = mark["alone"] and not (len(label.split()) == 1 and sense.before in _MAIN)
        bare = sense.plain and sense.before not in _MAIN and len(label.split()) > 1
        return starts_line and not (stopped or bare) and (starts_sentence or not (label.islower() or mark["alone"]))
    if mark["capitals"] is not None:
        return label.isupper() and sense.plain and sense.before in _MAIN
    return starts_sentence or (starts_line and not label.islower())


def _run_on(label: str, before: str, cased: bool) -> tuple[int, Sense] | None:
    """A heading that follows other words with no full stop: "no effusion IMPRESSION:", "History: cough Findings:"."""
    words = list(re.finditer(r"\S+", label))
    headed = ":" in before.rpartition("\n")[2]
    for index in range(max(1, len(words) - 4), len(words)):
        rest, previous = label[words[index].start() :], words[index - 1][0]
        sense, first = _sense(rest), _words(words[index][0])
        if not (sense and sense.plain and first and (first[0] in _KEYWORDS or first[0] == "final")):
            continue
        set_off = rest.isupper() and not previous.isupper()
        if sense.before == Section.DETAILS and before.endswith(":") and rest[0].isupper():
            return words[index].start(), sense
        if set_off or (sense.before in _MAIN and ((rest[0].isupper() and (headed or previous.islower())) or not cased)):
            qualified = sense.before == Section.FINDINGS and len(words) <= 3 and not before.endswith(":")
            return None if qualified else (words[index].start(), sense)
    return None


def _words(label: str) -> list[str]:
    return [_spelling(word) for word in _WORD.findall(_ASIDE.sub("", label.lower()))]


@lru_cache(maxsize=4096)
def _spelling(word: str) -> str:
    """A word as `wording.yaml` has it."""
    if word not in _KNOWN and len(word) > 6 and word[0] in "ficat" and not word.endswith(("ed", "ive", "ing", "al")):
        word = next(iter(get_close_matches(word, _OFTEN_MISSPELT, 1, 0.87)), word)
    return word[:-1] if word not in _KNOWN and word.endswith("s") and word[:-1] in _KNOWN else word


def _has_examination(label: str) -> bool:
    return not _EXAMINATIONS.isdisjoint(_words(label)) and _VAGUE.keys().isdisjoint(_words(label)[-1:])


def _is_combined(words: list[str]) -> bool:
    return {Section.FINDINGS, Section.IMPRESSION} <= {_KEYWORDS.get(word) for word in words}


def _sense(label: str) -> Sense | None:
    words = _words(label)
    if not words or words[0] in ("no", "not", "the", "with", "on") or len(words) > 14:
        return None
    named = {_KEYWORDS[word] for word in words if word in _KEYWORDS}
    section = next((section for section in _PRECEDENCE if section in named), None)
    unknown = [word for word in words if word not in _KNOWN]
    examination = not _EXAMINATIONS.isdisjoint(words)
    if examination and words[-1] in _CONCLUDING:
        return Sense(Section.FINDINGS, Section.IMPRESSION)
    if not unknown and (sense := _known_sense(words, section, named)):
        return sense
    if len(unknown) > 3 or not (section or examination):
        return None
    meanings = list(meanings_in(" ".join(unknown)))
    if any(meaning.findings for meaning in meanings):
        return None
    if section == Section.INDICATION:
        return Sense(section, None)
    if section == Section.IMPRESSION and (examination or not any(meaning.anatomy for meaning in meanings)):
        return Sense(section, section)
    modality = _EXAMINATIONS.intersection(words) - {"chest", "thorax"}
    return _EXAMINATION if modality and words[0] != "compared" else None


def _known_sense(words: list[str], section: Section | None, named: set[Section]) -> Sense | None:
    """The sense of a heading all of whose words are known."""
    if section == Section.RECOMMENDATION and (Section.IMPRESSION in named or words[0] in ("assessment", "summary")):
        section = Section.IMPRESSION
    if _is_combined(words) and section == Section.IMPRESSION:
        section = Section.FINDINGS
    if section == Section.ADDENDUM and "second" in words and {"read", "reading", "opinion"}.isdisjoint(words):
        return None
    if section == Section.FINDINGS and "summary" in words:
        return Sense(Section.FINDINGS, Section.IMPRESSION)
    if section == Section.FINDINGS and "additional" in words:
        return _EXAMINATION
    if section in (None, Section.TECHNIQUE, Section.DETAILS):
        vague = [_VAGUE[word] for word in words if word in _VAGUE and not (word == "dx" and "chest" in words)]
        if vague and (section != Section.DETAILS or words[-1] in _VAGUE) and "technical" not in words:
            return next((sense for sense in vague if sense.after), vague[0])
    # "Chest, two views" and "AP chest compared to" name an examination, while "Views" and "Exam date" do not.
    names_one = _EXAMINATIONS.intersection(words) - _KEYWORDS.keys() - {"imaging", "image"}
    if words[-1] in ("view", "projection"):  # So does "Lateral view".
        names_one |= _EXAMINATION_WORDS.intersection(words) - _QUALIFIERS
    if (
        names_one
        and "technique" not in words
        and (section in (None, Section.TECHNIQUE, Section.DETAILS) or "compared" in words[1:])
    ):
        return _EXAMINATION
    if section == Section.COMPARISON and words[0] == "compared" and len(words) > 2:
        return None
    if section == Section.TECHNIQUE and Section.DETAILS in named:
        section = Section.DETAILS
    return Sense(section, section, True) if section else None


def _addenda(text: str) -> Iterator[Heading]:
    """Who added it, and when, is part of an addendum's heading."""
    for match in _ADDENDUM.finditer(text):
        stamp = match["stamp"] or ""
        reported = any(meaning.findings or meaning.anatomy for meaning in meanings_in(stamp))
        end = match.start("stamp") if reported else match.end()
        yield Heading(Sense(Section.ADDENDUM, Section.ADDENDUM, True), match.start(), end)


def _signatures(text: str) -> Iterator[Heading]:
    for match in _SIGNATURE.finditer(text):
        before = text[max(0, match.start() - _LONGEST) : match.start()]
        # A name can also be the wrapped end of "discussed with".
        if not (match["name"] and re.search(r"\b(?:with|to|by|dr\.?)\s$", before, re.I)):
            yield Heading(Sense(Section.SIGNATURE, Section.SIGNATURE, True), match.start(), match.start() + 1)
