"""The plan of a findings section: which facts share a sentence, and in what order the sentences come."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from cxr_report.clinical.facts import statuses
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.schema import POSITIVE, Relation, Status, Triple
from cxr_report.pipelines.strict.findings.words import WORDING

DOUBTS = tuple(WORDING["doubts"])
USUAL_DOUBT = "possible"
_DEVICES, _LUNGS, _PLEURA = -1, 0, 1
_SYSTEM_OF = {name: place for place, names in enumerate(WORDING["systems"].values()) for name in names}


class Passage(NamedTuple):
    """One finding with what it suggests, or some negatives. `doubts` pairs each uncertain finding with its grade."""

    triples: tuple[Triple, ...]
    doubts: tuple[tuple[str, str], ...] = ()

    @property
    def subjects(self) -> list[str]:
        return list(dict.fromkeys(triple.subject for triple in self.triples))

    @property
    def is_positive(self) -> bool:
        return any(triple.tail in POSITIVE for triple in self.triples)

    @property
    def concepts(self) -> set[str]:
        return {name for head, _, tail in self.triples for name in (head, tail)} | {grade for _, grade in self.doubts}

    @property
    def graded(self) -> tuple[Triple, ...]:
        """As the decoder reads it, with each grade of doubt as one more modifier."""
        return (*self.triples, *(Triple(grade, Relation.MODIFY, name) for name, grade in self.doubts))

    def about(self, subjects: Iterable[str]) -> "Passage":
        chosen = set(subjects)
        triples = tuple(triple for triple in self.triples if triple.subject in chosen)
        return Passage(triples, tuple(doubt for doubt in self.doubts if doubt[0] in chosen))


def doubt_at(probability: float) -> str:
    return next(grade for grade, entry in WORDING["doubts"].items() if probability >= entry["from"])


def system_of(subject: str) -> int:
    finding = default_lexicon().findings.get(subject)
    return _DEVICES if finding and finding.device else _SYSTEM_OF.get(subject, _LUNGS)


def plan(triples: Sequence[Triple], probabilities: Mapping[str, float] | None = None) -> list[Passage]:
    """Devices, lungs, pleura, heart and mediastinum, bones. In each, the weightiest first and the negatives last."""
    stated, probabilities = statuses(triples), probabilities or {}
    doubts = (
        (name, doubt_at(probabilities[name]) if name in probabilities else USUAL_DOUBT)
        for name in sorted(stated)
        if stated[name] == Status.UNCERTAIN
    )
    whole = Passage(tuple(triples), tuple(doubts))
    positive = [name for name in whole.subjects if stated.get(name, Status.PRESENT) in POSITIVE]

    groups = {name: [name] for name in positive}
    for sign, relation, conclusion in triples:
        if relation == Relation.SUGGESTIVE_OF and conclusion in groups and conclusion not in groups.get(sign, ()):
            joined = groups[sign] + groups[conclusion]
            groups |= dict.fromkeys(joined, joined)
    ranked = {
        (system_of(names[0]), False, -max(map(default_lexicon().importance, names)), names[0]): names
        for names in groups.values()
    }
    # "No consolidation, effusion or pneumothorax" is one sentence, unless a pleural finding has to come between.
    pleura_with_lungs = _PLEURA not in map(system_of, positive)
    for name in sorted(set(whole.subjects) - {*positive}):
        system = _LUNGS if system_of(name) == _PLEURA and pleura_with_lungs else system_of(name)
        ranked.setdefault((system, True, 0, ""), []).append(name)
    return [whole.about(ranked[key]) for key in sorted(ranked)]
