"""The one way in which Python, the commands and the apps read a report's text."""

from dataclasses import dataclass

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.language import check_english
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.limits import check_text
from cxr_report.clinical.sections.headings import Section
from cxr_report.clinical.sections.markup import plain_text
from cxr_report.clinical.sections.splitting import join, split

SECTIONS = ("indication", "comparison", "findings", "impression")


@dataclass(frozen=True)
class Report:
    """A report's sections, each on one line and "" where it has none. An addendum ends the findings.

    `left_out` has the rest of its text by section: title, technique, preliminary, recommendation, details, signature.
    """

    indication: str
    comparison: str
    findings: str
    impression: str
    left_out: dict[str, str]

    @property
    def reported(self) -> str:
        """What it says of this study: not its history, where "pneumonia" is a question and no finding."""
        return "\n\n".join(filter(None, (self.findings, self.impression)))


def read_report(text: str, lexicon: Lexicon | None = None, *, opening: Section | None = None) -> Report:
    """Read a whole report, or a part of one, as it was written or exported. Text with no heading is the findings.

    Args:
        lexicon: Your own lexicon, whose words then count as English.
        opening: The section that the text starts in, where that is known.

    Raises:
        InputError: It is not text, is too long, or is not in English.
    """
    check_text(text, "the report")
    sections = split(plain_text(text), opening)
    sections[Section.FINDINGS] += sections.pop(Section.ADDENDUM, [])
    texts = {section.value: join(statements) for section, statements in sections.items() if statements}
    indication, comparison, findings, impression = (texts.pop(name, "") for name in SECTIONS)
    for part in (findings, impression):
        check_english(part, lexicon)
    return Report(indication, comparison, findings, impression, texts)


def split_sections(report: str) -> dict[str, str]:
    """The four sections of a report, as `read_report` finds them.

    >>> split_sections("Findings\\nThe lungs\\nare clear.\\n\\nCONCLUSION: Normal.")["findings"]
    'The lungs are clear.'

    Raises:
        InputError: It has no text in any of them, or `read_report` refuses it.
    """
    read = read_report(report)
    sections = {name: getattr(read, name) for name in SECTIONS}
    if not any(sections.values()):
        raise InputError("The report has no findings, impression, indication or comparison.")
    return sections


def reported_text(report: str, lexicon: Lexicon | None = None) -> str:
    """A report's findings and impression."""
    return read_report(report, lexicon).reported


def sections_or_findings(text: str) -> dict[str, str]:
    """The sections of a report that must have findings, or of findings alone."""
    sections = split_sections(text)
    if not sections["findings"]:
        raise InputError("The report has no findings section. Put them under FINDINGS:, or pass them alone.")
    return sections
