"""Which anatomy a sentence calls normal."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from cxr_report.clinical.annotator.text.segments import Segment, coordinated
from cxr_report.clinical.annotator.text.words import Term
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind


def _has_anatomy(terms: Sequence[Term]) -> bool:
    return any(term.anatomy for term in terms)


def _subject(segments: Sequence[Segment], index: int, before: list[Term]) -> list[Term]:
    """What stands before "normal": "heart and lungs are normal", "the lungs are hyperinflated but clear"."""
    while index and not any(term.anatomy or term.findings or term.is_any(Cue.ARTICLE) for term in before):
        index -= 1
        before = list(takewhile(lambda term: not term.is_any(Cue.VERB, Cue.PREPOSITION), segments[index].terms))
    # Anatomy ahead of a finding, or just after its preposition, is that finding's place: "rib fixation is intact".
    subject = list(takewhile(lambda term: not term.findings, reversed(before)))[::-1]
    if len(subject) < len(before):
        subject = [] if subject and subject[0].is_any(Cue.PREPOSITION) else subject
    return coordinated(segments, index, subject)


def _object(segments: Sequence[Segment], index: int, after: list[Term]) -> list[Term]:
    """What stands after "normal": "normal heart size and mediastinal contours"."""
    for following in takewhile(lambda segment: segment.continues_list, segments[index + 1 :]):
        # "Normal and stable heart size" goes on past a cue only while it has found no anatomy.
        if not following.is_bare and (_has_anatomy(after) or following.findings or following.has(Cue.VERB)):
            break
        after = after + following.terms
    return after


def normal_anatomy(segments: Sequence[Segment]) -> Iterator[list[Term]]:
    """For each word such as "normal" or "clear", the terms that it speaks of."""
    for index, segment in enumerate(segments):
        if not segment.has(Cue.NORMAL) or segment.has(Cue.HYPOTHETICAL):
            continue
        start = 0
        for position, term in enumerate(segment.terms):
            if not term.is_any(Cue.NORMAL):
                continue
            before, start = segment.terms[start:position], position + 1
            if before and before[-1].is_any(Cue.NEGATION):
                continue
            after = list(
                takewhile(lambda t: not (t.findings or t.is_any(Cue.VERB, Cue.NEGATION)), segment.terms[start:])
            )
            subject = _subject(segments, index, before) if _has_anatomy(before) or not _has_anatomy(after) else []
            if not (_has_anatomy(subject) or (segment.has(Cue.VERB) and not after)):
                subject = _object(segments, index, after)
            yield (
                [term for term in subject if "trachea" in term.anatomy]
                if _is_about_position(segments, index)
                else subject
            )


def _is_about_position(segments: Sequence[Segment], index: int) -> bool:
    """Whether only the position is normal, which says nothing of a heart's size."""
    words = segments[index].words
    if not any(word.kind == Kind.POSITION or word.text == "midline" for word in words):
        return False
    bare = takewhile(lambda segment: segment.continues_list and segment.is_bare, segments[index + 1 :])
    words = [*words, *(word for segment in bare for word in segment.words)]
    return not any(word.kind == Kind.SIZE for word in words)
