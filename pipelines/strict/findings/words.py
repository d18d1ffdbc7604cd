"""The words that a strict draft's triples allow."""

from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

import yaml

from cxr_report.clinical.lexicon import TOKEN, default_lexicon
from cxr_report.clinical.phrasing import plain_sentence
from cxr_report.clinical.wording import has_comparison, has_measurement, has_placeholder

WORDING = yaml.safe_load(Path(__file__).with_name("wording.yaml").read_text(encoding="utf-8"))
STYLE_WORDS = frozenset(WORDING["style_words"].split())
_LINKING_WORDS = frozenset([*WORDING["linking_words"].split(), ",", ":", "/"])


def needs_more_than_one_film(text: str) -> bool:
    """Whether the text measures, compares with an earlier film, or has a word missing."""
    return has_comparison(text) or has_measurement(text) or has_placeholder(text)


def is_allowed(token: str, words: Collection[str]) -> bool:
    """Whether a token, which may be hyphenated, is a full stop or is made of these words."""
    parts = _words(token)
    return token == "." or (
        bool(parts) and all(part in words for part in parts) and not needs_more_than_one_film(token)
    )


def allowed_words(concepts: Iterable[str], style_words: Iterable[str] = ()) -> frozenset[str]:
    """A concept is one of the lexicon's, or a grade of doubt."""
    return _LINKING_WORDS.union(STYLE_WORDS.intersection(style_words), *map(_words_for, concepts))


def _words(text: str) -> list[str]:
    return TOKEN.findall(text.lower())


@cache
def _words_for(concept: str) -> frozenset[str]:
    if concept in WORDING["doubts"]:
        return frozenset(WORDING["doubts"][concept]["words"].split())
    lexicon = default_lexicon()
    words = set(_words(f"{concept} {WORDING['equal_words'].get(concept, '')}"))
    if concept in lexicon.places:
        words.update(_words(f"{lexicon.places[concept].at} {lexicon.places[concept].both}"))
    if concept in lexicon.findings or concept in lexicon.anatomy:
        words.update(_words(plain_sentence(concept, ())))
        words.update(list(map(lexicon.plural, words)))
    return frozenset(words)
