"""The words that a strict draft's triples allow."""

from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

import yaml

from cxr_report.clinical.lexicon import TOKEN, default_lexicon
from cxr_report.clinical.phrasing import plain_sentence
from cxr_report.clinical.schema import Triple
from cxr_report.clinical.wording import has_comparison, has_measurement, has_placeholder

_RULES = yaml.safe_load(Path(__file__).with_name("words.yaml").read_text(encoding="utf-8"))
_LINKING_WORDS = frozenset([*_RULES["linking_words"].split(), ",", ":", "/"])
_SPECIFIC_WORDS = frozenset(_RULES["specific_words"].split())
STYLE_WORDS = frozenset(_RULES["style_words"].split())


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
