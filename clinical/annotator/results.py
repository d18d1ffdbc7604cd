"""What the annotator returns."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from cxr_report.clinical.facts import SIDES
from cxr_report.clinical.schema import POSITIVE, Category, Importance, Relation, Status, Triple

Span = tuple[int, int]

NOT_EXCLUDED = "Not excluded:"
"""Opens the line in which a draft lists what it could neither state nor deny."""


class Change(StrEnum):
    """`LARGER` is also worse or more, and `SMALLER` also better or less."""

    NEW = "new"
    LARGER = "larger"
    SMALLER = "smaller"
    STABLE = "stable"
    RESOLVED = "resolved"


class Placement(StrEnum):
    SATISFACTORY = "satisfactory"
    MISPLACED = "misplaced"
    UNCLEAR = "unclear"
    """A position is given, and the lexicon does not say that it is good or bad."""


class Position(NamedTuple):
    """Where a device lies. `landmarks` are the lexicon's, and are empty in "the tube is well placed"."""

    placement: Placement
    landmarks: tuple[str, ...] = ()


class Mention(NamedTuple):
    """One mention of a finding, or of normal anatomy, with its own details.

    "Small left and large right effusions" is two mentions. Details that the next sentence gives ("It measures 2 cm")
    are here too. A denied finding keeps its details, though not as triples.

    Attributes:
        locations: Sides and places, as the triples have them.
        suggests: The findings that it is said to stand for.
        side: "left", "right", "bilateral" or None. The lingula is left, and a conclusion has the side of its sign.
        severity: Those of `modifiers` that grade it, mildest first. Two make a range.
        measurements: In millimetres, without those of an earlier study. For a device, its distance from a landmark.
        position: Only for a device whose position is given.
        importance: The lexicon's, for this mention: a healed fracture is incidental, and a misplaced tube critical.
            What is denied or normal is incidental, and what has resolved is notable.
    """

    name: str
    status: Status
    locations: tuple[str, ...]
    modifiers: tuple[str, ...]
    span: Span
    suggests: tuple[str, ...] = ()
    side: str | None = None
    severity: tuple[str, ...] = ()
    measurements: tuple[float, ...] = ()
    change: Change | None = None
    position: Position | None = None
    importance: Importance = Importance.INCIDENTAL

    @property
    def is_positive(self) -> bool:
        """Whether it is stated or suspected."""
        return self.status in POSITIVE

    @property
    def places(self) -> tuple[str, ...]:
        """The lobes, zones and anatomy among `locations`."""
        return tuple(place for place in self.locations if place not in SIDES)

    def triples(self) -> Iterator[Triple]:
        yield Triple(self.name, Relation.STATUS, str(self.status))
        if self.status in POSITIVE:
            yield from (Triple(self.name, Relation.LOCATED_AT, place) for place in self.locations)
            yield from (Triple(modifier, Relation.MODIFY, self.name) for modifier in self.modifiers)
            yield from (Triple(self.name, Relation.SUGGESTIVE_OF, conclusion) for conclusion in self.suggests)


class Role(StrEnum):
    """What a sentence is for. The first five are harmless, and need the whole sentence to have been recognised."""

    NORMAL = "normal"
    INCIDENTAL = "incidental"
    TECHNIQUE = "technique"
    """Also what the study was compared with, and who was told."""
    REFERRAL = "referral"
    HEADING = "heading"
    FINDING = "finding"
    RECOMMENDATION = "recommendation"
    NOT_EXCLUDED = "not excluded"
    """A draft's line of what it cannot tell. It states no finding, and the study is not normal."""
    NOT_UNDERSTOOD = "not understood"
    """Some of it was not recognised. It may still have mentions."""


class Sentence(NamedTuple):
    """Attributes:
    importance: Its weightiest part's. From `NOTABLE` up an impression must carry it, and from `SIGNIFICANT` up
        nothing may reassure. What was not understood is at least significant, as is advice with no "if".
    unread: The words that nothing accounts for, in lower case. A significant finding's sentence may have some.
    essentials: The concepts and words that a paraphrase must keep. Empty for a harmless sentence.
    recommendation: The part that advises something, or "".
    continues: It goes on about the sentence before ("It measures 2 cm"), and cannot be read without it.
    """

    text: str
    start: int
    end: int
    triples: tuple[Triple, ...]
    mentions: tuple[Mention, ...]
    role: Role = Role.NOT_UNDERSTOOD
    importance: Importance = Importance.SIGNIFICANT
    unread: tuple[str, ...] = ()
    essentials: tuple[str, ...] = ()
    recommendation: str = ""
    continues: bool = False


class Entity(NamedTuple):
    """A stretch of the text and the concept that it names. The parts of a compound share one stretch."""

    start: int
    end: int
    name: str
    category: Category


@dataclass(frozen=True)
class Annotation:
    """What a report states. Its triples are those of its sentences, without repeats or contradictions."""

    triples: tuple[Triple, ...]
    labels: dict[str, Status]
    sentences: tuple[Sentence, ...]
    entities: tuple[Entity, ...]

    @property
    def mentions(self) -> list[Mention]:
        return [mention for sentence in self.sentences for mention in sentence.mentions]

    @property
    def not_understood(self) -> list[str]:
        """The sentences that may state something that the triples and labels lack."""
        return [sentence.text for sentence in self.sentences if sentence.role == Role.NOT_UNDERSTOOD]

    @property
    def recommendations(self) -> list[str]:
        return [sentence.recommendation for sentence in self.sentences if sentence.recommendation]

    @property
    def importance(self) -> Importance:
        """Its weightiest sentence's."""
        return max((sentence.importance for sentence in self.sentences), default=Importance.INCIDENTAL)
