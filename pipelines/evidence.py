"""The facts that a classifier's reading can back. Reassurance needs evidence, so each denial needs the classifier's."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path

import yaml

from cxr_report.clinical.facts import Certainty, Fact, completed, denial_of, on_side
from cxr_report.clinical.labels import positive_labels_from
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.imaging.study import Region
from cxr_report.modeling.classifier.calibration import Reading

RULES = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
JOINT, LESSER = frozenset(RULES["joint"]), frozenset(RULES["lesser"])
SEEN_AS: dict[str, str] = RULES["seen_as"]
CONCLUSIONS: dict[str, list[str]] = RULES["conclusions"]
ALWAYS_ADDRESSED = [list(map(denial_of, row)) for row in RULES["always_addressed"]]


@cache
def labels_ruled_out(subject: str) -> frozenset[str]:
    """The labels that cannot be there if this finding is absent, or this anatomy normal."""
    lexicon = default_lexicon()
    # The classifier scores labels, so it cannot speak for one kind of device, or of edema, on its own.
    own = {subject}.intersection(lexicon.labels)
    return frozenset(own.union(*map(lexicon.labels_of, lexicon.rules_out(subject))))


@cache
def deniable_labels() -> frozenset[str]:
    """The labels that a normal impression rules out. A draft's text denies no others."""
    return frozenset[str]().union(*map(labels_ruled_out, RULES["cleared"])).difference(LESSER)


def labels_denied(facts: Iterable[Fact]) -> set[str]:
    return set[str]().union(*(labels_ruled_out(fact.name) for fact in facts if fact.is_negative))


def within(reading: Reading, regions: Collection[Region]) -> Reading:
    """A reading that denies nothing about what is out of the picture."""
    unseen = {label for label in reading.observations if not {*RULES["regions"].get(label, Region)} <= {*regions}}
    return replace(reading, denied=reading.denied - unseen, undeniable=reading.undeniable | unseen)


def can_deny(reading: Reading, subject: str) -> bool:
    """Whether everything was denied that the absence of a finding, or the normality of some anatomy, rules out."""
    ruled_out = labels_ruled_out(subject)
    needed = ruled_out.difference(LESSER)
    if subject in default_lexicon().labels and subject not in reading.observations:
        return False
    # Nothing vouches for the lungs of a film that scores as abnormal for no reason that the classifier can name.
    doubted = labels_ruled_out("lung") if reading.abnormal and not reading.stated else frozenset()
    evidence = {SEEN_AS.get(label, label) for label in needed} | (needed & reading.observations.keys())
    is_backed = evidence <= (reading.denied & deniable_labels()) - doubted
    return is_backed and not evidence <= JOINT and ruled_out.isdisjoint(reading.stated)


def backed_facts(reading: Reading) -> list[Fact]:
    """The classifier's findings, and the usual negatives where it bears them out."""
    backed = partial(can_deny, reading)
    usual = (fact for row in ALWAYS_ADDRESSED for fact in islice((each for each in row if backed(each.name)), 1))
    return completed([*map(named_by_size, _linked(reading)), *usual])


def named_by_size(fact: Fact) -> Fact:
    """A small lung lesion is a nodule, and a large one a mass."""
    names = [name for size, name in RULES["by_size"].get(fact.name, {}).items() if fact.modifiers == (size,)]
    return fact._replace(name=names[0], modifiers=()) if names else fact


def _linked(reading: Reading) -> list[Fact]:
    """A sign suggests the conclusions that lie with it, the likeliest first, and takes over that one's place."""
    facts = {fact.name: fact for fact in reading.facts}
    for sign in [facts[name] for name in CONCLUSIONS if name in facts]:
        fitting = [
            other
            for name in CONCLUSIONS[sign.name]
            if (other := facts.get(name))
            and (other.certainty < Certainty.PRESENT or sign.certainty == Certainty.PRESENT)
            and (not sign.side or other.side in (sign.side, None))
        ]
        fitting.sort(key=lambda fact: -reading.observations[fact.name])
        if fitting:
            side = sign.side or fitting[0].side
            fitting = [other for other in fitting if other.side in (side, None)]
            suggests = tuple(other.name for other in fitting)
            facts[sign.name] = on_side(
                sign._replace(locations=sign.places or fitting[0].places, suggests=suggests), side
            )
        for other in fitting:
            del facts[other.name]  # A conclusion comes after its sign.
            facts[other.name] = Fact(other.name, other.certainty)
    return list(facts.values())


@dataclass(frozen=True)
class Verdict:
    """What a draft leaves open, and so what its impression may conclude.

    Attributes:
        not_excluded: The labels that could have been denied, but not on this film. The weightiest come first.
        not_assessed: The labels on which silence means nothing.
        unexplained: Whether the film scores as abnormal, and nothing clears its lungs.
    """

    not_excluded: list[str]
    not_assessed: list[str]
    unexplained: bool

    @classmethod
    def of(cls, reading: Reading, facts: Sequence[Fact], edited: bool) -> "Verdict":
        """The caller answers for what `edited` facts say. Their silence overrules nothing."""
        lexicon = default_lexicon()
        denied = labels_denied(facts) if edited else set()
        stated = {fact.name for fact in facts if fact.is_positive}
        stated |= positive_labels_from(triple for fact in facts for triple in fact.triples())
        settled = denied | stated | {NO_FINDING}
        deniable = reading.observations.keys() - reading.undeniable
        # A lesser finding that a person took out is no reason to doubt the film.
        unsettled = deniable - reading.denied - settled - (reading.stated - deniable_labels())
        not_excluded = sorted(unsettled, key=lambda label: (-lexicon.importance(label), -reading.observations[label]))
        unexplained = reading.abnormal and "lung opacity" not in denied
        not_assessed = sorted({*lexicon.labels, *reading.undeniable} - deniable - settled)
        return cls(not_excluded, not_assessed, unexplained)

    @property
    def is_clear(self) -> bool:
        """Whether the evidence leaves room for a normal impression."""
        needed = (label for name in RULES["normal_needs"] for label in labels_ruled_out(name))
        return not (self.not_excluded or self.unexplained) and {*self.gaps}.isdisjoint(needed)

    @property
    def gaps(self) -> list[str]:
        """What a normal impression would rule out, and this draft cannot."""
        unseen = deniable_labels().intersection(self.not_assessed)
        return sorted(label for label in unseen if SEEN_AS.get(label, label) in unseen)
