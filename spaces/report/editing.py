"""A draft's triples as a clinician edits them: one row a finding, with menus that offer only what fits it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import yaml
from pydantic import BaseModel

from cxr_report.clinical.facts import SIDES, contradictions, reconcile, statuses
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.phrasing import plain_sentence
from cxr_report.clinical.schema import POSITIVE, Relation, Status, Triple

DETAILS = {"size": Relation.MODIFY, "side": Relation.LOCATED_AT, "place": Relation.LOCATED_AT, "kind": Relation.MODIFY}


class Fact(BaseModel):
    """All that is said of one finding, or that some anatomy is normal. A detail that is not given is ""."""

    status: Status
    size: str = ""
    side: str = ""
    place: str = ""
    kind: str = ""

    @classmethod
    def of(cls, status: Status, triples: Iterable[Triple]) -> Self:
        """From one subject's triples."""
        details = {}
        for triple in triples:
            if triple.relation == Relation.LOCATED_AT:
                details["side" if triple.tail in SIDES else "place"] = triple.tail
            elif triple.relation == Relation.MODIFY:
                details["size" if triple.head in default_lexicon().file.degrees else "kind"] = triple.head
        return cls(status=status, **details)

    def triples(self, subject: str) -> list[Triple]:
        details = self.model_dump() | {"side": _only_side(self.place) or self.side} if self.status in POSITIVE else {}
        said = [Triple.about(subject, relation, details.get(name, "")) for name, relation in DETAILS.items()]
        return [Triple(subject, Relation.STATUS, self.status.value), *(triple for triple in said if all(triple))]


class Row(NamedTuple):
    """A fact with its menus, by field. Normal anatomy has none."""

    subject: str
    fact: Fact
    menus: dict[str, list[str]]


@dataclass(frozen=True)
class Edited:
    """Attributes:
    changed: Whether the triples differ from the model's.
    removed: The model's subjects that the reader took out.
    overruled: Each sentence that had to go, with the finding that it cannot stand beside.
    """

    triples: tuple[Triple, ...]
    changed: bool
    removed: list[str]
    overruled: dict[str, str]

    @property
    def rows(self) -> list[Row]:
        facts = {
            subject: Fact.of(status, (triple for triple in self.triples if triple.subject == subject))
            for subject, status in statuses(self.triples).items()
        }
        return [Row(subject, fact, menus(subject, fact)) for subject, fact in facts.items()]


def apply_edits(drafted: Sequence[Triple], edits: Mapping[str, Fact | None]) -> Edited:
    """Lay the reader's edits over the model's triples. None removes a subject, and all that points to it.

    Edits are kept apart from the draft so that they outlast a new indication or film, and hide nothing that it adds.
    """
    fits = default_lexicon().fits
    drafted = list(filter(fits, drafted))
    triples = []
    for subject in dict.fromkeys([*(triple.subject for triple in drafted), *edits]):
        if subject not in edits:
            triples += [triple for triple in drafted if triple.subject == subject]
        elif fact := edits[subject]:
            triples += filter(fits, fact.triples(subject))
            # No menu shows what a finding suggests, so that stays while both are there.
            triples += [t for t in drafted if t.head == subject and t.relation == Relation.SUGGESTIVE_OF]
    stated = statuses(triples)
    positive = {subject for subject, status in stated.items() if status in POSITIVE}
    triples = [t for t in triples if t.relation != Relation.SUGGESTIVE_OF or {t.head, t.tail} <= positive]
    kept = reconcile(triples)
    return Edited(
        triples=kept,
        changed=bool(edits) and set(kept) != set(drafted),
        removed=[subject for subject in statuses(drafted) if subject not in stated],
        overruled={plain_sentence(weak.subject, [weak]): strong.subject for weak, strong in contradictions(triples)},
    )


def menus(subject: str, fact: Fact) -> dict[str, list[str]]:
    """The choices for each field that has any. What the model chose is always among them."""
    lexicon = default_lexicon()
    if subject not in lexicon.findings or lexicon.findings[subject].only_denied:
        return {}
    offered = {"side": list(SIDES)} | _details().get(subject, {})
    if side := _only_side(fact.place):
        offered["side"] = [side]
    found = {"status": [Status.PRESENT.value, Status.UNCERTAIN.value, Status.ABSENT.value]}
    for name, relation in DETAILS.items():
        values = dict.fromkeys([*offered.get(name, ()), getattr(fact, name)])
        if fitting := [value for value in values if lexicon.fits(Triple.about(subject, relation, value))]:
            found[name] = fitting
    if fact.side and "place" in found:
        found["place"] = [place for place in found["place"] if _only_side(place) in ("", fact.side)]
    return found


def addable(rows: Iterable[Row]) -> dict[Status, list[str]]:
    """The findings, and the anatomy to call normal, that have no row yet."""
    lexicon, taken = default_lexicon(), {row.subject for row in rows}
    findings = {name for name, entry in lexicon.findings.items() if not entry.only_denied}
    anatomy = {name for name, entry in lexicon.anatomy.items() if entry.rules_out}
    return {Status.PRESENT: sorted(findings - taken), Status.NORMAL: sorted(anatomy - taken)}


def _only_side(place: str) -> str:
    """As the middle lobe is on the right."""
    anatomy = default_lexicon().anatomy
    return anatomy[place].side if place in anatomy else ""


@cache
def _details() -> dict[str, dict[str, list[str]]]:
    groups = yaml.safe_load(Path(__file__).with_name("menus.yaml").read_text(encoding="utf-8"))
    return {finding: group for group in groups for finding in group.pop("findings")}
