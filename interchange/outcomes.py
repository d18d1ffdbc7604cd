"""What a draft says of each finding."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from cxr_report.clinical.facts import statuses
from cxr_report.clinical.labels import labels_from, positive_labels
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.clinical.schema import POSITIVE, Relation, Triple
from cxr_report.pipelines.strict.facts import JOINT, deniable_labels, labels_denied


class Certainty(StrEnum):
    PRESENT = "present"
    UNCERTAIN = "uncertain"
    NOT_EXCLUDED = "not excluded"
    NOT_DETECTED = "not detected"
    """Under its threshold, but missed too often to be denied on that alone."""
    ABSENT = "absent"


@dataclass(frozen=True)
class Outcome:
    """A label, or a stated finding that has none.

    Attributes:
        probability: The model's own, which edited triples may go against. None where it gives none.
        facts: The triples that state it.
    """

    name: str
    certainty: Certainty
    probability: float | None
    facts: tuple[Triple, ...]


def outcomes_of(draft: Mapping[str, Any]) -> list[Outcome]:
    """The stated findings first. What was not assessed is left out, unless the draft states it."""
    lexicon = default_lexicon()
    triples = [Triple(head, Relation(relation), tail) for head, relation, tail in draft["triples"]]
    subjects = {name: status for name, status in statuses(triples).items() if status in POSITIVE}
    stated = {label: status for label, status in labels_from(triples).items() if status in POSITIVE}
    implied = positive_labels(stated) - stated.keys()  # Consolidation is an opacity.
    stated |= {name: status for name, status in subjects.items() if not lexicon.labels_of(name)}
    denied = labels_denied(triples)

    def certainty(name: str) -> Certainty:
        if name in stated:
            return Certainty(stated[name])
        if name in draft["not_excluded"]:
            return Certainty.NOT_EXCLUDED
        if name in implied:
            return Certainty(stated["consolidation"])
        if name in denied:
            return Certainty.ABSENT
        if draft["observations"][name] >= draft["thresholds"][name]:
            return Certainty.NOT_EXCLUDED  # An edit took it out, and silence is no denial.
        return Certainty.ABSENT if name in deniable_labels() - JOINT else Certainty.NOT_DETECTED

    def facts(name: str) -> tuple[Triple, ...]:
        own = {subject for subject in subjects if name in (subject, *lexicon.labels_of(subject))}
        return tuple(triple for triple in triples if triple.subject in own)

    names = {*stated, *draft["observations"], *denied.intersection(lexicon.labels).difference(draft["not_assessed"])}
    found = [
        Outcome(name, certainty(name), draft["observations"].get(name), facts(name))
        for name in sorted(names - {NO_FINDING})
    ]
    return sorted(found, key=lambda outcome: list(Certainty).index(outcome.certainty))
