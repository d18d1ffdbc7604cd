"""The words in `wording.yaml`, and what the lexicon knows of a few words."""

import re
from collections.abc import Iterable, Iterator
from importlib.resources import files

import yaml

from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.lexicon.concepts import Meaning

WORDING = yaml.load(files(__package__).joinpath("wording.yaml").read_text(encoding="utf-8"), yaml.BaseLoader)
_LONGEST_NAME = 3


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for these phrases, longest first, however they are spaced or wrapped."""
    spaced = (r"\s+".join(map(re.escape, phrase.split())) for phrase in sorted(phrases, key=len, reverse=True))
    return f"(?:{'|'.join(spaced)})"


def meaning_of(phrase: str) -> Meaning:
    lexicon = default_lexicon()
    return lexicon.phrases.get(lexicon.words(phrase), Meaning())


def meanings_in(text: str) -> Iterator[Meaning]:
    """The meaning of every short run of words that the lexicon has."""
    lexicon = default_lexicon()
    words = lexicon.words(text)
    for start in range(len(words)):
        for stop in range(start + 1, min(start + _LONGEST_NAME, len(words)) + 1):
            if meaning := lexicon.phrases.get(words[start:stop]):
                yield meaning
