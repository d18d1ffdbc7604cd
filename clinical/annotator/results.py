"""What the annotator returns."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from cxr_report.clinical.facts import ADVICE, Fact
from cxr_report.clinical.schema import Category, Importance, Status, Triple


class Role(StrEnum):
    """What a sentence or a clause is for. The first five are harmless, and need the grammar to match all of it."""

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
    """It says something that no named fact holds. It may still have mentions."""


class Sentence(NamedTuple):
    """Attributes:
    facts: What it says, with any details that later sentences add.
    unread: The words that nothing accounts for, in lower case. A significant finding's sentence may have some.
    continues: It goes on about an earlier sentence ("It measures 2 cm"), and cannot be read without it.
    """

    text: str
    start: int
    end: int
    role: Role
    facts: tuple[Fact, ...] = ()
    triples: tuple[Triple, ...] = ()
    unread: tuple[str, ...] = ()
    continues: bool = False

    @property
    def mentions(self) -> list[Fact]:
        """The facts that state, suspect or deny a concept of the lexicon."""
        return [fact for fact in self.facts if fact.is_named and fact.status]

    @property
    def importance(self) -> Importance:
        """Its weightiest fact's. What was not understood is at least notable, and advice with no "if" significant."""
        return max((fact.importance for fact in self.facts), default=Importance.INCIDENTAL)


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
    def facts(self) -> list[Fact]:
        """All that it says, with its advice and what the lexicon has no name for."""
        return [fact for sentence in self.sentences for fact in sentence.facts]

    @property
    def mentions(self) -> list[Fact]:
        return [mention for sentence in self.sentences for mention in sentence.mentions]

    @property
    def not_understood(self) -> list[str]:
        """The sentences that may state something that the triples and labels lack."""
        return [sentence.text for sentence in self.sentences if sentence.role == Role.NOT_UNDERSTOOD]

    @property
    def recommendations(self) -> list[str]:
        return [f"{fact.quote}." for fact in self.facts if fact.name == ADVICE]

    @property
    def importance(self) -> Importance:
        """Its weightiest sentence's."""
        return max((sentence.importance for sentence in self.sentences), default=Importance.INCIDENTAL)

    def as_dict(self) -> dict[str, Any]:
        """Its triples, its labels and what was not understood, as plain values for JSON."""
        triples = [triple.as_list() for triple in self.triples]
        return {"triples": triples, "labels": self.labels, "not_understood": self.not_understood}
