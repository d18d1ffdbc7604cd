"""Deals a report's statements out to its sections. Every statement goes to one."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from cxr_report.clinical.sections.headings import Heading, Section, Sense, find_headings, is_title
from cxr_report.clinical.sections.lines import SUB_HEADING, Gap, Page, Statement
from cxr_report.clinical.sections.unheaded import Evidence, Guess, end_of_history, end_of_note, findings_in_history

Sections = defaultdict[Section, list[Statement]]

_REPORTED = (Section.FINDINGS, Section.IMPRESSION, Section.ADDENDUM)
_HEADER = (Section.INDICATION, Section.FINDINGS, Section.DETAILS, Section.TECHNIQUE)
_OPENING = (Section.INDICATION, Section.COMPARISON, Section.TECHNIQUE)
_NUMBER = re.compile(r"(\d\d?)[.)] ")
_COMPARES = re.compile(r"(?i)^(?:compar|no (?:prior|previous|compar))")
_NOTHING = re.compile(r"(?i)(?:none|nil|n/?a)\W*")


def split(text: str, opening: Section | None = None) -> Sections:
    """The statements of a plain text by section. `opening` is the section that the text is known to start in."""
    page, headings = Page(text), find_headings(text)
    sections = _Splitter(page, headings, last_resort=False).split(opening)
    if opening or sections[Section.FINDINGS]:
        return sections
    return _Splitter(page, headings, last_resort=True).split(opening)


class _Splitter:
    def __init__(self, page: Page, headings: Sequence[Heading], last_resort: bool) -> None:
        self.page, self.headings, self.last_resort = page, headings, last_resort
        self.sections: Sections = defaultdict(list)
        self.main: Section | None = None  # The reported section that a note may interrupt.
        ends = [*(heading.start for heading in headings), len(page.text)]
        self.first_heading, self.ends = ends[0], ends[1:]
        # Where the last plain heading of each section is, if it has text under it.
        self.plain = {
            heading.section: heading.start
            for heading, end in zip(headings, self.ends, strict=True)
            if heading.sense.plain and page.text[heading.end : end].strip()
        }

    def split(self, opening: Section | None) -> Sections:
        preamble = self.page.statements(0, self.first_heading)
        if opening:
            self._report(opening, preamble)
        else:
            self._preamble(preamble)
        for index, (heading, end) in enumerate(zip(self.headings, self.ends, strict=True)):
            section = self._section(heading, end)
            whole = section in (None, Section.SIGNATURE)
            statements = self.page.statements(heading.start if whole else heading.end, end)
            if section in _REPORTED and heading.sense.plain:
                self._report(section, statements, dated=section == Section.ADDENDUM)
            elif section == Section.FINDINGS:
                self._examination(statements)
            elif section in (None, Section.IMPRESSION):
                self._report(section or self.main or Section.FINDINGS, statements)
            elif section == Section.PRELIMINARY:
                self.sections[section] += statements
            elif self._is_reported(section, statements):
                self._report(self.main or Section.FINDINGS, self.page.statements(heading.start, end))
            elif section:
                following = (
                    self.headings[index + 1].sense.after if index + 1 < len(self.headings) else Section.SIGNATURE
                )
                self._note(section, statements, heading, following in (Section.IMPRESSION, Section.SIGNATURE))
        if self.last_resort and not any(self.sections[section] for section in _REPORTED):
            self.sections[Section.FINDINGS] = self.sections.pop(Section.PRELIMINARY, [])
        return self.sections

    def _section(self, heading: Heading, end: int) -> Section | None:
        """What a heading opens at this point. None makes it a sub-heading."""
        before, after, plain = heading.sense
        if plain:
            return before
        label = self.page.text[heading.start : heading.end]
        if self.main == Section.ADDENDUM and "report" in label.lower():  # The original follows its addendum.
            self.main = None
        if self.sections[Section.FINDINGS] or self.main in (Section.FINDINGS, Section.ADDENDUM):
            # In a run of findings alone, "Comment:" is one more sub-heading.
            apart = self.page.text[heading.start - 1] == "\n" or heading is not self.headings[0]
            if (
                after
                and apart
                and self.sections[Section.FINDINGS]
                and not (after in self.plain or self.sections[after])
            ):
                return after
            return None if self.main else Section.FINDINGS
        if self.main == Section.IMPRESSION:
            return before if before == Section.FINDINGS and not is_title(label.lower().replace("report", "")) else None
        if before == Section.IMPRESSION and before in self.plain:
            return Section.INDICATION if Section.FINDINGS in self.plain else Section.FINDINGS
        alone = end == len(self.page.text) and "\n" not in self.page.text[heading.end :].strip()
        return after if alone and after and before == Section.INDICATION else before

    def _report(self, section: Section, statements: list[Statement], dated: bool = False) -> None:
        """Add to the findings, the impression or an addendum. An addendum may start with its date and author."""
        if dated:
            stamp = list(takewhile(lambda each: Guess(each).is_empty, statements))
            self.sections[Section.DETAILS] += stamp
            statements = statements[len(stamp) :]
        self.sections[section] += statements
        self.main = section

    def _preamble(self, statements: list[Statement]) -> None:
        """Text before any heading is the findings, but for a letterhead, a title or a referral at its start."""
        first = self.headings[0].sense if self.headings else Sense(None, None)
        header = Section.FINDINGS in self.plain or (first.before in _HEADER and first.after != Section.IMPRESSION)
        if self.headings and all(Guess(statement).is_empty for statement in statements):
            leading = statements
        elif header and not self.last_resort:
            count = end_of_note(Section.TITLE, statements, expected=False)
            leading = statements[:count]
        else:
            leading = self._leading_lines(statements, referrals=True)
        for statement in leading:
            self._set_aside(statement, Section.TITLE)
        if rest := statements[len(leading) :]:
            self._report(Section.FINDINGS, rest)

    def _examination(self, statements: list[Statement]) -> None:
        """Text under the examination's name is the findings, unless those have a heading of their own."""
        if Section.FINDINGS in self.plain:
            leading = statements[: end_of_note(Section.TITLE, statements, expected=False)]
        elif all(Guess(statement).is_empty for statement in statements):
            leading = statements
        else:
            leading = self._leading_lines(statements, referrals=False)
        for statement in leading:
            self._set_aside(statement, Section.TITLE)
        if rest := statements[len(leading) :]:
            self._report(Section.FINDINGS, rest)

    @staticmethod
    def _leading_lines(statements: list[Statement], referrals: bool) -> list[Statement]:
        """The whole lines at the start that hold only notes and referrals, where other lines follow."""
        count, asked = 0, False
        for index, reading in enumerate(map(Guess, statements)):
            count = index if reading.gap >= Gap.LINE else count
            opens = not reading.is_a("question") if reading.asks else reading.is_a("complaint") and not reading.evidence
            asked = referrals and reading.is_referral and (asked or (opens and not reading.is_a("presentation")))
            if not (asked or reading.is_empty):
                break
        return statements[:count]

    def _set_aside(self, statement: Statement, section: Section) -> None:
        """A referral or comparison with no heading, or with one that is not known, stands for a missing section."""
        reading = Guess(statement)
        label = SUB_HEADING.match(statement.text)
        text = statement.text[label.end() :].strip() if label else statement.text
        sentence = label and section == Section.TITLE and text.endswith(".") and not reading.is_note
        if Section.INDICATION not in self.plain and (reading.is_referral or sentence) and not is_title(statement.text):
            self.sections[Section.INDICATION].append(statement._replace(text=text or statement.text))
        elif Section.COMPARISON not in self.plain and _COMPARES.search(statement.text):
            self.sections[Section.COMPARISON].append(statement)
        else:
            self.sections[section].append(statement)

    def _is_reported(self, section: Section | None, statements: list[Statement]) -> bool:
        """Whether what looks like a note is part of the report: "Reviewed by Dr Roe, who sees a pneumothorax"."""
        if not statements or section == Section.INDICATION:
            return False
        first = Guess(statements[0])
        if section == Section.RECOMMENDATION:
            return self.main in (Section.FINDINGS, Section.ADDENDUM) and not _NOTHING.fullmatch(first.text)
        if section == Section.SIGNATURE:
            return (
                bool(self.main)
                and first.evidence >= Evidence.FINDING
                and not first.is_a("paperwork", "complaint", "background")
            )
        within = self.main == Section.FINDINGS and first.gap < Gap.PARAGRAPH and section != Section.COMPARISON
        return within and first.evidence > Evidence.NONE and not first.is_note

    def _note(self, section: Section, statements: list[Statement], heading: Heading, last: bool) -> None:
        """File a history or a note, and return to the report where that goes on."""
        if self.main == Section.IMPRESSION and section in _OPENING and not self.sections[Section.FINDINGS]:
            self.main = None  # Some systems put the impression above the whole report.
        unheaded = Section.FINDINGS not in self.plain and not (self.sections[Section.FINDINGS] or self.main)
        closed = section == Section.SIGNATURE and self.plain.get(Section.IMPRESSION, -1) < heading.start
        interrupted = self.main == Section.FINDINGS and not (closed and self.sections[Section.FINDINGS])
        expected = unheaded or interrupted
        if section == Section.INDICATION:
            count = end_of_history(statements, expected, self.last_resort and last and expected)
        else:
            count = end_of_note(section, statements, expected)
        if self.main == Section.IMPRESSION and section != Section.SIGNATURE:
            count = min(count, self._next_item(statements))
        own, rest = statements[:count], statements[count:]
        # A history that is a paragraph of its own is taken at its word.
        runs_on = rest[0].gap < Gap.PARAGRAPH if rest else interrupted or (self.last_resort and last)
        if section == Section.INDICATION and expected and runs_on:
            own, found = findings_in_history(own)
            rest = found + rest
        if section in (Section.INDICATION, Section.COMPARISON):
            labelled = (index for index, each in enumerate(own) if index and _is_other_field(each))
            count = next(labelled, len(own))
            for statement in own[count:]:
                self._set_aside(statement, Section.DETAILS)
            own = own[:count]
        self.sections[section] += own
        if section == Section.SIGNATURE and not interrupted and self.main:
            # What is reported after the signature was added later.
            self.main = Section.ADDENDUM if rest else None
        if rest and unheaded:
            self._examination(rest)
        elif rest:
            self._report(self.main or Section.FINDINGS, rest)

    def _next_item(self, statements: list[Statement]) -> int:
        """Where a numbered impression goes on after a note that has no numbers of its own."""
        earlier = (_NUMBER.match(each.text) for each in reversed(self.sections[Section.IMPRESSION]))
        last = next(filter(None, earlier), None)
        numbers = [int(match[1]) if (match := _NUMBER.match(each.text)) else 0 for each in statements]
        if last and numbers and not numbers[0] and int(last[1]) + 1 in numbers:
            return numbers.index(int(last[1]) + 1)
        return len(statements)


def _is_other_field(statement: Statement) -> bool:
    label = SUB_HEADING.match(statement.text)
    return bool(statement.gap >= Gap.LINE and label and label[0].isupper() and not Guess(statement).is_referral)
