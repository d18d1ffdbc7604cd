"""Audits one report: reads both sections, compares their facts, and words the errors."""

from dataclasses import dataclass
from typing import Any

from cxr_report.clinical.annotator import Annotation, Annotator, default_annotator
from cxr_report.clinical.comparing import compare
from cxr_report.clinical.differences import Difference, Kind, Weight
from cxr_report.clinical.facts import Fact
from cxr_report.clinical.sections import Section, read_report


@dataclass(frozen=True)
class Discrepancy:
    """One disagreement, with the sentences concerned. `finding` is "" for something that the lexicon lacks."""

    kind: Kind
    finding: str
    message: str
    findings_sentences: tuple[str, ...]
    impression_sentences: tuple[str, ...]

    def __str__(self) -> str:
        return self.message

    def as_dict(self) -> dict[str, str | list[str]]:
        return {key: list(value) if isinstance(value, tuple) else str(value) for key, value in vars(self).items()}


@dataclass(frozen=True)
class Agreement:
    """A finding of the impression that the findings bear out. `details` are those that both give, and that agree."""

    finding: str
    details: tuple[Kind, ...]

    def __str__(self) -> str:
        return f"{self.finding} ({', '.join(self.details)})" if self.details else self.finding


@dataclass(frozen=True)
class Audit:
    """What the audit found, what it compared, and what it could not judge.

    Attributes:
        unchecked: Sentences of either section that were not understood, even if the other repeats them.
        judged: Both sections have text, and every sentence was understood.
    """

    discrepancies: tuple[Discrepancy, ...]
    compared: tuple[Agreement, ...]
    unchecked: tuple[str, ...]
    judged: bool

    @property
    def passed(self) -> bool:
        return self.judged and not self.discrepancies

    def as_dict(self) -> dict[str, Any]:
        return {
            "flags": len(self.discrepancies),
            "discrepancies": [discrepancy.as_dict() for discrepancy in self.discrepancies],
            "passed": self.passed,
            "compared": list(map(str, self.compared)),
            "unchecked": list(self.unchecked),
        }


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
    seen, concluded = (
        annotator("\n\n".join(filter(None, (first.findings, second.findings)))),
        annotator(second.impression),
    )
    if not seen.sentences:
        message = "There are no findings to compare the impression with."
        return Audit((Discrepancy(Kind.NOT_UNDERSTOOD, "", message, (), ()),), (), (), judged=False)

    comparison = compare(seen.facts, concluded.facts, annotator.lexicon)
    flags: dict[object, Discrepancy] = {}  # One of each kind for each finding, or else for each sentence.
    for difference in comparison.differences:
        if difference.weight == Weight.ERROR:
            flag = _discrepancy(difference, seen, concluded)
            flags.setdefault((flag.kind, flag.finding or flag.findings_sentences), flag)
    agreed = (
        Agreement(claim.name, details)
        for claim, _, details in comparison.agreed
        if claim.is_named and (claim.is_positive or claim.change)
    )
    flagged = {flag.finding for flag in flags.values()}
    compared = dict.fromkeys(agreement for agreement in agreed if agreement.finding not in flagged)
    unchecked = tuple(dict.fromkeys([*seen.not_understood, *concluded.not_understood]))
    return Audit(tuple(flags.values()), tuple(compared), unchecked, judged=bool(concluded.sentences) and not unchecked)


def _discrepancy(difference: Difference, seen: Annotation, concluded: Annotation) -> Discrepancy:
    kind, _, source, claim = difference
    subject = next(fact for fact in (claim if claim and not claim.is_negative else source, claim) if fact)
    finding = subject.name if subject.is_named else ""
    name = finding or f'"{subject.quote}"'
    if source and claim:
        message = f"{name} is {_detail(claim, kind)} in the impression, but {_detail(source, kind)} in the findings."
    elif kind == Kind.NOT_UNDERSTOOD:
        message = f"{name} was not understood and may matter, and the impression leaves it out."
    else:
        stating, lacking = ("findings", "impression") if source else ("impression", "findings")
        message = f"{name} is {_detail(subject, Kind.CERTAINTY)} in the {stating}, but is not in the {lacking}."
    quoted = (
        tuple(sentence.text for sentence in annotation.sentences if fact in sentence.facts)
        for annotation, fact in ((seen, source), (concluded, claim))
    )
    return Discrepancy(kind, finding, message[0].upper() + message[1:], *quoted)


def _detail(fact: Fact, kind: Kind) -> str:
    """What a fact says in the respect in which it differs."""
    if kind == Kind.CONTRADICTION and fact.is_negative:
        return f"ruled out ({fact.name}: {fact.certainty.word})"
    position = fact.position
    said = {
        Kind.SIDE: f"greater on the {fact.greater}" if fact.greater else fact.side,
        Kind.LOCATION: f"at {', '.join([*fact.places, *fact.levels])}",
        Kind.SIZE: fact.size,
        Kind.SEVERITY: ", ".join(fact.modifiers),
        Kind.CHANGE: fact.change,
        Kind.POSITION: position and f"{position.placement} ({', '.join(position.landmarks)})".removesuffix(" ()"),
    }
    return said.get(kind, fact.certainty.word) or f"given no {kind}"
