"""Deals a report's statements out to its sections, in one pass. What is doubtful goes to the findings."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from cxr_report.clinical.annotator import Role, default_annotator
from cxr_report.clinical.annotator.sentences import sentence_spans
from cxr_report.clinical.facts import Change
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind
from cxr_report.clinical.sections.headings import Heading, Section, find_headings, heading_of

_REPORTED = (Section.FINDINGS, Section.IMPRESSION, Section.ADDENDUM)
_STOPPED = re.compile(r"(?:[.!?][\"')]?|[:;,])$")
_ASKING = re.compile(r"(?i)^(?:known|rule out|r/o|query|\?)")
_NUMBER = re.compile(r"(\d\d?)[.)] ")


class Statement(NamedTuple):
    """A sentence on one line, with its list mark. `breaks` counts the line ends before it."""

    text: str
    breaks: int


def split(text: str, opening: Section | None = None) -> defaultdict[Section, list[Statement]]:
    """The statements of a plain text by section. `opening` is the section that the text is known to start in."""
    headings = [Heading(opening or Section.TITLE), *find_headings(text)]
    ends = [*(heading.start for heading in headings[1:]), len(text)]
    # Where the last plain heading of each section is, if it has text under it.
    plain = {
        h.section: h.start for h, end in zip(headings, ends, strict=True) if not h.after and text[h.end : end].strip()
    }
    sections: defaultdict[Section, list[Statement]] = defaultdict(list)
    current: Section | None = None  # The reported section that a note may interrupt.
    for heading, end in zip(headings, ends, strict=True):
        section = heading.after if heading.after and sections[Section.FINDINGS] else heading.section
        statements = list(_statements(text, heading.end, end))
        is_advice = section == Section.RECOMMENDATION and current in (Section.FINDINGS, Section.ADDENDUM)
        gives_way = heading.after and section != Section.INDICATION and (section in plain or section == current)
        is_sub_heading = section == Section.TITLE and current == Section.FINDINGS and Section.FINDINGS in plain
        if current and (gives_way or is_sub_heading or (is_advice and not all(map(_is_empty, statements)))):
            sections[current] += _statements(text, heading.start, end)
        elif section in _REPORTED:
            current = Section.FINDINGS if gives_way else section
            stamp = list(takewhile(_is_stamp, statements)) if section == Section.ADDENDUM else []
            sections[Section.DETAILS] += stamp
            sections[current] += statements[len(stamp) :]
        else:
            # The findings have no heading yet, or were interrupted, so they may go on after this note.
            is_open = current == Section.FINDINGS or not (Section.FINDINGS in plain or sections[Section.FINDINGS])
            is_open = is_open and section != Section.PRELIMINARY and (section != Section.SIGNATURE or current in plain)
            is_open = is_open and (section, current) != (Section.RECOMMENDATION, Section.IMPRESSION)
            if section == Section.TITLE:
                is_header = not (heading.end or end == len(text)) and headings[1].section not in _REPORTED
                note = _opening_lines(statements, is_open, is_header)
            else:
                note = _note(
                    section, statements, is_open, sections[Section.IMPRESSION] * (current == Section.IMPRESSION)
                )
            for statement in note:
                is_referral = section == Section.TITLE and Section.INDICATION not in plain and _is_referral(statement)
                sections[Section.INDICATION if is_referral else section].append(statement)
            if section == Section.TITLE and heading.end:
                sections[section].append(Statement(text[heading.start : heading.end].strip(" :\n"), 1))
            if rest := statements[len(note) :]:
                is_late = section == Section.SIGNATURE and current == Section.IMPRESSION
                current = Section.ADDENDUM if is_late else Section.FINDINGS if is_open or not current else current
                sections[current] += rest
    if not any(sections[section] for section in _REPORTED):
        sections[Section.FINDINGS] = sections.pop(Section.PRELIMINARY, [])
    return sections


def join(statements: Iterable[Statement]) -> str:
    """Statements on one line. Each but the last gains a full stop if it has no other mark."""
    *texts, last = (statement.text for statement in statements)
    return " ".join([*(text if _STOPPED.search(text) else f"{text}." for text in texts), last])


def _statements(text: str, start: int, end: int) -> Iterator[Statement]:
    """Nothing between the sentences is lost: a list mark or a date joins the next one, or else the last."""
    ends = [last for _, last in sentence_spans(text, start, end)][:-1]
    for first, last in zip([start, *ends], [*ends, end], strict=True):
        own = text[first:last]
        if words := " ".join(own.split()):
            yield Statement(words, own[: len(own) - len(own.lstrip())].count("\n"))


def _note(section: Section, statements: list[Statement], is_open: bool, impression: list[Statement]) -> list[Statement]:
    """The statements at the start that belong to a history or another note."""
    items = [int(match[1]) for statement in impression if (match := _NUMBER.match(statement.text))]
    on_first_line = True
    for index, statement in enumerate(statements):
        on_first_line = on_first_line and not (index and statement.breaks)
        is_own_paragraph = next((later.breaks for later in statements[index + 1 :] if later.breaks), 0) > 1
        if items and statement.text.startswith(f"{items[-1] + 1}. ") and not _NUMBER.match(statements[0].text):
            return statements[:index]  # A numbered impression goes on after its recommendation.
        if section == Section.INDICATION and (index == 0 or (on_first_line and is_own_paragraph)):
            is_reported = False
        elif is_open and section != Section.SIGNATURE:
            is_history = section == Section.INDICATION and statement.breaks < 2 and _is_referral(statement)
            is_sign = section != Section.INDICATION and _has(
                statement, Kind.ABNORMAL, Kind.ORGAN, Kind.INNER, Kind.SIDE, Change.LARGER, Cue.PERSISTENCE
            )
            is_reported = (
                is_sign or _describes(statement) if on_first_line else not (is_history or _is_technique(statement))
            )
        else:
            is_named = section == Section.SIGNATURE and is_open and _has(statement, Kind.FINDING, Kind.DESCRIPTOR)
            is_reported = is_named or (section in (Section.SIGNATURE, Section.TECHNIQUE) and _describes(statement))
        if is_reported:
            return statements[:index]
    return statements


def _opening_lines(statements: list[Statement], is_open: bool, is_header: bool) -> list[Statement]:
    """The whole lines at the start that hold only a letterhead, a title or a referral.

    Args:
        is_open: The findings have no heading, so any other line begins them.
        is_header: The patient's details or history come next.
    """
    count = 0
    for index, statement in enumerate(statements):
        count = index if statement.breaks else count
        is_asked = _has(statement, Kind.SYMPTOM, Kind.REFERRAL) or (index and _is_referral(statement))
        is_letterhead = is_header and not _STOPPED.search(statement.text)
        is_title = (
            (heading := heading_of(statement.text)) and heading.section == Section.TITLE and statement.text.isupper()
        )
        if (is_open and not (is_letterhead or is_title or is_asked)) or _describes(statement):
            return statements[:count]
    return statements if is_header or not is_open else statements[:count]


def _describes(statement: Statement) -> bool:
    """Whether it surely tells what an image shows. A bare diagnosis might as well be a history."""
    mentions = default_annotator()(statement.text).mentions
    is_detailed = any(f.is_negative or f.locations or f.modifiers or f.change or f.position for f in mentions)
    return is_detailed or (bool(mentions) and _has(statement, Cue.VERB))


def _is_referral(statement: Statement) -> bool:
    """Whether it asks for something, or tells of the patient's illness."""
    asks = _has(statement, Kind.SYMPTOM, Kind.REFERRAL) or _ASKING.match(statement.text)
    return bool(asks) and not _describes(statement)


def _is_technique(statement: Statement) -> bool:
    annotation = default_annotator()(statement.text)
    return all(sentence.role == Role.TECHNIQUE for sentence in annotation.sentences) and not annotation.mentions


def _has(statement: Statement, *kinds: str) -> bool:
    return any(token.has(*kinds) for token in default_annotator().tokenize(statement.text, (0, len(statement.text))))


def _is_stamp(statement: Statement) -> bool:
    """Whether it only says who added something, or when."""
    return bool(re.match(r"(?i)[\d#(]|(?:by|dated|on|dr)\b", statement.text)) and not _describes(statement)


def _is_empty(statement: Statement) -> bool:
    return statement.text.lower().strip(" .") in ("none", "nil", "n/a")
