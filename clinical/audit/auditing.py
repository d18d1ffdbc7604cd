"""Audits one report."""

from collections.abc import Iterable

from cxr_report.clinical.annotator import Annotator, Role, default_annotator
from cxr_report.clinical.audit.checks import Comparison
from cxr_report.clinical.audit.claims import SectionClaims
from cxr_report.clinical.audit.results import Agreement, Audit, Discrepancy, Kind
from cxr_report.clinical.audit.wording.repetition import Wording
from cxr_report.clinical.sections import Section, read_report

_NO_FINDINGS = Discrepancy(Kind.NOT_UNDERSTOOD, "", "There are no findings to compare the impression with.", (), ())


def audit(findings: str, impression: str, annotator: Annotator | None = None) -> list[Discrepancy]:
    """Where a chest report's impression disagrees with its findings. `audit_report` also says what was compared.

    >>> [str(flag) for flag in audit("Small left pleural effusion.", "Right effusion.")]
    ['Pleural effusion is right in the impression, but left in the findings.']
    """
    return list(audit_report(findings, impression, annotator).discrepancies)


def audit_report(findings: str, impression: str, annotator: Annotator | None = None) -> Audit:
    """Audit an impression against its findings. Both are read as `read_report` reads a report.

    >>> result = audit_report("12 mm nodule in the left upper lobe.", "1.2 cm left upper lobe nodule.")
    >>> result.passed, [str(agreement) for agreement in result.compared]
    (True, ['nodule (side, location, size)'])

    Raises:
        InputError: Either is not text, is too long, or is not in English.
    """
    annotator = annotator or default_annotator()
    first = read_report(findings, annotator.lexicon)
    second = read_report(impression, annotator.lexicon, opening=Section.IMPRESSION)
    # An addendum follows the impression, and adds to the findings.
    seen = SectionClaims("\n\n".join(filter(None, (first.findings, second.findings))), annotator)
    concluded = SectionClaims(second.impression, annotator)
    if not seen.sentences:
        return Audit((_NO_FINDINGS,), (), (), judged=False)
    wording = Wording(seen, concluded)
    outcomes = list(Comparison(seen, concluded, wording, annotator.lexicon).outcomes())
    flags = _once_each([each for each in outcomes if isinstance(each, Discrepancy)], wording.discrepancies())
    flagged = {flag.finding for flag in flags}
    compared = dict.fromkeys(each for each in outcomes if isinstance(each, Agreement) and each.finding not in flagged)
    # A sentence that stands in both texts raises no flag, but to repeat it is not to understand it.
    unread = (each.text for each in [*seen.sentences, *concluded.sentences] if each.role == Role.NOT_UNDERSTOOD)
    unchecked = tuple(dict.fromkeys([*wording.unchecked, *unread]))
    return Audit(flags, tuple(compared), unchecked, judged=bool(concluded.sentences) and not unchecked)


def _once_each(named: Iterable[Discrepancy], unnamed: Iterable[Discrepancy]) -> tuple[Discrepancy, ...]:
    """One flag for each finding, and none for a sentence that another flag has explained."""
    flags: list[Discrepancy] = []
    findings: set[str] = set()
    differing: set[str] = set()  # Sentences whose details differ, which is why their finding seems to be missing.
    shown: set[str] = set()
    for flag in named:
        if flag.finding not in findings and not (
            flag.kind == Kind.MISSING and differing.issuperset(flag.findings_sentences)
        ):
            flags.append(flag)
            findings.add(flag.finding)
            shown.update(flag.findings_sentences, flag.impression_sentences)
            differing.update(flag.findings_sentences if flag.kind in (Kind.SIDE, Kind.LOCATION) else ())
    for flag in unnamed:
        about = (
            flag.findings_sentences
            if flag.kind == Kind.NOT_UNDERSTOOD and flag.findings_sentences
            else flag.impression_sentences
        )
        if shown.isdisjoint(about):
            flags.append(flag)
            shown.update(about)
    return tuple(flags)
