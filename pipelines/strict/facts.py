"""Which facts a strict draft can back. Reassurance needs evidence, so each denial needs the classifier's."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from pathlib import Path

import yaml

from cxr_report.clinical.facts import SIDES, attributes, reconcile, sides, statuses
from cxr_report.clinical.labels import labels_from, positive_labels_from
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.clinical.schema import POSITIVE, Importance, Relation, Status, Triple
from cxr_report.modeling.classifier.calibration import Reading

_RULES = yaml.safe_load(Path(__file__).with_name("facts.yaml").read_text(encoding="utf-8"))
JOINT, LESSER = frozenset(_RULES["joint"]), frozenset(_RULES["lesser"])
CONCLUSIONS: dict[str, list[str]] = _RULES["conclusions"]
PATTERNS: list[list[str]] = _RULES["patterns"]
ALWAYS_ADDRESSED = [
    [Triple(subject, Relation.STATUS, status) for subject, _, status in (entry.rpartition(" ") for entry in row)]
    for row in _RULES["always_addressed"]
]


@cache
def labels_ruled_out(subject: str) -> frozenset[str]:
    """The labels that cannot be there if this finding is absent, or this anatomy normal."""
    lexicon = default_lexicon()
    # The classifier scores labels, so it cannot speak for one kind of device, or of edema, on its own.
    own = {subject}.intersection(lexicon.labels)
    return frozenset(own.union(*map(lexicon.labels_of, lexicon.rules_out(subject))))


@cache
def deniable_labels() -> frozenset[str]:
    """The labels that a normal impression rules out. A draft denies no others."""
    return frozenset[str]().union(*map(labels_ruled_out, _RULES["cleared"])).difference(LESSER)


def labels_denied(triples: Iterable[Triple]) -> set[str]:
    negatives = (subject for subject, status in statuses(triples).items() if status not in POSITIVE)
    return set[str]().union(*map(labels_ruled_out, negatives))


def speaks_of(triples: Iterable[Triple], labels: Collection[str]) -> bool:
    """Whether the triples state or deny any of these labels."""
    triples = list(triples)
    covered = {*LESSER, *_RULES["seen_as"]}
    return not {*labels_from(triples), *labels_denied(triples) - covered}.isdisjoint(labels)


def can_deny(reading: Reading, triple: Triple) -> bool:
    """Whether the triple is a negative, and everything that it rules out was denied."""
    if triple.relation != Relation.STATUS or triple.tail in POSITIVE or not default_lexicon().fits(triple):
        return False
    ruled_out = labels_ruled_out(triple.head)
    needed = ruled_out.difference(LESSER)
    if triple.head in default_lexicon().labels and triple.head not in reading.observations:
        return False
    # Nothing vouches for the lungs of a film that scores as abnormal for no reason that the classifier can name.
    doubted = labels_ruled_out("lung") if reading.abnormal and not reading.stated else frozenset()
    evidence = {_RULES["seen_as"].get(label, label) for label in needed} | (needed & reading.observations.keys())
    if evidence <= JOINT:
        return False
    return (
        bool(needed) and evidence <= (reading.denied & deniable_labels()) - doubted and not ruled_out & reading.stated
    )


def backed_triples(reading: Reading) -> tuple[Triple, ...]:
    """The classifier's findings, and the usual negatives where it bears them out."""
    backed = partial(can_deny, reading)
    usual = (triple for row in ALWAYS_ADDRESSED for triple in islice(filter(backed, row), 1))
    return reconcile([*_linked(reading), *usual])


def _linked(reading: Reading) -> list[Triple]:
    """A sign suggests the likeliest of its conclusions that lies with it."""
    triples = list(reading.triples)
    for sign in CONCLUSIONS.keys() & reading.stated:
        stated, side = statuses(triples), sides(triples, sign)
        fitting = [
            name
            for name in CONCLUSIONS[sign]
            if name in stated
            and (stated[name] == Status.UNCERTAIN or stated[sign] == Status.PRESENT)
            and (not side or sides(triples, name) in (side, frozenset()))
        ]
        if fitting:
            conclusion = max(fitting, key=reading.observations.__getitem__)
            triples = _suggesting(triples, sign, conclusion)
    return triples


def _suggesting(triples: list[Triple], sign: str, conclusion: str) -> list[Triple]:
    """The conclusion keeps only its status. Its side goes to the sign, and so does its zone if the sign has none."""
    places = attributes(triples, conclusion, Relation.LOCATED_AT)
    if any(place not in SIDES for place in attributes(triples, sign, Relation.LOCATED_AT)):
        places = [place for place in places if place in SIDES]
    return [
        *(triple for triple in triples if triple.subject != conclusion or triple.relation == Relation.STATUS),
        *(Triple(sign, Relation.LOCATED_AT, place) for place in places),
        Triple(sign, Relation.SUGGESTIVE_OF, conclusion),
    ]


@dataclass(frozen=True)
class Verdict:
    """What a draft leaves open, and so what its impression may conclude.

    Attributes:
        stated: Whether it states a finding that is more than incidental.
        unexplained: Whether the film scores as abnormal, and nothing clears its lungs.
        complete: Whether everything that a normal impression rules out was assessed.
    """

    not_excluded: list[str]
    not_assessed: list[str]
    stated: bool
    unexplained: bool
    complete: bool

    @classmethod
    def of(cls, reading: Reading, triples: Collection[Triple], edited: bool) -> "Verdict":
        """The caller answers for what `edited` triples say. Their silence overrules nothing."""
        lexicon = default_lexicon()
        denied = labels_denied(triples) if edited else set()
        settled = denied | positive_labels_from(triples) if edited else reading.stated
        unsettled = (reading.observations.keys() - reading.denied - settled) & deniable_labels()
        covered = {*reading.observations, *settled, NO_FINDING}
        positive = (name for name, status in statuses(triples).items() if status in POSITIVE)
        return cls(
            not_excluded=sorted(
                unsettled, key=lambda label: (-lexicon.importance(label), -reading.observations[label])
            ),
            not_assessed=sorted(set(lexicon.labels) - covered),
            stated=any(lexicon.importance(name) >= Importance.NOTABLE for name in positive),
            unexplained=reading.abnormal and "lung opacity" not in denied,
            complete=all(_seen_as(label, covered) in covered for label in deniable_labels()),
        )

    @property
    def stock_impression(self) -> str | None:
        """What stands in for a normal impression that there are no grounds for."""
        if self.stated:
            return None
        if self.not_excluded:
            return _RULES["impressions"]["undecided"]
        if self.unexplained:
            return _RULES["impressions"]["unexplained"]
        return None if self.complete else _RULES["impressions"]["qualified"]


def _seen_as(label: str, assessed: Collection[str]) -> str:
    return label if label in assessed else _RULES["seen_as"].get(label, label)
