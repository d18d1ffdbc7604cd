"""Text to words and back: eq. 1 of the paper, the removal of repeats, and typing as a radiologist would."""

import re
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from cxr_report.clinical.annotator import sentences as prose
from cxr_report.clinical.wording import has_placeholder
from cxr_report.modeling.tokenization.typesetting import SENTENCE_ENDS, typed_words

ITEM = "<item>"
"""Stands for the number of a list item, which is then never mistaken for a measurement."""

_ABBREVIATION = r"\b(?i:vs|approx|e\.g|i\.e|dr|st)\."
_WORD = re.compile(_ABBREVIATION + r"|(?:(?<![\w.])\.(?=\d))?\w+(?:(?:[-'\u2019]|(?<=\d)[.,:](?=\d))\w+)*|\S")
_LIST_NUMBER = re.compile(r"(?:^|(?<=[.\n]))[ \t]*\d{1,2}[.)](?=\s|[A-Z])|(?<=[a-z]) [2-9]\.(?= [A-Z])")
_DANGLING = SENTENCE_ENDS | frozenset(",;:/-")

Span = tuple[int, int]


class WrittenWord(NamedTuple):
    text: str
    copied: bool = False


def split_words(text: str) -> list[str]:
    """Eq. 1: words and punctuation. "1.5" and "right-sided" are one word each, and placeholders are left out."""
    words: list[str] = []
    for word in _WORD.findall(text):
        stray = word in _DANGLING - {"-"} and (not words or words[-1] in SENTENCE_ENDS)
        if not stray and not has_placeholder(word):
            words.append(word)
    return words


def split_sentences(text: str) -> list[str]:
    """As `split_words`, without list markers and with a full stop after each sentence, even one that a line ended."""
    return [word for start, end in prose.sentence_spans(text) for word in _closed(split_words(text[start:end]))]


def split_impression(text: str) -> list[str]:
    """As `split_sentences`, with `ITEM` for each list number."""
    first = _LIST_NUMBER.search(text)
    head, *items = _LIST_NUMBER.split(text) if first and first.group().strip(" \t.)") == "1" else [text]
    words = split_sentences(head)
    for item in filter(None, map(split_sentences, items)):
        words += [ITEM, *item]
    return words


def _closed(words: list[str]) -> list[str]:
    return words if not words or words[-1] in SENTENCE_ENDS else [*words, "."]


def sentence_spans(words: Sequence[str]) -> list[Span]:
    """The start and stop of each sentence. A list item starts one."""
    starts = [i for i, word in enumerate(words) if i == 0 or word == ITEM or words[i - 1] in SENTENCE_ENDS]
    return list(zip(starts, [*starts[1:], len(words)], strict=False))


def without_repeats(tokens: Sequence[Hashable], window: int) -> list[int]:
    """Section II-F: the positions that stay once each run that repeats the run just before it is removed."""
    kept: list[int] = []
    cursor = 0
    while cursor < len(tokens):
        behind = [tokens[position] for position in kept[-window:]]
        lengths = range(len(behind), 0, -1)
        repeat = next((n for n in lengths if behind[-n:] == list(tokens[cursor : cursor + n])), 0)
        if not repeat:
            kept.append(cursor)
        cursor += repeat or 1
    return kept


def typeset(sentences: Iterable[Sequence[WrittenWord]]) -> tuple[str, list[Span]]:
    """Sentence case, normal spacing and counted list items. Also returns the spans of the copied words."""
    text, spans, items = "", [], 0
    for sentence in sentences:
        words = [word for word in sentence if word.text != ITEM]
        while words and words[-1].text in _DANGLING:
            words.pop()
        if not words:
            continue
        if sentence[0].text == ITEM:
            items += 1
            text += f"\n{items}." if text else f"{items}."
        text += " " if text else ""
        for word, typed in zip(words, typed_words([word.text for word in words]), strict=True):
            text += typed
            if word.copied and any(map(str.isalnum, typed)):
                spans.append((len(text) - len(typed.lstrip()), len(text)))
        text += "?" if sentence[-1].text == "?" else "."
    return text, spans
