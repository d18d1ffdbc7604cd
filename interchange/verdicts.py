"""What a draft says of each finding."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from cxr_report.clinical.facts import statuses
from cxr_report.clinical.labels import labels_from, positive_labels
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.clinical.schema import POSITIVE, Relation, Status, Triple


class Verdict(StrEnum):
    PRESENT = "present"
    UNCERTAIN = "uncertain"
    NOT_EXCLUDED = "not excluded"
    ABSENT = "absent"


@dataclass(frozen=True)
class Finding:
    """A label, or a stated finding that has none.

    Attributes:
        probability: The model's own, which edited triples may go against. None where it gives none.
        facts: The triples that state it.
    """

    name: str
    verdict: Verdict
    probability: float | None
    facts: tuple[Triple, ...]


def findings_of(draft: Mapping[str, Any]) -> list[Finding]:
    """The stated findings first. What was not assessed is left out, unless the draft states it."""
    lexicon = default_lexicon()
    triples = [Triple(head, Relation(relation), tail) for head, relation, tail in draft["triples"]]
    stated = {name: status for name, status in statuses(triples).items() if status in POSITIVE}
    said = labels_from(triples)
    for label in positive_labels(said):  # Consolidation is an opacity.
        said[label] = said[label] if said.get(label) in POSITIVE else said["consolidation"]
    said |= {name: status for name, status in stated.items() if not lexicon.labels_of(name)}
    open_labels = draft.get("not_excluded") or ()

    def verdict(name: str) -> Verdict:
        if said.get(name) in POSITIVE:
            return Verdict(said[name])
        if name in open_labels:
            return Verdict.NOT_EXCLUDED
        # The model saw it and the text is silent, as after an edit: that is no denial.
        seen = said.get(name) != Status.ABSENT and draft["observations"][name] >= draft["thresholds"][name]
        return Verdict.NOT_EXCLUDED if seen else Verdict.ABSENT

    def facts(name: str) -> tuple[Triple, ...]:
        subjects = {subject for subject in stated if name in (subject, *lexicon.labels_of(subject))}
        return tuple(triple for triple in triples if triple.subject in subjects)

    spoken_of = [name for name, status in said.items() if status in POSITIVE or name not in draft["not_assessed"]]
    names = sorted({*spoken_of, *draft["observations"], *open_labels} - {NO_FINDING})
    found = [Finding(name, verdict(name), draft["observations"].get(name), facts(name)) for name in names]
    return sorted(found, key=lambda finding: list(Verdict).index(finding.verdict))
