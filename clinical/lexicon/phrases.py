"""Phrases as the lexicon writes them, and finding them among words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Generic, TypeVar

TOKEN = re.compile(r"[^\W\d_]+|\d+|[,;:/?&•]")

Phrase = tuple[str, ...]
Sense = TypeVar("Sense")


def spell_out(pattern: str) -> Iterator[str]:
    """Spell out `a|b` as either word and `(a)` as an optional word."""
    if any(word.startswith("(") != word.endswith(")") for word in pattern.split()):
        raise ValueError("Brackets hold one word: (thin) (walled).")
    slots = [word.strip("()").split("|") + [""] * word.startswith("(") for word in pattern.split()]
    return map(" ".join, product(*slots))


def regular_plural(word: str) -> str:
    if word.endswith(("ss", "x", "ch", "sh")):
        return word + "es"
    if word.endswith("s"):
        return word
    return word[:-1] + "ies" if word.endswith("y") and word[-2:-1] not in "aeiou" else word + "s"


class PhraseIndex(Generic[Sense]):
    """spaCy's matcher would do this too, but importing spaCy loads torch, which takes seconds."""

    def __init__(self, senses: Mapping[Phrase, Sense]) -> None:
        self._senses = senses
        self._beginnings = {phrase[:length] for phrase in senses for length in range(1, len(phrase))}

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, int, Sense]]:
        """The start, stop and sense of each phrase. Of two that overlap, the earlier and then the longer wins."""
        senses, beginnings, free = self._senses, self._beginnings, 0
        for start, word in enumerate(words):
            if start < free:
                continue
            phrase: Phrase = (word,)
            longest = phrase if phrase in senses else None
            while phrase in beginnings and start + len(phrase) < len(words):
                phrase += (words[start + len(phrase)],)
                longest = phrase if phrase in senses else longest
            if longest:
                free = start + len(longest)
                yield start, free, senses[longest]
