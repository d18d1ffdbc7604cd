"""Text to sentences, and sentences to the lexicon's phrases."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cxr_report.clinical.lexicon import TOKEN, Lexicon
from cxr_report.clinical.lexicon.file_format import Cue

Span = tuple[int, int]

_SENTENCE_END = re.compile(
    r"""(?=[.!?\n\ ])(?:
      \. (?i: (?<!\bvs\.)(?<!\bdr\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bapprox\.)(?!(?<=\b[eiap]\.)[gem]\.) )
         (?! (?<=[\d\s]\.)\d ) [.)"']*                          # a full stop, but not in "vs." or "1.5"
    | !+
    | (?<=\w) \? (?!\S) (?! \s*(?i:no|none|yes)\s*(?:\.|$|\n) )    # a question, unless its answer follows
    | \n (?= [^\S\n]* (?: \n | [-*•] | \d\d?[.)]\s | [A-Za-z][A-Za-z /&]{0,30}: ) )    # a gap, list item or heading
    | \  (?= \d\d?\)\ [A-Z] )
    )""",
    re.VERBOSE,
)
_LIST_MARKER = re.compile(r"(?:\d\d?\)|[-*•]|\s)*")
_LETTER = re.compile(r"[^\W\d_]")
_CAPITALISED = re.compile(r"\s+[A-Z][a-z]")
_FINAL_CUES = (Cue.NORMAL, Cue.ABSENCE, Cue.PERSISTENCE, Cue.NO_CHANGE)
_UNKNOWN = "_"


@dataclass(slots=True, eq=False)
class Term:
    """A phrase of the lexicon where it stands in a text. It `touches` the term before it if no word lies between."""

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


def sentence_spans(text: str) -> Iterator[Span]:
    """The start and end of each sentence, without list markers or surrounding space."""
    start = 0
    for end in [*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]:
        if _LETTER.search(text, start, end) and (marker := _LIST_MARKER.match(text, start, end)):
            yield marker.end(), start + len(text[start:end].rstrip())
        start = end


def _lost_punctuation(text: str, previous: Term, term: Term) -> Cue | None:
    """The link that a new line, a capital or an article stands for: "No effusion Emphysema"."""
    line = text.find("\n", previous.end, term.start)
    if line >= 0 and _CAPITALISED.match(text, line):
        unfinished = not text[previous.end : line].strip() and previous.cues and not previous.is_any(*_FINAL_CUES)
        return None if unfinished else Cue.STOP
    if not previous.findings:
        return None
    if text[previous.start].islower() and _CAPITALISED.match(text, previous.end):
        return Cue.STOP
    if term.cues:
        return Cue.BREAK if term.touches and Cue.ARTICLE in term.cues else None
    return Cue.BREAK if line >= 0 else None


class TermFinder:
    def __init__(self, lexicon: Lexicon) -> None:
        self._phrases = lexicon.phrases
        # spaCy's matcher would do this too, but importing spaCy loads torch, which takes seconds.
        self._prefixes = {phrase[:length] for phrase in lexicon.phrases for length in range(1, len(phrase) + 1)}
        self._known = {word: word for phrase in lexicon.phrases for word in phrase}
        self._known |= lexicon.file.spellings | dict.fromkeys(lexicon.file.fillers, "")

    def __call__(self, text: str, spans: Sequence[Span]) -> list[list[Term]]:
        """The phrases in each stretch of a text. Of two that overlap, the earlier and then the longer wins."""
        words, offsets, limits = [], [], []
        for start, end in spans:
            for token in TOKEN.finditer(text, start, end):
                lower = token[0].lower()
                # An adverb that the lexicon lacks is a filler: "not convincingly seen" is "not seen".
                if word := self._known.get(lower, "" if lower.endswith("ly") else _UNKNOWN):
                    words.append(word)
                    offsets.append(token.span())
            words.append(_UNKNOWN)  # No phrase runs on into the next stretch.
            offsets.append((end, end))
            limits.append(len(words))

        found = []
        position = 0
        for limit in limits:
            terms: list[Term] = []
            touches = True
            while position < limit:
                if (stop := self._longest(words, position)) is None:
                    position, touches = position + 1, False
                    continue
                meaning = self._phrases[tuple(words[position:stop])]
                term = Term(offsets[position][0], offsets[stop - 1][1], touches, *meaning)
                if terms and (link := _lost_punctuation(text, terms[-1], term)):
                    terms.append(Term(term.start, term.start, True, cues=frozenset({link})))
                terms.append(term)
                position, touches = stop, True
            found.append(terms)
        return found

    def _longest(self, words: Sequence[str], start: int) -> int | None:
        """Where the longest phrase that starts here stops."""
        stop = None
        phrase: tuple[str, ...] = (words[start],)
        while phrase in self._prefixes:
            stop = start + len(phrase) if phrase in self._phrases else stop
            phrase += (words[start + len(phrase)],)
        return stop
