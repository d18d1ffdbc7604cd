"""Splits a whole report into its indication, comparison, findings and impression."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.limits import check_text
from cxr_report.clinical.sections.headings import SIGNATURE, Heading, find_headings

SECTIONS = ("indication", "comparison", "findings", "impression")
_PREAMBLE, _COMBINED = "preamble", "combined"

_MARKDOWN = re.compile(r"^ ?(?:[-=_*~]{3,} ?$|#+ |> )| #+$|\*+|(?<!\w)__(?=[^\W_])|(?<=[^\s_])__(?!\w)|\ufeff", re.M)
_BULLET = re.compile(r"^ ?[*+•] ", re.M)
_SUB_HEADING = re.compile(r"\n(?=[A-Z][\w /&,-]{1,40}:)")
_CAPITAL_HEADING = re.compile(r"\n(?=[A-Z][A-Z /&-]{3,40}:)")
_ITEM = re.compile(r"(?<!\S)(\d\d?)[.)] ")
_SENTENCE_END = re.compile(r"(?<=[a-z\d]{2}\.) |\n")
# A line end that closes a statement, before a blank line, a list item or a sub-heading, and is not a hard wrap.
_UNSTOPPED = re.compile(r"(?<=[\w)%])(?=\n(?:\n+(?=[A-Z])|\n*(?:- |\d\d?[.)] [A-Z]|[A-Z][\w /&,-]{1,40}:)))")


def split_sections(report: str) -> dict[str, str]:
    """The four sections of a report, each on one line, and "" where it has none.

    Sub-headings stay in their section, a section that occurs twice is joined, and signatures are left out.

        >>> split_sections("Findings\\nThe lungs\\nare clear.\\n\\nCONCLUSION: Normal.")["findings"]
        'The lungs are clear.'

    Raises:
        InputError: Nothing tells the findings from the impression.
    """
    found = _read(report)
    if found[_COMBINED]:
        raise InputError(
            "The report has findings and impression under one heading. Put them under FINDINGS: and IMPRESSION:."
        )
    if not any(found[section] for section in SECTIONS):
        raise InputError("The report has no text under a section heading. Add headings: FINDINGS: and IMPRESSION:.")
    return {section: found[section] for section in SECTIONS}


def reported_text(report: str) -> str:
    """What a report says of this study: not its history, where "pneumonia" is a question and no finding.

    Text with no findings or impression heading is returned whole.
    """
    found = _read(report)
    if not (found["findings"] or found[_COMBINED] or found["impression"]):
        return report
    parts = (found["findings"] or found[_COMBINED] or found[_PREAMBLE], found["impression"])
    return "\n\n".join(filter(None, parts))


def sections_or_findings(text: str) -> dict[str, str]:
    """The sections of a report that has findings. Text with no section heading is the findings themselves."""
    try:
        sections = split_sections(text)
    except InputError:
        if reported_text(text) != text:
            raise
        return dict.fromkeys(SECTIONS, "") | {"findings": text}
    if not sections["findings"]:
        raise InputError("The report has no findings section. Put them under FINDINGS:, or pass them alone.")
    return sections


def _read(report: str) -> defaultdict[str, str]:
    check_text(report, "The report")
    text = "\n".join(" ".join(line.split()) for line in report.splitlines())
    text = "\n".join(line.strip() for line in _MARKDOWN.sub("", _BULLET.sub("- ", text)).split("\n"))
    words: dict[str, list[str]] = defaultdict(list)
    for section, body in _bodies(text):
        words[section] += _UNSTOPPED.sub(".", body.strip()).split()
    return defaultdict(str, {section: " ".join(found) for section, found in words.items()})


def _bodies(text: str) -> Iterator[tuple[str, str]]:
    """Each stretch of text with the section that it belongs to."""
    headings = [Heading(_PREAMBLE, 0, 0), *find_headings(text), Heading(SIGNATURE, len(text), len(text))]
    last_impression = max((heading.start for heading in headings if heading.section == "impression"), default=0)
    main, so_far = "", ""  # The findings or impression that a note may have interrupted, and its latest text.
    for heading, following in pairwise(headings):
        section, body = heading.section, text[heading.end : following.start].strip()
        if section in ("findings", "impression"):
            main, so_far = section, body
        elif section == SIGNATURE and (main != "findings" or heading.start > last_impression):
            main = ""
        elif resumed := _resumption(main, so_far, section, body):
            body, so_far = body[: resumed.start()], body[resumed.end() :]
            yield main, so_far
        if section in ("indication", "comparison"):
            body = _CAPITAL_HEADING.split(body, maxsplit=1)[0]
        yield section, body


def _resumption(main: str, so_far: str, note: str, body: str) -> re.Match[str] | None:
    """Where findings or an impression go on after a note of technique, say, which must not swallow the rest."""
    if main == "findings":
        return (_SUB_HEADING if so_far and note != SIGNATURE else _SENTENCE_END).search(body)
    numbers = _ITEM.findall(so_far)
    if main == "impression" and numbers and not _ITEM.match(body):
        return re.search(rf"\s(?={int(numbers[-1]) + 1}[.)] )", body)
    return None
