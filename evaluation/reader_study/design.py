"""A blinded reader study: what is shown, in which order, and the answers."""

import hashlib
import random
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple, Self

from pydantic import BaseModel, ConfigDict, NonNegativeInt, model_validator

from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.study import Study

FORMAT_VERSION = 2  # Version 1 has no films.


class Protocol(StrEnum):
    """Count a draft's errors (Dalla Serra et al., 4.3), or vote on an impression (Gundogdu et al., III-C)."""

    ERRORS = "errors"
    PREFERENCE = "preference"


class ErrorType(StrEnum):
    HALLUCINATION = "hallucination"
    OMISSION = "omission"
    ATTRIBUTE = "attribute"
    IMPRESSION = "impression"
    GRAMMAR = "grammar"


CAN_BE_CRITICAL = tuple(kind for kind in ErrorType if kind != ErrorType.GRAMMAR)


class Vote(StrEnum):
    """The system's text, against the original."""

    BETTER = "better"
    EQUAL = "equal"
    WORSE = "worse"


class Errors(BaseModel):
    """The errors in one draft. Those in `critical` are also in `counts`."""

    counts: dict[ErrorType, NonNegativeInt] = {}
    critical: dict[ErrorType, NonNegativeInt] = {}

    @model_validator(mode="after")
    def _critical_errors_are_counted(self) -> Self:
        if any(number > self.counts.get(kind, 0) for kind, number in self.critical.items()):
            raise ValueError("more critical errors than errors")
        return self


Answer = Errors | Vote


class Case(BaseModel):
    """One study: the radiologist's text, each system's, and the text and films' paths that they were written from."""

    model_config = ConfigDict(frozen=True)

    id: str
    context: str
    original: str
    drafts: dict[str, str]
    films: tuple[str, ...] = ()


class Pair(NamedTuple):
    """What one answer is about: a case's original and one system's draft."""

    case: Case
    system: str
    draft_first: bool


class Lineup(NamedTuple):
    """One screen of a preference study: all of a case's impressions, in a reader's own order.

    Shown in pairs, the original would be the text that comes back for each system. A text that several wrote is shown
    once, since systems agree with each other more often than with a radiologist.
    """

    case: Case
    texts: list[str]

    def votes(self, ranks: Sequence[int]) -> dict[str, Vote]:
        """What a rank for each text, the lowest for the best, says of each system against the original."""
        votes = {}
        for system, draft in self.case.drafts.items():
            ours, original = (ranks[self.texts.index(text)] for text in (draft, self.case.original))
            votes[system] = Vote.EQUAL if ours == original else Vote.BETTER if ours < original else Vote.WORSE
        return votes


class Design(BaseModel):
    """Everything that is fixed before the first reader starts."""

    format_version: int = FORMAT_VERSION
    protocol: Protocol
    seed: int
    systems: list[str]
    cases: list[Case]

    def fingerprint(self) -> str:
        """A digest that tells one study from another. It is the same in any format, and wherever the films lie."""
        same = self.model_dump_json(exclude={"format_version": True, "cases": {"__all__": {"films"}}})
        return hashlib.sha256(same.encode()).hexdigest()

    def pairs(self, reader: str) -> list[Pair]:
        """A reader's own order, the same each time.

        A case's drafts follow one another, so that a reader who stops early has still compared the systems.
        """
        shuffle = random.Random(f"{self.seed}/{reader}")
        return [
            Pair(case, system, draft_first=shuffle.random() < 0.5)
            for case in shuffle.sample(self.cases, len(self.cases))
            for system in shuffle.sample(self.systems, len(self.systems))
        ]

    def lineups(self, reader: str) -> list[Lineup]:
        """A reader's own order of the cases and of each one's impressions, the same each time."""
        shuffle, lineups = random.Random(f"{self.seed}/{reader}/lineups"), []
        for pair in self.pairs(reader)[:: len(self.systems)]:
            texts = sorted({pair.case.original, *pair.case.drafts.values()})
            # Where all agree, the reader sees the text twice, as they would in any other pair of equals.
            lineups.append(Lineup(pair.case, shuffle.sample(texts, len(texts)) if len(texts) > 1 else texts * 2))
        return lineups


def design_study(
    references: Sequence[Study],
    predictions: Mapping[str, Sequence[Study]],
    protocol: Protocol,
    sample: int | None = None,
    seed: int = 0,
) -> Design:
    """Join each system's predictions to the references by id, and draw `sample` of them.

    Errors are counted in the sections that the reference and every system have. Votes are on the impression.
    """
    sections = ["impression"] if protocol == Protocol.PREFERENCE else ["findings", "impression"]
    sections = [
        section
        for section in sections
        if all(any(getattr(study, section) for study in studies) for studies in (references, *predictions.values()))
    ]
    if not sections:
        needed = "an impression" if protocol == Protocol.PREFERENCE else "findings, or all an impression"
        raise InputError(f"The references and the predictions must all have {needed}.")

    drafts = {system: {study.id: study for study in studies} for system, studies in predictions.items()}
    usable = sorted((study for study in references if _text(study, sections)), key=lambda study: study.id)
    for system, studies in drafts.items():
        if missing := [
            study.id for study in usable if study.id not in studies or studies[study.id].columns.get("error")
        ]:
            raise InputError(f"{system} has no prediction for {len(missing)} of the references, such as {missing[0]}.")
    if sample is not None and sample < len(usable):
        usable = random.Random(seed).sample(usable, sample)

    cases = []
    for study in usable:
        shown = [section for section in sections if getattr(study, section)]
        cases.append(
            Case(
                id=study.id,
                context=_text(study, [name for name in ("indication", "findings") if name not in sections], True),
                original=_text(study, shown, len(shown) > 1),
                drafts={system: _text(studies[study.id], shown, len(shown) > 1) for system, studies in drafts.items()},
                films=study.images,
            )
        )
    return Design(protocol=protocol, seed=seed, systems=list(drafts), cases=cases)


def _text(study: Study, sections: Sequence[str], headed: bool = False) -> str:
    """White space is evened out, since hard wraps would give the original away."""
    texts = {name: " ".join(getattr(study, name).split()) for name in sections}
    return "\n\n".join(f"{name.capitalize()}: {text}" if headed else text for name, text in texts.items() if text)
