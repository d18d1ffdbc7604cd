"""The rules of a strict draft: which triples a checkpoint can back, and which words those triples allow."""

from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

import yaml

from cxr_report.clinical.facts import plain_sentence, reconcile
from cxr_report.clinical.labels import labels_from
from cxr_report.clinical.lexicon import TOKEN, default_lexicon
from cxr_report.clinical.schema import POSITIVE, Relation, Status, Triple
from cxr_report.clinical.wording import has_comparison, has_measurement, has_placeholder
from cxr_report.modeling.classifier.calibration import Reading

_RULES = yaml.safe_load(Path(__file__).with_name("facts.yaml").read_text(encoding="utf-8"))
_LINKING_WORDS = frozenset([*_RULES["linking_words"].split(), ",", ":", "/"])
_SPECIFIC_WORDS = frozenset(_RULES["specific_words"].split())
STYLE_WORDS = frozenset(_RULES["style_words"].split())
UNEXPLAINED_IMPRESSION: str = _RULES["unexplained_impression"]


def backed_triples(reading: Reading, decoded: Iterable[Triple]) -> tuple[Triple, ...]:
    """The classifier's findings, and those of the decoder's negatives that the classifier bears out."""
    deniable = reading.observations.keys() - {triple.subject for triple in reading.triples}
    if reading.abnormal:
        deniable &= set(_RULES["negatives_when_abnormal"])

    def backed(triple: Triple) -> bool:
        negative = triple.relation == Relation.STATUS and triple.tail not in POSITIVE and default_lexicon().fits(triple)
        return negative and bool(denied := labels_denied(triple.head)) and denied <= deniable

    negatives = [triple for triple in decoded if backed(triple)]
    addressed = {label for triple in negatives for label in labels_denied(triple.head)}
    for label, (head, relation, tail) in _RULES["always_addressed"].items():
        if label not in addressed and backed(triple := Triple(head, Relation(relation), tail)):
            negatives.append(triple)
    return reconcile([*reading.triples, *negatives])


def labels_denied(subject: str) -> set[str]:
    """The labels that it takes to call a finding absent or some anatomy normal."""
    lexicon = default_lexicon()
    if subject in lexicon.findings:
        # The classifier scores labels, so it cannot speak for one kind of device, or of edema, on its own.
        return {subject} if subject in lexicon.labels else set()
    ruled_out = {label for finding in lexicon.rules_out(subject) for label in lexicon.labels_of(finding)}
    return set(_RULES["normal_needs"].get(subject, ruled_out))


def speaks_of(triples: Iterable[Triple], labels: Collection[str]) -> bool:
    """Whether the triples state or deny any of these labels."""
    triples = list(triples)
    normal = (triple.head for triple in triples if triple.tail == Status.NORMAL)
    mentioned = {*labels_from(triples), *(label for anatomy in normal for label in labels_denied(anatomy))}
    return not mentioned.isdisjoint(labels)


def needs_more_than_one_film(text: str) -> bool:
    """Whether the text measures, compares with an earlier film, or has a word missing."""
    return has_comparison(text) or has_measurement(text) or has_placeholder(text)


def concepts_of(triples: Iterable[Triple]) -> set[str]:
    return {name for triple in triples for name in (triple.head, triple.tail)}


def is_allowed(token: str, words: Collection[str]) -> bool:
    """Whether a token, which may be hyphenated, is a full stop or is made of these words."""
    parts = _words(token)
    return token == "." or (
        bool(parts) and all(part in words for part in parts) and not needs_more_than_one_film(token)
    )


def allowed_words(concepts: Iterable[str], style_words: Iterable[str] = ()) -> frozenset[str]:
    return _LINKING_WORDS.union(STYLE_WORDS.intersection(style_words), *map(_words_for, concepts)) - _SPECIFIC_WORDS


def _words(text: str) -> list[str]:
    return TOKEN.findall(text.lower())


@cache
def _words_for(concept: str) -> frozenset[str]:
    """Every word of every way to name a concept, such as "heart" and "enlarged" for cardiomegaly."""
    lexicon = default_lexicon()
    words = set(_words(concept))
    if concept in lexicon.places:
        words.update(_words(f"{lexicon.places[concept].at} {lexicon.places[concept].both}"))
    if concept in lexicon.findings or concept in lexicon.anatomy:
        words.update(_words(plain_sentence(concept, ())))
    if concept in _RULES["general_findings"]:
        return frozenset(words | set(map(lexicon.plural, words)))
    named, descriptors = {concept}, set()
    for name, descriptor in lexicon.file.descriptors.items():
        if anatomy := {place for place, finding in descriptor.of.items() if finding == concept}:
            named |= anatomy
            descriptors.add(name)
    if concept in lexicon.findings:
        named |= {*lexicon.findings[concept].implied, "lung"}
    for phrase, meaning in lexicon.phrases.items():
        if (
            concept in meaning.concepts
            or (meaning.concepts and named.issuperset(meaning.concepts))
            or descriptors & {*meaning.descriptors}
        ):
            words.update(phrase)
    return frozenset(words)
