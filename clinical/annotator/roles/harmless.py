"""Clauses that name no finding: those that call something normal, unchanged or incidental, or describe the study."""

from collections.abc import Iterator, Sequence

from cxr_report.clinical.annotator.findings.reading import ParsedSentence
from cxr_report.clinical.annotator.roles.unknown import asides, circumstances, unknown_subject
from cxr_report.clinical.annotator.roles.verdicts import (
    ATTRIBUTES,
    ATTRIBUTIVE,
    CONTEXT,
    DESCRIBING,
    EMPTY_KINDS,
    OF_FINDING,
    OF_TECHNIQUE,
    PLAIN,
    Clause,
    ClauseSense,
    is_heading,
    is_located,
    lies_inside,
)
from cxr_report.clinical.annotator.text.words import Word
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind, vocabulary
from cxr_report.clinical.schema import Status

_THE_STUDY = frozenset({"chest", "thorax", "thoracic", "exam", "examination", "lateral"})
_SHOWING = ("show", "demon", "reveal", "confirm")


def read_harmless(clause: Clause, reading: ParsedSentence, denies: bool) -> None:
    segment, words = clause.segment, clause.stated
    kinds = {word.kind for word in words}
    allowed = PLAIN
    if Kind.INCIDENTAL in kinds and not lies_inside(words):
        clause.verdict, allowed = ClauseSense.INCIDENTAL, PLAIN | DESCRIBING - {Kind.NEW, Kind.LARGER}
    elif segment.has(Cue.DISCLAIMER) and Kind.MODAL in kinds:  # "Fractures may not be visible"
        clause.verdict = ClauseSense.TECHNIQUE
        words = [word for word in words if not word.names_finding]
        allowed = OF_FINDING
    elif Kind.NORMAL in kinds or segment.has(Cue.NORMAL):
        clause.verdict = ClauseSense.NORMAL
        words = [word for word in words if not (word.term and reading.asserted.get(word.term) == Status.ABSENT)]
        clause.unread += _misplaces(words)
        if any(word.kind == Kind.NORMAL and word.text not in vocabulary().sets.weak for word in words):
            vouched = [*unknown_subject(words), *asides(words)]
            words = [word for word in words if word not in vouched]
            allowed = PLAIN if is_located(words, Kind.DEVICE) else PLAIN | {Kind.DEVICE}
        else:
            clause.unread += (word for word in words if word.text == "a" and kinds.isdisjoint(ATTRIBUTES))
    elif kinds & CONTEXT and not _observes_a_part(words):
        clause.verdict, allowed = ClauseSense.TECHNIQUE, OF_TECHNIQUE | {Kind.MODAL} if denies else OF_TECHNIQUE
        words = [word for word in words if word not in circumstances(words)]
    elif (Kind.STABLE in kinds or Cue.NO_CHANGE in segment.links) and not is_located(
        words, Kind.STRUCTURE, Kind.DEVICE
    ):
        clause.verdict, allowed = ClauseSense.UNCHANGED, PLAIN | {Kind.DEVICE}
    elif kinds <= EMPTY_KINDS and Kind.CARRIER not in kinds:
        clause.verdict = ClauseSense.EMPTY
    elif denies and is_located(words):  # "The stomach in the chest is not distended"
        allowed = EMPTY_KINDS
    for word in words:
        if (word.names_finding and not is_heading(word, reading)) or (
            not word.names_finding and word.kind not in allowed
        ):
            clause.unread.append(word)


def _observes_a_part(words: Sequence[Word]) -> bool:
    """Whether a clause about the study also says something of anatomy: "the lateral view shows bowel"."""
    parts = [at for at, word in enumerate(words) if word.kind == Kind.STRUCTURE and word.text not in _THE_STUDY]
    shows = next(
        (at for at, word in enumerate(words) if word.text.startswith(_SHOWING) or word.text == ":"), len(words)
    )
    shown = [word for word in words[shows + 1 :] if word.kind != Kind.GLUE or word.text in ("it", "this", "them")]
    if not parts:  # "The decubitus view shows layering"
        return bool(shown) and not any(word.kind in CONTEXT | ATTRIBUTES | {Kind.STABLE} for word in shown)
    if shows < parts[-1] or any(word.text == "contrast" for word in words[: parts[0]]):
        return True
    if any(word.kind == Kind.LIMITATION for word in words):
        return False
    is_subject = not any(word.kind in CONTEXT for word in words[: parts[0] + 3]) or words[-1].text == "rotated"
    return is_subject or any(word.has(Cue.PREPOSITION) and word.text not in ATTRIBUTIVE for word in words)


def _misplaces(words: Sequence[Word]) -> Iterator[Word]:
    """A normal thing in a stated place may be in the wrong one: "normal-sized heart in the right chest"."""
    placed = named = False
    for word in words:
        if placed and word.kind == Kind.SIDE and word.text not in ("both", "bilaterally", "either", "side"):
            yield word
        placed = placed or (named and word.has(Cue.PREPOSITION) and word.text not in ATTRIBUTIVE)
        named = named or word.kind == Kind.STRUCTURE
