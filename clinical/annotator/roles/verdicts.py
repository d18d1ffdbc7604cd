"""What a clause can be found to say, and the kinds of word that each verdict allows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import dropwhile

from cxr_report.clinical.annotator.findings.details import CHANGES
from cxr_report.clinical.annotator.findings.reading import ParsedSentence
from cxr_report.clinical.annotator.text.segments import Segment
from cxr_report.clinical.annotator.text.words import Word
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind, vocabulary

EMPTY_KINDS = frozenset({Kind.GLUE, Kind.DISMISSAL, Kind.OBSERVED, Kind.CARRIER})
CONTEXT = frozenset({Kind.TECHNIQUE, Kind.LIMITATION, Kind.COMPARISON, Kind.SYMPTOM, Kind.REFERRAL})
ATTRIBUTES = frozenset({Kind.ATTRIBUTE, Kind.SIZE, Kind.RATIO, Kind.POSITION, Kind.NUMBER})
_NAMING = EMPTY_KINDS | ATTRIBUTES | {Kind.STRUCTURE, Kind.SIDE}
PLAIN = _NAMING | CONTEXT | {Kind.STABLE, Kind.NORMAL, Kind.MODAL}
DESCRIBING = frozenset({Kind.GRADE, Kind.QUALIFIER, Kind.DEVICE, Kind.INCIDENTAL, Kind.REFERENCE, *CHANGES})
OF_FINDING = PLAIN | DESCRIBING | {Kind.ABNORMAL, Kind.MISPLACED, Kind.CONDITION}
OF_TECHNIQUE = PLAIN - {Kind.MODAL} | {Kind.GRADE, Kind.QUALIFIER}
ALARMING = frozenset({Kind.ABNORMAL, Kind.MISPLACED})
ATTRIBUTIVE = frozenset({"of", "for"})


class ClauseSense(Enum):
    EMPTY = auto()
    BARE = auto()
    """It only names things, and needs a neighbour to say something of them."""
    NORMAL = auto()
    DENIAL = auto()
    UNCHANGED = auto()
    TECHNIQUE = auto()
    INCIDENTAL = auto()
    FINDING = auto()


@dataclass(slots=True)
class Clause:
    """`stated` has the words outside any denial. `alarming` ones describe a finding as more than its name says."""

    segment: Segment
    verdict: ClauseSense
    stated: Sequence[Word]
    unread: list[Word] = field(default_factory=list)
    alarming: bool = False


def is_pathology(word: Word) -> bool:
    return word.kind in ALARMING or word.names_finding


def is_heading(word: Word, reading: ParsedSentence) -> bool:
    """Whether it stands before a colon, and what follows says it again."""
    unobserved = word.term is not None and reading.asserted[word.term] is None
    return unobserved and any(term.is_any(Cue.COLON) and term.start > word.start for term in reading.terms)


def is_located(words: Sequence[Word], *kinds: Kind) -> bool:
    """Whether some anatomy, or a thing of these kinds, is said to lie somewhere: "bowel in the left chest"."""
    named = False
    for at, word in enumerate(words):
        if named and word.has(Cue.PREPOSITION) and word.text not in ATTRIBUTIVE and leads_to_a_place(words[at:]):
            return True
        named = named or word.kind in (kinds or (Kind.STRUCTURE,))
    return False


def lies_inside(words: Sequence[Word]) -> bool:
    after = dropwhile(lambda word: not word.has(Cue.PREPOSITION) or word.text in ATTRIBUTIVE, words)
    return any(word.text in vocabulary().sets.inner for word in after)


def leads_to_a_place(words: Sequence[Word]) -> bool:
    return any(word.kind in (Kind.STRUCTURE, Kind.SIDE) for word in words)
