"""The clinical schema: five entity categories, four relations, and the pairs that each relation may join."""

from collections.abc import Iterable, Sequence
from enum import IntEnum, StrEnum
from typing import NamedTuple


class Category(StrEnum):
    ANATOMY = "anatomy"
    FINDING = "finding"
    LOCATION = "location"
    MODIFIER = "modifier"
    STATUS = "status"


class Relation(StrEnum):
    STATUS = "STATUS"
    LOCATED_AT = "LOCATED_AT"
    MODIFY = "MODIFY"
    SUGGESTIVE_OF = "SUGGESTIVE_OF"


class Status(StrEnum):
    """A finding is present, uncertain or absent. Anatomy can be normal."""

    PRESENT = "present"
    UNCERTAIN = "uncertain"
    ABSENT = "absent"
    NORMAL = "normal"


class Importance(IntEnum):
    """How much a finding matters. Each level implies all that the ones below it do."""

    INCIDENTAL = 0
    """It may stay out of an impression."""
    NOTABLE = 1
    """An impression states it, and does not call the study normal. Only a harmless one leaves room to reassure."""
    SIGNIFICANT = 2
    """Nothing reassures."""
    ACUTE = 3
    """It raises the study's priority."""
    CRITICAL = 4
    """It comes first."""


POSITIVE = frozenset({Status.PRESENT, Status.UNCERTAIN})
LEFT, RIGHT, BILATERAL = "left", "right", "bilateral"
SIDES = {LEFT: frozenset({LEFT}), RIGHT: frozenset({RIGHT}), BILATERAL: frozenset({LEFT, RIGHT})}
_SIDE_NAMES = {covered: name for name, covered in SIDES.items()}

ALLOWED_PAIRS: dict[Relation, frozenset[tuple[Category, Category]]] = {
    Relation.STATUS: frozenset({(Category.FINDING, Category.STATUS), (Category.ANATOMY, Category.STATUS)}),
    Relation.LOCATED_AT: frozenset({(Category.FINDING, Category.ANATOMY), (Category.FINDING, Category.LOCATION)}),
    Relation.MODIFY: frozenset({(Category.MODIFIER, Category.FINDING)}),
    Relation.SUGGESTIVE_OF: frozenset({(Category.FINDING, Category.FINDING)}),
}


class Triple(NamedTuple):
    """One fact, such as `("pleural effusion", LOCATED_AT, "left")` or `("small", MODIFY, "pleural effusion")`."""

    head: str
    relation: Relation
    tail: str

    @property
    def subject(self) -> str:
        """The finding or anatomy that the fact is about."""
        return self.tail if self.relation == Relation.MODIFY else self.head

    @property
    def attribute(self) -> str:
        """What the fact says of its subject."""
        return self.head if self.relation == Relation.MODIFY else self.tail

    @classmethod
    def about(cls, subject: str, relation: Relation, attribute: str) -> "Triple":
        """Build a triple from its subject, whichever way the relation points."""
        return cls(attribute, relation, subject) if relation == Relation.MODIFY else cls(subject, relation, attribute)

    @classmethod
    def from_list(cls, parts: list[str]) -> "Triple":
        head, relation, tail = parts
        return cls(head, Relation(relation), tail)

    def as_list(self) -> list[str]:
        return [str(part) for part in self]


def sides_of(places: Iterable[str]) -> frozenset[str]:
    """Which of "left" and "right" some places cover."""
    return frozenset(side for place in places for side in SIDES.get(place, ()))


def merge_sides(places: Sequence[str]) -> tuple[str, ...]:
    """Drop repeats, and turn left with right into bilateral."""
    return tuple(dict.fromkeys(_SIDE_NAMES[sides_of(places)] if place in SIDES else place for place in places))
