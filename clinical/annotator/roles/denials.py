"""A denial is harmless only if what it denies is abnormal. "No lung markings" and "no heart motion" are findings."""

from collections.abc import Sequence
from itertools import takewhile

from cxr_report.clinical.annotator.findings.assertion import closed_by_or
from cxr_report.clinical.annotator.findings.reading import ParsedSentence
from cxr_report.clinical.annotator.roles.unknown import asides
from cxr_report.clinical.annotator.roles.verdicts import (
    ALARMING,
    ATTRIBUTES,
    ATTRIBUTIVE,
    CONTEXT,
    EMPTY_KINDS,
    OF_FINDING,
    Clause,
    ClauseSense,
    is_pathology,
)
from cxr_report.clinical.annotator.text.segments import INFERENCES, Segment
from cxr_report.clinical.annotator.text.words import PLACEHOLDER, Word
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind, vocabulary
from cxr_report.clinical.schema import POSITIVE, Status

_OF_THE_PATIENT = frozenset(
    {Kind.STRUCTURE, Kind.SIDE, Kind.NORMAL, Kind.ATTRIBUTE, Kind.DEVICE, Kind.SMALLER, Kind.RESOLVED}
)
_NOT_DENIALS = frozenset({Kind.LIMITATION, Kind.STABLE, Kind.MISPLACED, Kind.DISMISSAL})


def _is_denial(word: Word) -> bool:
    return word.has(Cue.NEGATION) or (word.has(Cue.ABSENCE) and not word.names_finding and not word.has(Cue.NORMAL))


def split_denial(reading: ParsedSentence, index: int, in_denial: bool) -> tuple[Sequence[Word], Sequence[Word] | None]:
    """A segment's words outside a denial, and those inside one. None where nothing is denied."""
    segment = reading.segments[index]
    words = segment.words
    for position, word in enumerate(words):
        if word.term and _is_denial(word) and word.kind not in _NOT_DENIALS:
            before, after = words[:position], words[position + len(word.term.words) :]
            if word.has(Cue.NEGATION):
                points_back = word.text == "no" and all(later.kind in EMPTY_KINDS for later in after)
                points_back = points_back and any(earlier.names_finding for earlier in before)
            else:
                after_heading = takewhile(lambda earlier: not earlier.has(Cue.COLON), reversed(before))
                points_back = not any(map(is_pathology, after)) or any(map(is_pathology, after_heading))
            return (after, before) if points_back else (before, after)
    if segment.findings:
        denied = all(reading.asserted[term] == Status.ABSENT for term in segment.findings)
    else:  # A comma does not carry a denial to what the lexicon lacks: "no effusion, dislocated shoulder".
        listed = closed_by_or(reading.segments, index) or any(word.text == "/" for word in segment.link_words)
        inferred = segment.follows(*INFERENCES) and Cue.COMMA not in segment.links
        denied = in_denial and (listed or inferred or Cue.OR in segment.links) and not segment.has(Cue.NORMAL)
    return ((), words) if denied else (words, None)


def read_denial(clause: Clause, words: Sequence[Word], reading: ParsedSentence, index: int, lexicon: Lexicon) -> None:
    """What is denied must be abnormal, and must come first: "no markings beyond the mass" denies the markings."""
    segment = clause.segment
    head = _head_of(words)
    if head is None:
        clause.unread += _headless(clause, words, reading.segments, index)
    else:
        taken_for_granted = False
        aside = asides(words[head:])
        for word in words[head + 1 :]:
            taken_for_granted = (
                word.has(Cue.DEFINITE) or word.text == "a" or (taken_for_granted and not word.has(Cue.PREPOSITION))
            )
            is_extra = word.kind in ALARMING and not word.names_finding
            is_known = word.kind in OF_FINDING or word.names_finding or word in aside
            if (is_extra and taken_for_granted) or word.text in vocabulary().sets.exclusion or not is_known:
                clause.unread.append(word)
        resolved = any(word.kind == Kind.RESOLVED for word in segment.words)
        is_there = (term := words[head].term) is not None and reading.asserted.get(term) in POSITIVE
        # "The tube is not seen" and "its tip is not seen" deny nothing abnormal.
        is_device = term is not None and any(lexicon.findings[name].device for name in term.findings)
        is_there = is_there or (is_device and segment.words[0].has(Cue.DEFINITE) and not resolved)
        # "Not a granuloma" is said of something that is there.
        is_there = is_there or ([word.text for word in segment.words[:2]] in (["not", "a"], ["not", "an"]))
        if (resolved and not segment.findings) or is_there:
            clause.unread.append(words[head])
    if clause.verdict in (
        ClauseSense.BARE,
        ClauseSense.EMPTY,
        ClauseSense.UNCHANGED,
        ClauseSense.NORMAL,
        ClauseSense.TECHNIQUE,
    ):
        about_the_study = head is None and any(word.kind in CONTEXT for word in words)
        clause.verdict = ClauseSense.TECHNIQUE if about_the_study else ClauseSense.DENIAL


def _head_of(words: Sequence[Word]) -> int | None:
    """Where the abnormal thing that a denial is about stands."""
    carrier = last = None
    for position, word in enumerate(words):
        if word.kind == Kind.SYMPTOM and carrier is not None:  # "No cause for the chest pain"
            return carrier
        if word.names_finding or (word.kind in ALARMING and word.text not in vocabulary().sets.expected):
            return position
        if word.has(Cue.PREPOSITION) and last is not None:
            if last != carrier:
                return None
            if word.text not in ATTRIBUTIVE:
                break
            carrier = last = None
        elif word.kind not in (Kind.GLUE, Kind.OBSERVED) or word.text == PLACEHOLDER:
            last = position
            carrier = position if word.kind == Kind.CARRIER or word.text == PLACEHOLDER else carrier
    return carrier if carrier == last else None


def _headless(clause: Clause, words: Sequence[Word], segments: Sequence[Segment], index: int) -> list[Word]:
    """The words left over in a denial that names nothing abnormal."""
    content = [word for word in words if word.kind not in (Kind.GLUE, Kind.OBSERVED)]
    cues = [word for word in clause.segment.words if _is_denial(word)]
    following = segments[index + 1 : index + 2]
    if not all(word.kind in OF_FINDING for word in content):
        # Among known pathologies, a short unknown item is one too: "no effusion, bleb or pneumothorax".
        listed = bool(following) and closed_by_or(segments, index + 1) and any(s.findings for s in segments[index:][:4])
        short = len(content) <= 2 and not any(word.kind in ATTRIBUTES for word in content)
        return [] if listed and short and all(cue.has(Cue.NEGATION) for cue in cues) else [*cues, *content]
    if not cues:  # The next place in a list: "no opacity in the right or left lung".
        return []
    if not content:
        # "Are not seen" and "not suggestive of" take their subject from a neighbour.
        neighbours = [*segments[max(index - 1, 0) : index], *following]
        alone = all(word.kind in EMPTY_KINDS for word in clause.stated) and Cue.ASIDE not in clause.segment.links
        is_asked = any(word.text == ":" for word in (*clause.segment.link_words, *clause.segment.words))
        is_answer = is_asked and any(word.text in ("none", "nil") for word in cues)
        return [] if is_answer or (alone and any(other.findings for other in neighbours)) else cues
    if any(word.kind in CONTEXT for word in content) and not any(
        word.kind in _OF_THE_PATIENT for word in (*cues, *content)
    ):
        return []  # "No prior study"
    is_adjective = not content[-1].text.endswith("s") or content[-1].text.endswith("ous")
    listed_later = takewhile(lambda later: later.continues_list, segments[index + 1 :])
    has_head = any(_head_of(later.words) is not None for later in listed_later)
    waits = has_head and is_adjective and cues[0].has(Cue.NEGATION)
    waits = waits and not any(word.has(Cue.PREPOSITION) and word.text not in ATTRIBUTIVE for word in words)
    heading_of_devices = clause.segment.has(Cue.COLON) and all(word.kind == Kind.DEVICE for word in content)
    return [] if waits or heading_of_devices else [*cues, *content]


def may_be_stated(segments: Sequence[Segment], index: int, lexicon: Lexicon) -> bool:
    """Whether only a comma puts a finding under a denial, as in "no effusion, cardiomegaly"."""
    segment = segments[index]
    if segment.has(Cue.NEGATION, Cue.ABSENCE) or closed_by_or(segments, index):
        return False
    is_last = not any(later.continues_list for later in segments[index + 1 : index + 2])
    is_pair = is_last and segments[index - 1].has(Cue.NEGATION) and bool(segments[index - 1].findings)
    usually_denied = all(lexicon.is_acute(name) for term in segment.findings for name in term.findings)
    return (is_pair and not usually_denied) or segment.has(Cue.PREPOSITION)
