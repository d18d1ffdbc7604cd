"""Triples in plain words, which the annotator reads back to the same triples."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cxr_report.clinical.facts import BILATERAL, SIDES, attributes, merge_sides, statuses
from cxr_report.clinical.lexicon import Lexicon, default_lexicon
from cxr_report.clinical.schema import Relation, Status, Triple

_SEVERAL = {BILATERAL, "multiple", "scattered", "multifocal"}
ADVERBS = {
    "borderline": "borderline",
    "minimal": "minimally",
    "mild": "mildly",
    "moderate": "moderately",
    "severe": "severely",
}


class Description(NamedTuple):
    """The parts of a sentence about one finding: "small left pleural effusion" and "at the lung base"."""

    noun: str
    where: str
    plural: bool
    countable: bool

    @property
    def verb(self) -> str:
        return "are" if self.plural else "is"

    def with_article(self, *adjectives: str) -> str:
        words = " ".join([*adjectives, self.noun])
        return f"{'an' if words[0] in 'aeiou' else 'a'} {words}" if self.countable and not self.plural else words


def describe_finding(finding: str, triples: Sequence[Triple], lexicon: Lexicon | None = None) -> Description:
    lexicon = lexicon or default_lexicon()
    modifiers = attributes(triples, finding, Relation.MODIFY)
    adjectives = [modifier for modifier in lexicon.modifiers if modifier in modifiers]
    degrees = [adjective for adjective in adjectives if adjective in lexicon.file.degrees]
    adjectives = [f"{word} to" if word in degrees[:-1] else word for word in adjectives]

    places = merge_sides(attributes(triples, finding, Relation.LOCATED_AT))
    side = next((place for place in places if place in SIDES), None)
    sites = [(place, lexicon.places[place]) for place in places if place != side]
    where = [site.at or f"in the {name}" for name, site in sites]
    *first, last = words = (lexicon.findings[finding].say or finding).split()
    if side and not sites and finding in lexicon.rules_out("lung") and {"lung", "pulmonary"}.isdisjoint(words):
        where = ["in both lungs" if side == BILATERAL else f"in the {side} lung"]
    elif side == BILATERAL and sites and sites[0][1].both:
        where = [site.both or own for (_, site), own in zip(sites, where, strict=True)]
    elif side and side != BILATERAL and sites and " the " in where[0]:
        where = [own.replace(" the ", f" the {side} ", 1) for own in where]
    elif side:
        adjectives.append(side)

    countable = words[0] in ("a", "an")
    if countable and not _SEVERAL.isdisjoint([*adjectives, side]):
        last, plural = lexicon.plural(last), True
    else:
        plural = not countable and "of" not in first and re.search(r"[^isu]s$", last) is not None
    qualifiers = first[countable:]
    if degrees and degrees[-1] in ADVERBS and qualifiers and qualifiers[0] in ("increased", "low"):
        graded = [word for word in adjectives if word.removesuffix(" to") in degrees]
        adjectives = [*(word for word in adjectives if word not in graded), *graded[:-1], ADVERBS[degrees[-1]]]
    return Description(" ".join([*adjectives, *qualifiers, last]), " and ".join(where), plural, countable)


def plain_sentence(subject: str, triples: Iterable[Triple], lexicon: Lexicon | None = None) -> str:
    """Say what the triples state about one finding or anatomy.

    >>> plain_sentence("pleural effusion", [Triple("pleural effusion", Relation.LOCATED_AT, "left")])
    'There is a left pleural effusion.'
    """
    lexicon = lexicon or default_lexicon()
    if subject in lexicon.anatomy:
        return lexicon.anatomy[subject].normal or f"The {subject} is normal."
    triples = list(triples)
    stated = statuses(triples)
    if stated.get(subject) == Status.ABSENT:
        denied = describe_finding(subject, (), lexicon)
        return f"There {denied.verb} no {denied.noun}."

    said = describe_finding(subject, triples, lexicon)
    verb = "may be" if stated.get(subject) == Status.UNCERTAIN else said.verb
    sentence = f"There {verb} {said.with_article()} {said.where}".strip()
    conclusions = attributes(triples, subject, Relation.SUGGESTIVE_OF)
    for link, joint, certain in (("consistent with", " and ", True), ("suggestive of", " or ", False)):
        if names := [name for name in conclusions if (stated.get(name) == Status.PRESENT) == certain]:
            sentence += f", {link} {joint.join(describe_finding(name, (), lexicon).with_article() for name in names)}"
    return sentence + "."
