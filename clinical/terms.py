"""Text to sentences, and sentences to the lexicon's phrases, with spaCy's matcher."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import spacy
from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc

from cxr_report.clinical.lexicon import TOKEN, Lexicon
from cxr_report.clinical.lexicon_file import Cue

_SENTENCE_END = re.compile(
    r"""
      (?<!\bvs)(?<!\bdr)(?<!\bst)(?<!\be\.g)(?<!\bi\.e)(?<!\bapprox)(?<!\b[eiap](?=\.[gem]\.))
      (?: \.(?!\d) | (?<![\d\s])\. | ! | (?<=\w)\?(?!\S) ) [.)"']*          # not in "vs." or "1.5"
    | \n (?= [^\S\n]* (?: \n | [-*•–]\s? | \d{1,2}[.)]\s | [a-z][a-z /&]{0,30}: ) )  # a gap, list item or heading
    """,  # noqa: RUF001
    re.IGNORECASE | re.VERBOSE,
)
# Without a full stop, a capitalised line starts a sentence unless the line before it is plainly unfinished.
_NEW_LINE = re.compile(
    r"(?<![,:\s])(?<!\b(?:or|of|no|No|in))(?<!\b(?:and|the|nor|for))[^\S\n]*\n(?=[^\S\n]*[A-Z][a-z])"
)
_MARKER = re.compile(r"^(?:\d{1,2}\)|[-*•]|\s)+")
_LETTER = re.compile(r"[^\W\d_]")
_UNKNOWN = "_"


@dataclass(slots=True)
class Term:
    """A phrase of the lexicon where it stands in a text. `touches` is true if no other word precedes it."""

    start: int
    end: int
    touches: bool
    findings: tuple[str, ...] = ()
    anatomy: tuple[str, ...] = ()
    locations: tuple[str, ...] = ()
    modifiers: tuple[str, ...] = ()
    descriptors: tuple[str, ...] = ()
    cues: frozenset[Cue] = frozenset()

    def is_any(self, *cues: Cue) -> bool:
        return not self.cues.isdisjoint(cues)


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence, without list markers or surrounding space."""
    ends = {match.end() for pattern in (_SENTENCE_END, _NEW_LINE) for match in pattern.finditer(text)}
    start = 0
    for end in sorted(ends | {len(text)}):
        piece = text[start:end].rstrip()
        if _LETTER.search(piece):
            yield start + len(piece) - len(_MARKER.sub("", piece)), start + len(piece)
        start = end


class TermFinder:
    def __init__(self, lexicon: Lexicon) -> None:
        self._phrases = lexicon.phrases
        self._vocab = spacy.blank("en").vocab
        self._matcher = PhraseMatcher(self._vocab)
        self._matcher.add("term", [Doc(self._vocab, words=list(phrase)) for phrase in lexicon.phrases])
        # spaCy keeps every word that it sees. Showing it only the lexicon's keeps memory flat and names out of it.
        self._known = {word: word for phrase in lexicon.phrases for word in phrase} | lexicon.file.spellings

    def __call__(self, text: str, start: int, end: int) -> list[Term]:
        """The phrases in a stretch of text. Of two that overlap, the earlier and then the longer wins."""
        tokens = list(TOKEN.finditer(text, start, end))
        words = [self._known.get(token[0].lower(), _UNKNOWN) for token in tokens]
        longest: dict[int, int] = {}
        for _, first, stop in self._matcher(Doc(self._vocab, words=words)):
            longest[first] = max(stop, longest.get(first, 0))
        terms: list[Term] = []
        position = 0
        for first, stop in sorted(longest.items()):
            if first < position:
                continue
            meaning = self._phrases[tuple(words[first:stop])]
            term = Term(tokens[first].start(), tokens[stop - 1].end(), first == position, *meaning)
            # A line that ends on a finding may be an item of an unpunctuated list.
            if terms and terms[-1].findings and not term.cues and "\n" in text[terms[-1].end : term.start]:
                terms.append(Term(term.start, term.start, True, cues=frozenset({Cue.COMMA})))
            terms.append(term)
            position = stop
        return terms
