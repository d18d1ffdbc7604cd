"""`Fact`: one thing that a report or a classifier says, with all its details. Triples and labels are views of it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum, StrEnum
from typing import NamedTuple

from cxr_report.clinical.lexicon import Lexicon, default_lexicon
from cxr_report.clinical.schema import BILATERAL, SIDES, Importance, Relation, Status, Triple, merge_sides

Span = tuple[int, int]
UNNAMED, ADVICE = "", "recommendation"
"""The names of a fact about something that the lexicon lacks, and of one that advises something."""
WHOLE_STUDY = "chest"
OTHER, QUALIFIED = "other", "qualified"
"""Two modifiers that only narrow a denial: "otherwise clear", and "no effusion, though the angles are cut off"."""
LARGE_MM = 20
PERSISTING = re.compile(
    "persist|again|redemonstr|to resolve|to clear|^no less|^not .*(?:resolved|cleared|sorbed|subsided)"
)


class Certainty(IntEnum):
    """How surely a finding is there. Anatomy can be normal. `NOT_EXCLUDED` says neither yes nor no."""

    NORMAL = 0
    ABSENT = 1
    NOT_EXCLUDED = 2
    QUESTIONABLE = 3
    POSSIBLE = 4
    SUSPECTED = 5
    PROBABLE = 6
    PRESENT = 7

    @property
    def word(self) -> str:
        return self.name.lower().replace("_", " ")


DOUBTS = {grade.word: grade for grade in Certainty if Certainty.NOT_EXCLUDED < grade < Certainty.PRESENT}
_STATUSES = dict.fromkeys(DOUBTS.values(), Status.UNCERTAIN) | {
    Certainty.NORMAL: Status.NORMAL,
    Certainty.ABSENT: Status.ABSENT,
    Certainty.PRESENT: Status.PRESENT,
}
CERTAINTIES = {status: certainty for certainty, status in _STATUSES.items()} | {Status.UNCERTAIN: Certainty.POSSIBLE}
"""What a bare status stands for."""


class Change(StrEnum):
    """`LARGER` is also worse or more, and `SMALLER` also better or less. Of several, the first here tells most."""

    RESOLVED = "resolved"
    NEW = "new"
    LARGER = "larger"
    SMALLER = "smaller"
    STABLE = "stable"


class Placement(StrEnum):
    SATISFACTORY = "satisfactory"
    MISPLACED = "misplaced"
    UNCLEAR = "unclear"
    """A position is given, and the lexicon does not say that it is good or bad."""


class Position(NamedTuple):
    """Where a device lies. `landmarks` are the lexicon's, and are empty in "the tube is well placed"."""

    placement: Placement
    landmarks: tuple[str, ...] = ()


class Fact(NamedTuple):
    """One finding, or one piece of normal anatomy. "Small left and large right effusions" is two facts.

    Attributes:
        name: The lexicon's concept, or `UNNAMED` or `ADVICE`.
        locations: Its side and places, as stated.
        modifiers: The lexicon's. Those of a denial narrow it: "no large effusion", "otherwise clear".
        side: "left", "right", "bilateral" or None. The lingula is left, and a conclusion has the side of its sign.
        greater: The side that has more of it, as in "right greater than left".
        levels: The ribs or vertebrae that it lies at, such as "5" and "T8".
        measurements: In millimetres, without those of an earlier study. For a device, its distance from a landmark.
        position: Only for a device whose position is given.
        suggests: The names of the findings that it is said to stand for.
        importance: How much this one matters: a healed fracture is incidental, and a misplaced tube critical.
        span: Where its name stands in the text that it was read from.
        wording: Pairs of a concept or a field's name, and the writer's own words for it.
        description: The writer's words that no other field holds, in lower case.
        essentials: Those of `description` that any restatement must keep.
        quote: The writer's whole statement, where the other fields cannot restate it.
        understood: False where its statement may say more than the fact does.
        continues: It belongs with the finding before it, as do advice and a conclusion with no name of its own.
    """

    name: str
    certainty: Certainty = Certainty.PRESENT
    locations: tuple[str, ...] = ()
    modifiers: tuple[str, ...] = ()
    side: str | None = None
    greater: str | None = None
    levels: tuple[str, ...] = ()
    measurements: tuple[float, ...] = ()
    change: Change | None = None
    position: Position | None = None
    suggests: tuple[str, ...] = ()
    importance: Importance = Importance.INCIDENTAL
    span: Span = (0, 0)
    wording: tuple[tuple[str, str], ...] = ()
    description: tuple[str, ...] = ()
    essentials: tuple[str, ...] = ()
    quote: str = ""
    understood: bool = True
    continues: bool = False

    @property
    def status(self) -> Status | None:
        """Its certainty in the schema's coarser terms. None for what is only not excluded."""
        return _STATUSES.get(self.certainty)

    @property
    def is_positive(self) -> bool:
        """Whether it is stated or suspected."""
        return self.certainty > Certainty.NOT_EXCLUDED

    @property
    def is_negative(self) -> bool:
        """Whether it is denied, or called normal."""
        return self.certainty < Certainty.NOT_EXCLUDED

    @property
    def is_news(self) -> bool:
        """Whether it says that something is there, may be there or has gone, or was not understood."""
        return not self.is_negative or bool(self.importance)

    @property
    def is_named(self) -> bool:
        return self.name not in (UNNAMED, ADVICE)

    @property
    def is_persistent(self) -> bool:
        """Whether it is only said to be still there, which does not say that it is unchanged."""
        return self.change == Change.STABLE and bool(PERSISTING.search(self.said("change")))

    @property
    def sides(self) -> frozenset[str]:
        """Which of "left" and "right" it is on."""
        return SIDES.get(self.side or "", frozenset())

    @property
    def places(self) -> tuple[str, ...]:
        """The lobes, zones and anatomy among `locations`."""
        return tuple(place for place in self.locations if place not in SIDES)

    @property
    def severity(self) -> tuple[str, ...]:
        """Those of `modifiers` that grade it, mildest first. Two make a range."""
        return tuple(degree for degree in default_lexicon().file.degrees if degree in self.modifiers)

    @property
    def size(self) -> str:
        """Its measurements as text: "12 x 8 mm"."""
        return f"{' x '.join(f'{mm:g}' for mm in self.measurements)} mm"

    def said(self, key: str, default: str = "") -> str:
        """The writer's words for a concept or a field."""
        return dict(self.wording).get(key, default)

    def triples(self) -> Iterator[Triple]:
        if self.is_named and self.status:
            yield Triple(self.name, Relation.STATUS, self.status.value)
        if self.is_named and self.is_positive:
            yield from (Triple(self.name, Relation.LOCATED_AT, place) for place in self.locations)
            yield from (Triple(modifier, Relation.MODIFY, self.name) for modifier in self.modifiers)
            yield from (Triple(self.name, Relation.SUGGESTIVE_OF, conclusion) for conclusion in self.suggests)

    def size_and_change(self) -> Iterator[Triple]:
        """The details that no lexicon lists, as modifiers: "8 mm", "new"."""
        if self.measurements and not self.position:
            yield Triple(self.size, Relation.MODIFY, self.name)
        if self.change:
            yield Triple("persistent" if self.is_persistent else self.change.value, Relation.MODIFY, self.name)


def denial_of(name: str) -> Fact:
    """That a finding is absent, or some anatomy normal."""
    return Fact(name, Certainty.NORMAL if name in default_lexicon().anatomy else Certainty.ABSENT)


def completed(facts: Iterable[Fact], lexicon: Lexicon | None = None) -> list[Fact]:
    """The facts of one statement or one draft, each with the `side` and the `importance` that follow from them all."""
    lexicon, facts = lexicon or default_lexicon(), list(facts)
    facts = [fact._replace(side=fact.side or _side_of(fact.locations, lexicon)) for fact in facts]
    signs = {name: fact for fact in facts for name in fact.suggests}
    weights = {fact.name: _weigh(fact, signs, {}, lexicon) for fact in facts if fact.is_positive and signs}
    return [
        fact._replace(
            side=fact.side or (signs[fact.name].side if fact.name in signs and fact.is_positive else None),
            importance=max(fact.importance, _weigh(fact, signs, weights, lexicon)),
        )
        for fact in facts
    ]


def _side_of(places: Iterable[str], lexicon: Lexicon) -> str | None:
    sides = (lexicon.anatomy[place].side if place in lexicon.anatomy else place for place in places)
    return next(iter(merge_sides([side for side in sides if side in SIDES])), None)


def _weigh(fact: Fact, signs: Mapping[str, Fact], weights: Mapping[str, Importance], lexicon: Lexicon) -> Importance:
    """The lexicon's importance, adjusted by the details. `signs` suggest their keys, and `weights` are the others'."""
    entry = lexicon.findings.get(fact.name)
    if entry is None:
        return Importance.INCIDENTAL
    if fact.is_negative:
        gone = fact.change == Change.RESOLVED
        return Importance.NOTABLE if gone and (entry.importance or entry.device) else Importance.INCIDENTAL
    said = {*fact.description, *fact.modifiers, *fact.locations, fact.side, fact.change}
    said |= {word for _, words in fact.wording for word in words.lower().split()}
    said |= {"measured"} if fact.measurements else set()
    said |= {"uncertain"} if fact.certainty < Certainty.PRESENT and fact.name not in signs else set()
    level = max((level for key, level in entry.when.items() if key in said), default=entry.importance)
    if fact.certainty < Certainty.PRESENT:  # "Possibly an old fracture" does not settle it.
        level = max(level, min(entry.importance, Importance.NOTABLE))
    if entry.sign and (explanations := [weights[name] for name in fact.suggests if name in weights]):
        level = max(min(level, Importance.NOTABLE), *explanations)
    if entry.device:
        placement = fact.position and fact.position.placement
        return {Placement.MISPLACED: Importance.CRITICAL, Placement.UNCLEAR: Importance.SIGNIFICANT}.get(
            placement or Placement.SATISFACTORY, level
        )
    if fact.change in (Change.NEW, Change.LARGER) or max(fact.measurements, default=0) >= LARGE_MM:
        return max(level, entry.importance, Importance.SIGNIFICANT)
    if level < Importance.SIGNIFICANT and not set(fact.modifiers).isdisjoint(lexicon.file.aggravating):
        return Importance(level + 1)
    return level


def is_harmless(fact: Fact, lexicon: Lexicon | None = None) -> bool:
    """Whether a normal line may stand beside it: it is incidental, or beyond dispute chronic and mild."""
    lexicon = lexicon or default_lexicon()
    if fact.importance != Importance.NOTABLE or not (fact.is_named and fact.understood):
        return fact.importance <= Importance.NOTABLE and fact.understood
    harmless = lexicon.findings[fact.name].harmless
    if not fact.is_positive or not set(fact.modifiers).isdisjoint(lexicon.file.alarming):
        return False
    return harmless if isinstance(harmless, bool) else not {*fact.modifiers, fact.change}.isdisjoint(harmless)


def may_reassure(facts: Iterable[Fact], lexicon: Lexicon | None = None) -> bool:
    """Whether the facts say something normal, and nothing that is not harmless."""
    facts = list(facts)
    return not all(fact.is_news for fact in facts) and all(is_harmless(fact, lexicon) for fact in facts)


def concluded(conclusion: Fact, sign: Fact) -> Fact:
    """A conclusion with those details of its sign that it lacks: "opacity in the lingula, likely pneumonia"."""
    places = conclusion.places or sign.places
    side = conclusion.side or sign.side
    return conclusion._replace(
        locations=(*filter(None, [side]), *places),
        modifiers=conclusion.modifiers + (() if conclusion.severity else sign.severity),
        side=side,
        greater=conclusion.greater or sign.greater,
        levels=conclusion.levels or sign.levels,
        measurements=conclusion.measurements or sign.measurements,
        change=conclusion.change or sign.change,
        wording=sign.wording + conclusion.wording,
    )


def families(facts: Iterable[Fact]) -> list[tuple[Fact, ...]]:
    """Each fact with the later ones that it is said to stand for: an opacity with the pneumonia that it suggests."""
    found: list[list[Fact]] = []
    waiting: dict[str, list[Fact]] = {}
    for fact in facts:
        family = waiting.pop(fact.name, None) if fact.is_positive else None
        if fact.continues and fact.is_positive and fact.name != ADVICE and found and found[-1][0].is_positive:
            family = found[-1]
        if family is None:
            found.append(family := [])
        family.append(fact)
        waiting |= dict.fromkeys(fact.suggests, family)
    return list(map(tuple, found))


def on_side(fact: Fact, side: str | None) -> Fact:
    """The fact on another side, or on none."""
    locations = (*filter(None, [side]), *fact.places)
    return fact._replace(side=side, locations=locations, greater=fact.greater if side == BILATERAL else None)
