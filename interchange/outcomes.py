"""What a draft says of each finding, and who says it."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

import yaml

from cxr_report.clinical.labels import labels_from, positive_labels
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.clinical.schema import POSITIVE, Triple
from cxr_report.clinical.triples import statuses
from cxr_report.pipelines.draft import draft_sections


class Certainty(StrEnum):
    PRESENT = "present"
    UNCERTAIN = "uncertain"
    NOT_EXCLUDED = "not excluded"
    UNDETERMINED = "undetermined"
    """Under its threshold, but missed too often to be denied on that alone."""
    ABSENT = "absent"


SNOMED: dict[str, tuple[str, str]] = yaml.safe_load(Path(__file__).with_name("snomed.yaml").read_bytes())
"""The code and term of each label that has one."""
SNOMED_ANSWERS = {
    Certainty.PRESENT: ("52101004", "Present"),
    Certainty.UNCERTAIN: ("42425007", "Equivocal"),
    Certainty.NOT_EXCLUDED: ("82334004", "Indeterminate"),
    Certainty.UNDETERMINED: ("373068000", "Undetermined"),
    Certainty.ABSENT: ("272519000", "Absent"),
}
MANUAL, AUTOMATED = ("87982008", "Manual"), ("8359006", "Automated")
LUNG = ("39607008", "Lung")


@dataclass(frozen=True)
class Outcome:
    """A label, or a stated finding that has none.

    Attributes:
        probability: The classifier's own, which edited triples may go against. None where it gives none.
        facts: The triples that state it.
        edited: Whether a person gave any triple that states, describes or denies it.
    """

    name: str
    certainty: Certainty
    probability: float | None
    facts: tuple[Triple, ...]
    edited: bool

    @property
    def sites(self) -> list[tuple[str, str]]:
        """Without its site, the code of a lung lesion that is absent would deny any lesion."""
        return [LUNG] if self.name.startswith("lung ") else []


def outcomes_of(draft: Mapping[str, Any]) -> list[Outcome]:
    """The stated findings first. A label with no probability is left out, unless the draft states or denies it."""
    lexicon, observations = default_lexicon(), draft["observations"]
    triples, edits = (list(map(Triple.from_list, rows)) for rows in (draft["triples"], draft.get("edited", ())))
    subjects = {name: status for name, status in statuses(triples).items() if status in POSITIVE}
    stated = {label: status for label, status in labels_from(triples).items() if status in POSITIVE}
    implied = positive_labels(stated) - stated.keys()  # Consolidation is an opacity.
    stated |= {name: status for name, status in subjects.items() if not lexicon.labels_of(name)}
    # "No pacemaker" denies one kind of device, and so not the label.
    broad = labels_from(triple for triple in triples if triple.head in (*lexicon.labels, *lexicon.anatomy))
    denied = broad.keys() - set(draft["not_assessed"])
    edited = {*statuses(edits), *(triple.subject for triple in edits)}
    edited |= {*labels_from(edits), *(label for name in edited for label in lexicon.labels_of(name))}
    edited |= implied if "consolidation" in edited else set()

    def certainty(name: str) -> Certainty:
        if name in stated:
            return Certainty(stated[name])
        if name in draft["not_excluded"]:
            return Certainty.NOT_EXCLUDED
        if name in implied:
            return Certainty(stated["consolidation"])
        if name in denied:
            return Certainty.ABSENT
        if observations[name] >= draft["thresholds"].get(name, 1):
            return Certainty.NOT_EXCLUDED  # An edit took it out, and silence is no denial.
        # A draft of 0.2.0, which has no `model`, does not list the labels that can never be denied.
        return Certainty.ABSENT if "model" in draft and name not in draft["not_assessed"] else Certainty.UNDETERMINED

    def facts(name: str) -> tuple[Triple, ...]:
        own = {subject for subject in subjects if name in (subject, *lexicon.labels_of(subject))}
        return tuple(triple for triple in triples if triple.subject in own)

    names = sorted({*stated, *observations, *denied} - {NO_FINDING})
    found = [Outcome(name, certainty(name), observations.get(name), facts(name), name in edited) for name in names]
    return sorted(found, key=lambda outcome: list(Certainty).index(outcome.certainty))


def model_names(draft: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The role and name of each set of weights behind a draft, such as ("adapter", "icu 3fa9c1")."""
    model = draft.get("model", {})
    named = [(role, model[role]) for role in ("checkpoint", "classifier") if model.get(role)]
    return [*named, *(("adapter", name) for name in model.get("adapters", ()))]


def report_sections(draft: Mapping[str, Any]) -> dict[str, str]:
    """The draft's sections, then what a person changed and which weights wrote the rest."""
    authors = {
        "Edited by a person": "; ".join(" ".join(triple) for triple in draft.get("edited", ())),
        "Model": ", ".join(map(" ".join, model_names(draft))),
    }
    return draft_sections(draft) | {title: text for title, text in authors.items() if text}
