"""What the audit returns."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class Kind(StrEnum):
    MISSING = "missing"
    UNSUPPORTED = "unsupported"
    CONTRADICTION = "contradiction"
    SIDE = "side"
    LOCATION = "location"
    SIZE = "size"
    SEVERITY = "severity"
    CHANGE = "change"
    POSITION = "position"
    NOT_UNDERSTOOD = "not_understood"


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
