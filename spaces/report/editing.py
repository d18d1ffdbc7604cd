"""A draft's triples as a clinician edits them: one row a finding, with menus that offer only what fits it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

import yaml
from pydantic import BaseModel

from cxr_report.clinical.facts import Certainty, Change
from cxr_report.clinical.given import fits
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.schema import POSITIVE, SIDES, Relation, Status, Triple
from cxr_report.clinical.triples import statuses
from cxr_report.modeling.classifier.calibration import certainty_at
from cxr_report.pipelines.draft import Draft

DETAILS = ("size", "side", "place", "kind", "change", "measurement")
CHANGES = [change.value for change in Change if change != Change.RESOLVED]


class Fact(BaseModel):
    """All that is said of one finding, or that some anatomy is normal. A detail that is not given is ""."""

    status: Status
    size: str = ""
    side: str = ""
    place: str = ""
    kind: str = ""
    change: str = ""
    measurement: str = ""

    @classmethod
    def of(cls, status: Status, triples: Iterable[Triple]) -> Self:
        """From one subject's triples."""
        described = (t.attribute for t in triples if t.relation in (Relation.LOCATED_AT, Relation.MODIFY))
        return cls(status=status, **{_field_of(value): value for value in described})

    def triples(self, subject: str) -> list[Triple]:
        details = self.model_dump() | {"side": _only_side(self.place) or self.side} if self.status in POSITIVE else {}
        said = (_triple(subject, name, details[name]) for name in DETAILS if details.get(name))
        return [Triple(subject, Relation.STATUS, self.status.value), *said]


class Row(NamedTuple):
    """A fact with its menus, by field, and the word that stands for "uncertain" in them. Normal anatomy has none."""

    subject: str
    fact: Fact
    menus: dict[str, list[str]]
    doubt: str


@dataclass(frozen=True)
class Edited:
    """Attributes:
    triples: In the order of the editor's rows. They may contradict each other, which the pipeline settles.
    changed: Whether the triples differ from the model's.
    removed: The model's subjects that the reader took out.
    """

    triples: tuple[Triple, ...]
    changed: bool
    removed: list[str]

    @property
    def request(self) -> list[Triple]:
        """The triples for the pipeline, where a finding overrules the negatives that are listed before it."""
        stated = statuses(self.triples)
        return sorted(self.triples, key=lambda triple: stated.get(triple.subject) in POSITIVE)

    def rows(self, draft: Draft) -> tuple[list[Row], list[str]]:
        """A row for each fact that the draft kept, and those that it left out, as in "heart normal"."""
        kept, rows, overruled = statuses(map(Triple.from_list, draft["triples"])), [], []
        for subject, status in statuses(self.triples).items():
            if subject in kept:
                fact = Fact.of(status, (triple for triple in self.triples if triple.subject == subject))
                rows.append(Row(subject, fact, menus(subject, fact), doubt_word(subject, draft)))
            else:
                overruled.append(f"{subject} {status}")
        return rows, overruled


def doubt_word(finding: str, draft: Draft) -> str:
    """The report's word for an uncertain finding: graded by probability if the doubt is the model's own."""
    probability = draft["observations"].get(finding)
    is_stated = probability is not None and probability >= draft["thresholds"][finding]
    grade = certainty_at(probability or 0) if is_stated else Certainty.PRESENT
    return (Certainty.POSSIBLE if grade == Certainty.PRESENT else grade).word


def apply_edits(drafted: Sequence[Triple], edits: Mapping[str, Fact | None]) -> Edited:
    """Lay the reader's edits over the model's triples. None removes a subject, and all that points to it.

    Edits are kept apart from the draft so that they outlast a new indication or film, and hide nothing that it adds.
    The model's "new" and "again seen" are left out, since the pipeline compares the edited facts afresh.
    """
    lexicon = default_lexicon()
    drafted = list(filter(lexicon.fits, drafted))
    triples = []
    for subject in dict.fromkeys([*(triple.subject for triple in drafted), *edits]):
        if subject not in edits:
            triples += [triple for triple in drafted if triple.subject == subject]
        elif fact := edits[subject]:
            triples += (triple for triple in fact.triples(subject) if fits(triple, lexicon))
            # No menu shows what a finding suggests, so that stays while both are there.
            triples += [t for t in drafted if t.head == subject and t.relation == Relation.SUGGESTIVE_OF]
    stated = statuses(triples)
    positive = {subject for subject, status in stated.items() if status in POSITIVE}
    triples = [t for t in triples if t.relation != Relation.SUGGESTIVE_OF or {t.head, t.tail} <= positive]
    return Edited(
        triples=tuple(triples),
        changed=bool(edits) and set(triples) != set(drafted),
        removed=[subject for subject in statuses(drafted) if subject not in stated],
    )


def menus(subject: str, fact: Fact) -> dict[str, list[str]]:
    """The choices for each field that has any. What the model chose is always among them."""
    lexicon = default_lexicon()
    if subject not in lexicon.findings or lexicon.findings[subject].only_denied:
        return {}
    offered = {"side": list(SIDES), "change": CHANGES} | _details().get(subject, {})
    if side := _only_side(fact.place):
        offered["side"] = [side]
    found = {"status": [Status.PRESENT.value, Status.UNCERTAIN.value, Status.ABSENT.value]}
    for name in DETAILS:
        values = dict.fromkeys([*offered.get(name, ()), getattr(fact, name)])
        if fitting := [value for value in values if fits(_triple(subject, name, value), lexicon)]:
            found[name] = fitting
    if fact.side and "place" in found:
        found["place"] = [place for place in found["place"] if _only_side(place) in ("", fact.side)]
    return found


def addable() -> dict[Status, list[str]]:
    """The findings that can be added, and the anatomy that can be called normal."""
    lexicon = default_lexicon()
    findings = {name for name, entry in lexicon.findings.items() if not (entry.only_denied or entry.general)}
    anatomy = {name for name, entry in lexicon.anatomy.items() if entry.rules_out}
    return {Status.PRESENT: sorted(findings), Status.NORMAL: sorted(anatomy)}


def _triple(subject: str, field: str, value: str) -> Triple:
    return Triple.about(subject, Relation.LOCATED_AT if field in ("side", "place") else Relation.MODIFY, value)


def _field_of(value: str) -> str:
    lexicon = default_lexicon()
    known: dict[str, Any] = {"side": SIDES, "size": lexicon.file.degrees, "change": CHANGES, "kind": lexicon.modifiers}
    other = "measurement" if value[0].isdigit() else "place"
    return next((field for field, values in known.items() if value in values), other)


def _only_side(place: str) -> str:
    """As the middle lobe is on the right."""
    anatomy = default_lexicon().anatomy
    return anatomy[place].side if place in anatomy else ""


@cache
def _details() -> dict[str, dict[str, list[str]]]:
    groups = yaml.safe_load(Path(__file__).with_name("menus.yaml").read_text(encoding="utf-8"))
    return {finding: group for group in groups for finding in group.pop("findings")}
