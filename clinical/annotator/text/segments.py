"""A sentence cut at its commas, conjunctions and linking cues, so that each piece is about one thing."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cxr_report.clinical.annotator.text.words import Term, Word
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind

LIST_LINKS = frozenset({Cue.COMMA, Cue.BREAK, Cue.AND, Cue.OR, Cue.VERSUS})
INFERENCES = frozenset({Cue.SUGGESTION, Cue.CONCLUSION})
_LINKS = LIST_LINKS | INFERENCES | {Cue.STOP, Cue.NO_CHANGE, Cue.WITH, Cue.ASIDE}
_NOUN_PHRASE_CUES = frozenset({Cue.ARTICLE, Cue.DEFINITE, Cue.PREPOSITION, Cue.COLON})
SUBJECTS = frozenset({Kind.STRUCTURE, Kind.UNKNOWN, Kind.TECHNIQUE, Kind.INCIDENTAL})
_PREDICATES = frozenset({Kind.OBSERVED, Kind.NUMBER, Kind.LARGER, Kind.SMALLER, Kind.NEW, Kind.COMPARISON})


@dataclass(slots=True, eq=False)
class Segment:
    """The terms between two links. `links` holds all that opened it: ", and" is both a comma and an "and"."""

    links: frozenset[Cue]
    terms: list[Term] = field(default_factory=list)
    findings: list[Term] = field(default_factory=list)
    cues: frozenset[Cue] = frozenset()
    words: list[Word] = field(default_factory=list)
    link_words: list[Word] = field(default_factory=list)

    @property
    def start(self) -> int:
        return next((word.start for word in [*self.words[:1], *self.link_words]), 0)

    @property
    def has_own_subject(self) -> bool:
        """Whether it names some anatomy or unknown thing before any verb, preposition or cue."""
        for word in self.words:
            if word.kind in SUBJECTS and not word.names_finding:
                return True
            if (
                word.kind in _PREDICATES
                or (word.term and word.term.cues - _NOUN_PHRASE_CUES)
                or word.has(Cue.PREPOSITION)
            ):
                break
        return False

    @property
    def denies_other_side(self) -> bool:
        """Whether it is "none on the left", which neither denies nor places the finding before it."""
        is_none = any(word.text in ("none", "nil") for word in self.words)
        return is_none and not self.findings and any(word.text in ("left", "right") for word in self.words)

    @property
    def continues_list(self) -> bool:
        return bool(self.links) and self.links <= LIST_LINKS

    @property
    def is_bare(self) -> bool:
        """Whether it names no finding and makes no statement, as an item in a list of anatomy."""
        return not self.findings and self.cues <= _NOUN_PHRASE_CUES

    def has(self, *cues: Cue) -> bool:
        return not self.cues.isdisjoint(cues)

    def follows(self, *links: Cue) -> bool:
        return not self.links.isdisjoint(links)


def split_segments(terms: Sequence[Term], opening: Sequence[Word] = ()) -> list[Segment]:
    """`opening` has the words before the first term."""
    segments = [last := Segment(frozenset(), words=list(opening))]
    for term in terms:
        if term.cues and (links := term.cues & _LINKS):
            if last.terms or not term.touches:
                segments.append(last := Segment(links))
            else:
                last.links |= links
            if not term.descriptors:
                last.link_words += term.words
                last.words += term.trail
                continue
        last.terms.append(term)
        last.words += term.words
        last.words += term.trail
        if term.cues:
            last.cues |= term.cues
        if term.findings:
            last.findings.append(term)
    return segments


def coordinated(segments: Sequence[Segment], index: int, terms: list[Term]) -> list[Term]:
    """Extend a segment's terms back over the list that they end: "heart, hila and mediastinum are normal"."""
    while index and segments[index].continues_list and segments[index - 1].is_bare:
        index -= 1
        # "Opacity in the lower lobe and lingula, heart normal" has closed one list before the comma.
        closed = (
            segments[index].follows(Cue.AND) and segments[index + 1].follows(Cue.COMMA) and segments[index - 1].findings
        )
        if closed or any(term.descriptors for term in segments[index].terms):
            break
        terms = segments[index].terms + terms
    return terms
