"""Checks a report's impression against its findings."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from importlib.resources import files
from typing import NamedTuple

import yaml

from cxr_report.clinical.annotator import Annotator, default_annotator
from cxr_report.clinical.facts import merge_sides, sides_of
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.schema import POSITIVE, Status

_RULES = yaml.safe_load(files(__package__).joinpath("checks.yaml").read_text(encoding="utf-8"))
_RULED_OUT = "is in the impression, but the findings rule it out"
_GROUNDLESS = "is in the impression, but nothing in the findings supports it"


class Kind(StrEnum):
    MISSING = "missing"
    UNSUPPORTED = "unsupported"
    CONTRADICTION = "contradiction"
    SIDE = "side"


@dataclass(frozen=True)
class Discrepancy:
    """One disagreement, with the sentences concerned. `finding` is "" for a change of side of something unknown."""

    kind: Kind
    finding: str
    message: str
    findings_sentences: tuple[str, ...]
    impression_sentences: tuple[str, ...]

    def __str__(self) -> str:
        return self.message

    def as_dict(self) -> dict[str, str | list[str]]:
        return {key: list(value) if isinstance(value, tuple) else str(value) for key, value in vars(self).items()}


class _Statement(NamedTuple):
    """A mention in its sentence. `sides` is empty where none is given."""

    name: str
    status: Status
    sides: frozenset[str]
    modifiers: frozenset[str]
    suggests: tuple[str, ...]
    sentence: str


class _Section:
    """What one section affirms, and what it denies or calls normal."""

    def __init__(self, text: str, annotator: Annotator) -> None:
        self.affirmed: list[_Statement] = []
        self.denied: list[_Statement] = []
        self.sided: dict[str, frozenset[str]] = {}  # Sentences that name a side, of a known finding or not.
        sentences = annotator(text).sentences
        spans = [(sentence.start, sentence.end) for sentence in sentences]
        for sentence, terms in zip(sentences, annotator.find_terms(text, spans), strict=True):
            if named := sides_of(place for term in terms for place in term.locations):
                self.sided[sentence.text] = named
            for mention in sentence.mentions:
                # In "left opacity, likely pneumonia" the pneumonia is on the left.
                sources = (other for other in sentence.mentions if mention.name in other.suggests)
                sides = sides_of(mention.locations) or sides_of(at for other in sources for at in other.locations)
                modifiers = frozenset(mention.modifiers)
                statement = _Statement(mention.name, mention.status, sides, modifiers, mention.suggests, sentence.text)
                (self.affirmed if mention.status in POSITIVE else self.denied).append(statement)

    def beside(self, statement: _Statement) -> list[_Statement]:
        """What else its sentence affirms."""
        return [other for other in self.affirmed if other.sentence == statement.sentence and other != statement]


def audit(findings: str, impression: str, annotator: Annotator | None = None) -> list[Discrepancy]:
    """Where a chest report's impression disagrees with its findings. Empty where they agree.

    >>> [str(flag) for flag in audit("Small left pleural effusion.", "Right effusion.")]
    ['Pleural effusion is right in the impression, but left in the findings.']
    """
    annotator = annotator or default_annotator()
    comparison = _Comparison(_Section(findings, annotator), _Section(impression, annotator), annotator.lexicon)
    first: dict[str, Discrepancy] = {}
    for discrepancy in comparison.discrepancies():
        first.setdefault(discrepancy.finding, discrepancy)
    flags = list(first.values())
    return flags if any(flag.kind == Kind.SIDE for flag in flags) else [*flags, *comparison.opposite_sides(flags)]


@dataclass(frozen=True)
class _Comparison:
    findings: _Section
    impression: _Section
    lexicon: Lexicon

    def discrepancies(self) -> Iterator[Discrepancy]:
        for concluded in self.impression.affirmed:
            yield from self._check_conclusion(concluded)
        for seen in self.findings.affirmed:
            yield from self._check_observation(seen)

    def opposite_sides(self, flags: list[Discrepancy]) -> Iterator[Discrepancy]:
        """Whatever they describe, findings all about one side do not lead to an impression all about the other."""
        seen, concluded = (frozenset().union(*part.sided.values()) for part in (self.findings, self.impression))
        flagged = {sentence for flag in flags for sentence in flag.impression_sentences}
        if seen and concluded and seen.isdisjoint(concluded) and flagged.isdisjoint(self.impression.sided):
            message = f"The findings name only the {min(seen)} side, and the impression only the {min(concluded)}."
            yield Discrepancy(Kind.SIDE, "", message, tuple(self.findings.sided), tuple(self.impression.sided))

    def _check_conclusion(self, concluded: _Statement) -> Iterator[Discrepancy]:
        """Is something that the impression affirms in the findings, or drawn from them, on the same side?"""
        name = concluded.name
        same = [seen for seen in self.findings.affirmed if self._same(seen.name, name)]
        grounds = self._grounds(name)
        if concluded.status == Status.PRESENT:
            grounds = [seen for seen in grounds if name not in _RULES["only_suggests"].get(seen.name, ())]
        akin = [seen for seen in grounds if self._akin(seen.name, name)]
        denials = [denial for denial in self.findings.denied if self._denies(denial, concluded)]
        # "Otherwise clear" does not outweigh an opacity, but "no effusion" outweighs one as grounds for an effusion.
        overruled = denials and not same and (not grounds or any(denial.name == name for denial in denials))
        if elsewhere := self._on_other_side(concluded, same, akin if overruled else grounds):
            yield _side_flag(name, elsewhere, [concluded])
        elif overruled:
            yield _flag(Kind.CONTRADICTION, name, _RULED_OUT, denials, [concluded])
        elif not grounds and not self._is_differential(concluded):
            # With no grounds at all, "no consolidation" speaks against pneumonia.
            against = [denial for denial in self.findings.denied if self._akin(denial.name, name)]
            kind, says = (Kind.CONTRADICTION, _RULED_OUT) if against else (Kind.UNSUPPORTED, _GROUNDLESS)
            yield _flag(kind, name, says, against, [concluded])

    def _grounds(self, name: str) -> list[_Statement]:
        return [seen for seen in self.findings.affirmed if self._leads_to(seen.name, name)]

    def _is_differential(self, concluded: _Statement) -> bool:
        """Whether the impression offers it as one possible reading of something that the findings do show."""
        return concluded.status == Status.UNCERTAIN and any(
            concluded.name in other.suggests and self._grounds(other.name)
            for other in self.impression.beside(concluded)
        )

    def _on_other_side(
        self, concluded: _Statement, same: list[_Statement], grounds: list[_Statement]
    ) -> list[_Statement]:
        """The statements of the findings that put a conclusion on another side, if they do."""
        closest = [seen for seen in same if seen.sides] or [seen for seen in grounds if seen.sides]
        swapped = _sides(closest).isdisjoint(_sides(o for o in self.impression.affirmed if o.name == concluded.name))
        widened = not concluded.sides <= _sides(grounds) and all(seen.sides for seen in same or grounds)
        return closest if concluded.sides and (swapped or widened) else []

    def _check_observation(self, seen: _Statement) -> Iterator[Discrepancy]:
        """Does the impression deny something that the findings affirm, or leave out something acute?"""
        name = seen.name
        same = [concluded for concluded in self.impression.affirmed if self._same(name, concluded.name)]
        reassurances = [denial for denial in self.impression.denied if denial.name in _RULES["reassurances"]]
        denials = [each for each in self.impression.denied if self._denies(each, seen) and each not in reassurances]
        acute = self._is_acute(seen)
        if same:
            akin = [concluded for concluded in self.impression.affirmed if self._akin(name, concluded.name)]
            if acute and all(concluded.sides for concluded in akin) and not seen.sides <= _sides(akin):
                yield _side_flag(name, [each for each in self.findings.affirmed if each.name == name], same)
            return
        # "No infiltrate" does not take back an opacity that turned out to be a scar.
        vague = name in _RULES["acute_unless_explained"]
        direct = [denial for denial in denials if self._is_direct(denial.name, name) and not vague]
        if (direct and seen.status == Status.PRESENT) or (denials and acute and not self._is_answered(seen)):
            message = "is in the findings, but the impression rules it out"
            yield _flag(Kind.CONTRADICTION, name, message, [seen], direct or denials)
        elif acute and not self._is_answered(seen):
            yield _flag(Kind.MISSING, name, "is in the findings, but not in the impression", [seen], reassurances)

    def _is_acute(self, seen: _Statement) -> bool:
        if not seen.modifiers.isdisjoint(_RULES["settled"]):
            return False
        if seen.name in _RULES["acute_unless_explained"]:
            beside = self.findings.beside(seen)
            explained = seen.suggests or any(self._supports(seen.name, other.name) for other in beside)
            return not explained and seen.modifiers.isdisjoint(_RULES["slight"])
        return self.lexicon.is_acute(seen.name)

    def _is_answered(self, seen: _Statement) -> bool:
        """Whether the impression draws a conclusion from a finding, or chooses another reading of a doubtful one."""
        beside = self.findings.beside(seen) if seen.status == Status.UNCERTAIN else []
        readings = [other.name for other in beside if other.status == seen.status or seen.name in other.suggests]
        return any(
            self._leads_to(seen.name, concluded.name) or any(self._akin(name, concluded.name) for name in readings)
            for concluded in self.impression.affirmed
        )

    def _same(self, one: str, other: str) -> bool:
        """Whether two findings are one, or one is a kind of the other, as a nodule is of lung lesion."""
        return one == other or one in self.lexicon.labels_of(other) or other in self.lexicon.labels_of(one)

    def _supports(self, finding: str, conclusion: str) -> bool:
        return conclusion in self.lexicon.supports(finding)

    def _leads_to(self, finding: str, conclusion: str) -> bool:
        return self._same(finding, conclusion) or self._supports(finding, conclusion)

    def _akin(self, one: str, other: str) -> bool:
        """Whether radiologists write either for the other, as with consolidation and pneumonia."""
        return self._leads_to(one, other) and self._leads_to(other, one)

    def _is_direct(self, denied: str, finding: str) -> bool:
        """A "normal heart" denies cardiomegaly outright, while a "normal chest" is said over minor findings."""
        anatomy = self.lexicon.anatomy.get(denied)
        return finding in anatomy.denies if anatomy else self._same(denied, finding)

    def _denies(self, denial: _Statement, affirmed: _Statement) -> bool:
        """A denial reaches only its own side and kind: "no acute fracture" leaves room for a healed one."""
        if denial.name != affirmed.name and affirmed.name not in self.lexicon.rules_out(denial.name):
            return False
        elsewhere = denial.sides and denial.sides.isdisjoint(affirmed.sides)
        narrower = denial.modifiers - affirmed.modifiers or set(denial.sentence.lower().split()) & set(_RULES["recent"])
        return not (elsewhere or (narrower and not affirmed.modifiers.isdisjoint(_RULES["settled"])))


def _sides(statements: Iterable[_Statement]) -> frozenset[str]:
    return frozenset(side for statement in statements for side in statement.sides)


def _flag(kind: Kind, name: str, says: str, seen: list[_Statement], concluded: list[_Statement]) -> Discrepancy:
    findings, impression = (tuple(dict.fromkeys(each.sentence for each in part)) for part in (seen, concluded))
    return Discrepancy(kind, name, f"{name.capitalize()} {says}.", findings, impression)


def _side_flag(name: str, seen: list[_Statement], concluded: list[_Statement]) -> Discrepancy:
    before, after = (merge_sides(sorted(_sides(part)))[0] for part in (seen, concluded))
    subject = "" if any(each.name == name for each in seen) else f"{seen[0].name} is "
    return _flag(
        Kind.SIDE, name, f"is {after} in the impression, but {subject}{before} in the findings", seen, concluded
    )
