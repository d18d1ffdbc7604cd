"""`cxr_report.annotate`: a report read as the commands and the apps read it."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace
from pathlib import Path

from cxr_report.clinical.annotator import Annotation, Annotator, default_annotator
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.sections import Report, read_report

_WORD = re.compile(r"\\[nrt]|[^\W_]+")
_MOST_MARKUP_WORDS = 12


def annotate(text: str, lexicon: str | Path | None = None) -> Annotation:
    """Read the mentions, triples and labels in a report's findings and impression. Offsets are into `text`.

    >>> annotate("HISTORY: Effusion?<br>FINDINGS: No pneumothorax.").labels["pneumothorax"].value
    'absent'

    Args:
        lexicon: A lexicon file of your own, instead of the bundled one.

    Raises:
        InputError: It is not text, is too long, or is not in English.
    """
    annotator = load_annotator(lexicon)
    report = read_report(text, annotator.lexicon)
    annotation = annotator(report.reported)
    return annotation if report.reported == text else _Alignment(report, text, annotation).moved()


def load_annotator(lexicon: str | Path | None) -> Annotator:
    """The annotator of a user's lexicon file, or else the bundled one."""
    return default_annotator() if lexicon is None else Annotator(Lexicon(lexicon))


class _Alignment:
    """Where each word of an annotated text stands in the text that was given, with its headings and markup."""

    def __init__(self, report: Report, given: str, annotation: Annotation) -> None:
        self._read, self._given, self._annotation = report.reported, given, annotation
        self._words, self._originals = list(_WORD.finditer(self._read)), list(_WORD.finditer(given))
        self._starts, self._ends = [word.start() for word in self._words], [word.end() for word in self._words]
        self._origins: list[int] = [0] * len(self._words)
        self._places: dict[str, list[int]] = {}
        for index, word in enumerate(self._originals):
            self._places.setdefault(word[0], []).append(index)
        # The history may have the same words as the findings, so the search starts after it.
        cursor = max(self._place(_WORD.findall(report.indication), 0), default=-1) + 1
        for sentence in annotation.sentences:
            words = self._within(sentence.start, sentence.end)
            origins = self._place([self._words[index][0] for index in words], cursor)
            self._origins[words.start : words.stop] = origins
            cursor = max(origins, default=cursor - 1) + 1

    def moved(self) -> Annotation:
        sentences = []
        for sentence in self._annotation.sentences:
            start, end = self._span(sentence.start, sentence.end)
            facts = tuple(fact._replace(span=self._span(*fact.span)) for fact in sentence.facts)
            sentences.append(sentence._replace(start=start, end=end, facts=facts))
        entities = (type(each)(*self._span(each.start, each.end), *each[2:]) for each in self._annotation.entities)
        return replace(self._annotation, sentences=tuple(sentences), entities=tuple(entities))

    def _within(self, start: int, end: int) -> range:
        return range(bisect_right(self._ends, start), bisect_left(self._starts, end))

    def _place(self, words: list[str], cursor: int) -> list[int]:
        """Where most of these words follow one another, preferring the next such place."""
        places = self._places.get(words[0], []) if words else []
        later = bisect_left(places, cursor)
        best = self._follow(words, cursor)
        for start in [*places[later : later + _MOST_MARKUP_WORDS], *places[:_MOST_MARKUP_WORDS]]:
            if best[0]:
                best = min(best, self._follow(words, start), key=lambda each: each[0])
        return best[1]

    def _follow(self, words: list[str], at: int) -> tuple[int, list[int]]:
        """The place of each word from `at` on, after a cost for the words skipped or not found."""
        cost, origins = 0, []
        for word in words:
            ahead = [original[0] for original in self._originals[at : at + _MOST_MARKUP_WORDS]]
            skipped = ahead.index(word) if word in ahead else 0
            cost += skipped if word in ahead else _MOST_MARKUP_WORDS
            origins.append(min(at + skipped, len(self._originals) - 1))
            at += skipped + (word in ahead)
        return cost, origins

    def _span(self, start: int, end: int) -> tuple[int, int]:
        if not (words := self._within(start, end)):
            return 0, 0
        first, last = (self._originals[self._origins[index]] for index in (words[0], words[-1]))
        before, after = self._read[start : self._starts[words[0]]], self._read[self._ends[words[-1]] : end]
        return (
            first.start() - len(before) * self._given.endswith(before, 0, first.start()),
            last.end() + len(after) * self._given.startswith(after, last.end()),
        )
