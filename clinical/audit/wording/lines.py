"""A section's sentences as sets of words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile, takewhile
from typing import NamedTuple

from cxr_report.clinical.annotator import Role, Sentence
from cxr_report.clinical.annotator.text.words import Word
from cxr_report.clinical.audit.claims import SectionClaims
from cxr_report.clinical.audit.rules import BYSTANDERS, PLACES, STEPS
from cxr_report.clinical.audit.wording.phrases import NONE_ON_ONE_SIDE
from cxr_report.clinical.facts import sides_of
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind
from cxr_report.clinical.schema import Importance

_NAMING = {Kind.UNKNOWN, Kind.ABNORMAL, Kind.STRUCTURE, Kind.DEVICE, Kind.MISPLACED, Kind.INCIDENTAL}
_HEADING = {Kind.STRUCTURE, Kind.TECHNIQUE, Kind.GLUE}
_CALM = {Kind.NORMAL, Kind.STABLE, Kind.LIMITATION, Kind.COMMUNICATION}
_STATING = (Role.FINDING, Role.NOT_UNDERSTOOD, Role.INCIDENTAL, Role.RECOMMENDATION)
_TOO_COMMON = frozenset({"lung", "chest", "pulmo", "thora", "acute", "lobe", "abnor", "disea", "upper", "lower"})
_PLACED = ("position", "place", "site")
_STEM_LETTERS = 5
_LABEL_LETTERS = 24


class Line(NamedTuple):
    """A sentence that states something, with the stems of the words that name things.

    Attributes:
        unread: The stems that were not understood.
        unnamed: The stems that are no part of a finding's name.
        trends: Which of "larger" and "smaller" it says of anything.
        placements: Whether it calls anything misplaced, or else well placed.
        lost: It may state something that matters, and that no mention holds.
        alarming: Its subject is unknown or injured, and no word calls that normal or unchanged.
    """

    sentence: Sentence
    stems: frozenset[str]
    unread: frozenset[str]
    unnamed: frozenset[str]
    sides: frozenset[str]
    places: frozenset[str]
    degrees: frozenset[str]
    trends: frozenset[str]
    placements: frozenset[str]
    lost: bool
    alarming: bool


def read_lines(part: SectionClaims) -> Iterator[Line]:
    for sentence in part.sentences:
        if sentence.role not in _STATING or NONE_ON_ONE_SIDE.fullmatch(sentence.text):
            continue
        words, terms = part.annotator.find_terms.read(part.plain, (sentence.start, sentence.end))
        naming = [word for word in words if word.kind in _NAMING and len(word.text) > 2]
        places = {place for term in terms for place in term.locations + term.anatomy}
        sides = sides_of(places)
        # "Thoracic spine." only heads what follows.
        if sides or any(word.kind not in _HEADING or word.has(Cue.VERB, Cue.PREPOSITION) for word in words):
            yield Line(
                sentence,
                stems_in(word.text for word in naming),
                stems_in(word.text for word in naming if word.text in sentence.unread),
                stems_in(word.text for word in naming if not word.names_finding),
                sides,
                PLACES.intersection(places),
                frozenset(name for term in terms for name in term.modifiers if name in STEPS),
                frozenset(word.kind.value for word in words if word.kind in (Kind.LARGER, Kind.SMALLER)),
                _placements(words),
                _is_lost(sentence, naming),
                _is_alarming(sentence, words),
            )


def stems_in(words: Iterable[str]) -> frozenset[str]:
    """Enough of each word to match its other forms: "oesophagus" and "esophageal"."""
    spelt = (re.sub("[ao]e", "e", word).removesuffix("s") for word in words)
    return frozenset(text if text.startswith("pneumo") else text[:_STEM_LETTERS] for text in spelt) - _TOO_COMMON


def _placements(words: Sequence[Word]) -> frozenset[str]:
    stated = list(takewhile(lambda word: not word.has(Cue.NEGATION), words))
    if any(word.kind == Kind.MISPLACED for word in stated):
        return frozenset({"misplaced"})
    approved = any(word.kind == Kind.NORMAL for word in stated) and any(
        word.text.startswith(_PLACED) for word in stated
    )
    return frozenset({"well placed"} if approved else ())


def _is_lost(sentence: Sentence, naming: Sequence[Word]) -> bool:
    """Advice may name its own reason, as in "endoscopy is advised for the battery"."""
    if sentence.role == Role.NOT_UNDERSTOOD:
        return True
    held = sentence.continues or any(mention.importance >= Importance.SIGNIFICANT for mention in sentence.mentions)
    return sentence.importance >= Importance.SIGNIFICANT and not held and bool(naming)


def _is_alarming(sentence: Sentence, words: Sequence[Word]) -> bool:
    stated = list(takewhile(lambda word: not word.has(Cue.NEGATION), words))
    unread = {word.kind for word in stated if word.text in sentence.unread}
    if Kind.MISPLACED in unread:
        return True
    named = dropwhile(lambda word: word.kind in (Kind.GLUE, Kind.OBSERVED, Kind.SIDE), stated)
    subject = list(takewhile(lambda word: not word.has(Cue.VERB, Cue.PREPOSITION, Cue.COLON), named))
    if not (subject and unread) or any(word.has(Cue.NORMAL, Cue.ABSENCE) or word.kind in _CALM for word in words):
        return False
    # The annotator has weighed the subjects that it knows.
    if any(word.names_finding for word in subject) or ":" in sentence.text[:_LABEL_LETTERS]:
        return False
    places = {name for word in subject if word.term for name in word.term.anatomy + word.term.locations}
    return (Kind.ABNORMAL in unread or subject[-1].kind == Kind.UNKNOWN) and BYSTANDERS.isdisjoint(places)
