"""Sentences to the lexicon's phrases."""

from collections.abc import Sequence

from cxr_report.clinical.annotator.results import Span
from cxr_report.clinical.annotator.text.cues import mend_cues, restore_links
from cxr_report.clinical.annotator.text.words import Term, Word, read_words
from cxr_report.clinical.facts import SIDES
from cxr_report.clinical.lexicon import Lexicon, Meaning
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.phrases import PhraseIndex
from cxr_report.clinical.lexicon.vocabulary import Kind, vocabulary

_OF_ANATOMY = frozenset(
    {
        Kind.NORMAL,
        Kind.SIZE,
        Kind.ATTRIBUTE,
        Kind.RATIO,
        Kind.TECHNIQUE,
        Kind.INCIDENTAL,
        Kind.REFERRAL,
        Kind.DEVICE,
        Kind.LIMITATION,
    }
)
_GRAMMAR = frozenset(Cue) - {Cue.NORMAL, Cue.PERSISTENCE, Cue.ASIDE}


def _kind_of(meaning: Meaning) -> Kind:
    """The kind of a phrase's words, where the vocabulary gives them none."""
    if meaning.findings:
        return Kind.ABNORMAL
    if meaning.anatomy or meaning.locations:
        return Kind.SIDE if not meaning.anatomy and SIDES.keys() >= set(meaning.locations) else Kind.STRUCTURE
    if Cue.NORMAL in meaning.cues:
        return Kind.NORMAL
    if meaning.modifiers or meaning.descriptors:
        return Kind.GRADE if meaning.modifiers else Kind.ABNORMAL
    return Kind.UNKNOWN if meaning.cues.isdisjoint(_GRAMMAR) else Kind.GLUE


class TermFinder:
    def __init__(self, lexicon: Lexicon) -> None:
        kinds = {meaning: _kind_of(meaning) for meaning in set(lexicon.phrases.values())}
        self._phrases = PhraseIndex({phrase: (meaning, kinds[meaning]) for phrase, meaning in lexicon.phrases.items()})
        self._spellings, self._fillers = lexicon.file.spellings, lexicon.file.fillers
        self._known = frozenset(word for phrase in lexicon.phrases for word in phrase).union(self._spellings)

    def __call__(self, text: str, spans: Sequence[Span]) -> list[list[Term]]:
        """The phrases in each stretch of a text."""
        return [self.read(text, span)[1] for span in spans]

    def read(self, text: str, span: Span) -> tuple[list[Word], list[Term]]:
        """The words of one sentence, and the terms among them."""
        words = read_words(text, span, self._spellings, self._known)
        self._match(words)
        mend_cues(words)
        terms: list[Term] = []
        trail: list[Word] = []
        for word in words:
            if word.kind == Kind.UNKNOWN:
                word.kind = self._guess(word.text)
            if (term := word.term) is None:
                trail.append(word)
            elif word is term.words[0]:
                term.touches = not trail or all(self._is_filler(between.text) for between in trail)
                term.trail = trail = []
                terms.append(term)
        return words, restore_links(text, terms)

    def _is_filler(self, word: str) -> bool:
        """An adverb that the lexicon lacks is one too: "not convincingly seen" is "not seen"."""
        return word in self._fillers or (word.endswith("ly") and word not in self._known)

    def _match(self, words: Sequence[Word]) -> None:
        kept = [index for index, word in enumerate(words) if not self._is_filler(word.text)]
        for start, stop, (meaning, kind) in self._phrases.find([words[index].text for index in kept]):
            own = words[kept[start] : kept[stop - 1] + 1]
            term = Term(own[0].start, own[-1].end, True, *meaning, own)
            is_place = kind in (Kind.STRUCTURE, Kind.SIDE)
            for word in own:
                word.term = term
                if word.kind == Kind.UNKNOWN or (is_place and len(own) > 1 and word.kind not in _OF_ANATOMY):
                    word.kind = kind

    def _guess(self, word: str) -> Kind:
        if word.isdigit():
            return Kind.NUMBER
        if word in self._fillers or word in ",;:/&•":
            return Kind.GLUE
        for prefix in ("un", "non"):  # "Undistorted"
            if (
                word.startswith(prefix)
                and word.endswith("ed")
                and vocabulary().kind_of(word[len(prefix) :]) == Kind.ABNORMAL
            ):
                return Kind.NORMAL
        return Kind.ABNORMAL if word.endswith(vocabulary().abnormal_endings) else Kind.UNKNOWN
