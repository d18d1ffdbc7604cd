"""Phrases as the lexicon writes them, and finding them among words."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import product
from typing import Generic, TypeVar

TOKEN = re.compile(r"[^\W\d_]+|\d+|[,;:/?&•<>%±]")
_LONGEST_PHRASE = 12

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

    def find(self, words: Sequence[str], skippable: Container[str] = ()) -> Iterator[tuple[int, int, Sense]]:
        """The start, stop and sense of each phrase. Of two that overlap, the earlier and then the longer wins.

        `skippable` words may stand inside a phrase, so that "not yet been excluded" is "not excluded".
        """
        senses, beginnings, free = self._senses, self._beginnings, 0
        for start, word in enumerate(words):
            if start < free:
                continue
            open_phrases: list[Phrase] = [(word,)]
            longest, stop = (open_phrases[0] if (word,) in senses else None), start + 1
            for at in range(start + 1, min(len(words), start + _LONGEST_PHRASE)):
                if not (open_phrases := [phrase for phrase in open_phrases if phrase in beginnings]):
                    break
                longer = [(*phrase, words[at]) for phrase in open_phrases]
                if whole := next((phrase for phrase in longer if phrase in senses), None):
                    longest, stop = whole, at + 1
                open_phrases = longer + open_phrases * (words[at] in skippable)
            if longest:
                free = stop
                yield start, stop, senses[longest]
