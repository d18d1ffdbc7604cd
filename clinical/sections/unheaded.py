"""Finds where findings begin, or go on, with no heading: after a history, a note of technique or a signature."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property
from itertools import islice

from cxr_report.clinical.annotator import default_annotator
from cxr_report.clinical.annotator.roles.implied import is_incomplete
from cxr_report.clinical.annotator.roles.verdicts import is_located, is_pathology
from cxr_report.clinical.annotator.roles.vetoes import stray_organs
from cxr_report.clinical.annotator.text.words import Word
from cxr_report.clinical.lexicon.vocabulary import vocabulary
from cxr_report.clinical.sections.headings import Section, has_only_note_words, is_title
from cxr_report.clinical.sections.lines import SUB_HEADING, Gap, Statement
from cxr_report.clinical.sections.wording import WORDING, meanings_in

_KINDS = {kind: re.compile("|".join(patterns), re.I) for kind, patterns in WORDING["statements"].items()}
_MOST_CUTS = 8
_TOO_GENERAL = ("chest",)
_RUN_ON = re.compile(r"[;,] | [-\u2013\u2014] |(?<=[a-z]) (?=[A-Z][a-z])")
_LOWER_CASE_WORDS = re.compile(r"\b[a-z]{2,}\b")


class Evidence(IntEnum):
    """How much a statement reads as something seen on an image."""

    NONE = 0
    ANATOMY = 1
    FINDING = 2
    OBSERVATION = 3


class Guess:
    """What a statement seems to be, from its words alone."""

    def __init__(self, statement: Statement) -> None:
        self.text, self.gap = statement.text.removeprefix("- "), statement.gap

    def is_a(self, *kinds: str) -> bool:
        return any(_KINDS[kind].search(self.text) for kind in kinds)

    @cached_property
    def words(self) -> list[Word]:
        return default_annotator().find_terms.read(self.text, (0, len(self.text)))[0]

    @cached_property
    def evidence(self) -> Evidence:
        meanings = list(meanings_in(self.text))
        finding = any(meaning.findings for meaning in meanings)
        anatomy = any(name not in _TOO_GENERAL for meaning in meanings for name in meaning.anatomy)
        label = SUB_HEADING.match(self.text)
        labelled = label and ("finding" in label[0].lower() or any(each.anatomy for each in meanings_in(label[0])))
        described = labelled or self.is_a("description") or (finding and self.text.lower().startswith("no "))
        if described and (finding or anatomy or labelled):
            return Evidence.OBSERVATION
        return Evidence.FINDING if finding or described else Evidence.ANATOMY if anatomy else Evidence.NONE

    @property
    def is_referral(self) -> bool:
        return self.asks or (self.is_a("complaint", "background") and self.evidence < Evidence.OBSERVATION)

    @property
    def asks(self) -> bool:
        return self.is_a("question") or (self.is_a("request") and not self.is_a("presentation"))

    @property
    def is_empty(self) -> bool:
        """Whether it is known to say nothing of the images: a title, a date, a letterhead or a bare note."""
        letterhead = self.is_a("paperwork") and self.text.istitle() and self.evidence < Evidence.FINDING
        return letterhead or (
            has_only_note_words(self.text) and not self.is_a("advice") and not is_incomplete(self.words)
        )

    @property
    def is_note(self) -> bool:
        """Whether it seems to be about the examination or its paperwork, and not about what that shows."""
        if self.is_empty:
            return True
        if self.is_a("presentation"):
            return False
        if self.is_a("paperwork"):
            return self.evidence < Evidence.OBSERVATION
        return self.is_a("technique") and self.evidence < Evidence.FINDING

    @property
    def sees_something(self) -> bool:
        """Whether a note on the examination also has something abnormal in it: "supine film, bowel in the chest"."""
        words = self.words
        abnormal = (word for word in words if is_pathology(word) and word.text not in vocabulary().sets.expected)
        return any(abnormal) or self.is_a("worsening", "placed") or bool(stray_organs(words) and is_located(words))

    @property
    def reports(self) -> bool:
        """Whether it reads as a finding, though it stands in a history: "large right pneumothorax"."""
        if self.is_referral or self.is_a("complaint", "background") or "?" in self.text:
            return False
        if self.is_a("illness"):
            lexicon = default_annotator().lexicon
            is_acute = any(lexicon.is_acute(name) for each in meanings_in(self.text) for name in each.findings)
            return is_acute and any(each.locations for each in meanings_in(self.text))
        return self.evidence >= Evidence.FINDING or (
            bool(self.evidence) and (len(self.words) > 3 or self.sees_something)
        )

    @property
    def is_prose(self) -> bool:
        """Whether it may be a sentence, as a name, an address or a number is not."""
        return len(_LOWER_CASE_WORDS.findall(self.text)) > 1 or self.text.endswith(".") or self.evidence > Evidence.NONE


def end_of_history(statements: Sequence[Statement], expected: bool, last_resort: bool) -> int:
    """How many statements under an indication's heading belong to it.

    Args:
        expected: The findings have no heading of their own, or were interrupted.
        last_resort: No findings were found anywhere else.
    """
    readings = list(map(Guess, statements))
    for index, reading in enumerate(readings):
        if reading.asks or not (index or (expected and reading.gap == Gap.PARAGRAPH)):
            continue
        described = reading.evidence == Evidence.OBSERVATION or (
            reading.is_a("description") and not reading.is_referral
        )
        observed = described and not reading.is_a("complaint")
        if not (index and expected):
            if observed and reading.gap == Gap.PARAGRAPH:
                return index
        elif is_title(reading.text) and not reading.is_referral:
            return index
        elif observed or (
            reading.gap == Gap.PARAGRAPH and (reading.evidence >= Evidence.FINDING or not reading.is_a("complaint"))
        ):
            return _first_of_run(readings, index)
    if last_resort:
        for index, reading in enumerate(readings[1:], 1):
            if reading.gap >= Gap.LINE:
                if not reading.is_referral or (reading.evidence and not reading.asks and not reading.is_a("complaint")):
                    return index
            elif not reading.is_referral and reading.evidence and len(reading.text.split()) > 2:
                return index
    return len(readings)


def findings_in_history(history: Sequence[Statement]) -> tuple[list[Statement], list[Statement]]:
    """A history, and the findings that run on in its line: "cough; large right pneumothorax"."""
    if not any(each.gap >= Gap.LINE for each in history[1:]) and not any(Guess(each).asks for each in history[1:]):
        for index, statement in enumerate(history):
            later = list(history[index + 1 :])
            if index and Guess(statement).reports:
                return list(history[:index]), [statement, *later]
            for cut in islice(_RUN_ON.finditer(statement.text), _MOST_CUTS):
                head = statement._replace(text=statement.text[: cut.start()])
                tail = statement._replace(text=statement.text[cut.end() :])
                if Guess(head).asks or Guess(head).is_a("background"):
                    break
                # A list of complaints may well end in "effusion", so a comma needs more.
                is_plain = cut[0] != ", " or Guess(tail).evidence == Evidence.OBSERVATION or _is_detailed(tail)
                if Guess(head).is_a("complaint") and Guess(tail).reports and is_plain:
                    return [*history[:index], head], [tail, *later]
    return list(history), []


def _is_detailed(statement: Statement) -> bool:
    return any(meaning.locations or meaning.modifiers for meaning in meanings_in(statement.text))


def _first_of_run(readings: Sequence[Guess], index: int) -> int:
    """Terse findings may come before the first full observation. They start a line if that does."""
    first, least = index, min(readings[index].gap, Gap.LINE)
    if readings[index].gap == Gap.PARAGRAPH and readings[index].evidence < Evidence.OBSERVATION:
        return index
    for earlier in range(index - 1, 0, -1):
        reading = readings[earlier]
        substantial = reading.evidence or reading.is_note or len(reading.text.split()) > 3
        if not (substantial or reading.is_a("label")) or reading.is_referral:
            break
        first = earlier if reading.gap >= least else first
    return first


def end_of_note(section: Section, statements: Sequence[Statement], expected: bool) -> int:
    """How many statements belong to a title, comparison, technique, recommendation, patient's details or signature.

    Where findings are `expected`, the note keeps only what is known to be its own. Elsewhere it gives up only what is
    known to be a finding.
    """
    for index, reading in enumerate(map(Guess, statements)):
        # A sentence of technique may well name no more than the lexicon knows, but a line of its own must be plain.
        apart = reading.gap >= Gap.LINE
        is_of_this_study = section == Section.TECHNIQUE or (
            section == Section.COMPARISON and (reading.is_a("worsening") or not reading.is_a("technique"))
        )
        if section == Section.TECHNIQUE and expected and is_incomplete(reading.words):
            return index
        if expected and is_of_this_study and not reading.is_referral and reading.sees_something:
            return index
        plainly = expected and (reading.gap == Gap.PARAGRAPH or (apart and reading.evidence))
        if (reading.is_empty if plainly else reading.is_note) or (reading.asks and not apart):
            continue
        if not index and section != Section.TITLE:
            # What directly follows a heading is its own, unless the heading was left empty.
            least = Evidence.OBSERVATION if reading.is_a("technique") or reading.is_referral else Evidence.FINDING
            found = expected and reading.evidence >= least
        elif section == Section.RECOMMENDATION:
            found = reading.evidence == Evidence.OBSERVATION and apart
        elif expected:
            field = reading.is_a("label") and not reading.evidence
            found = (reading.is_prose and not field) or section not in (Section.DETAILS, Section.SIGNATURE)
        else:
            apart = apart or section in (Section.TITLE, Section.SIGNATURE)
            found = apart and reading.evidence >= Evidence.FINDING and not reading.is_referral
        if found:
            return index
    return len(statements)
