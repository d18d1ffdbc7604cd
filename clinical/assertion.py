"""Negation, uncertainty and normality: how far each cue reaches, and so what a sentence asserts."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from cxr_report.clinical.lexicon_file import Cue
from cxr_report.clinical.schema import Status
from cxr_report.clinical.segments import INFERENCES, Segment
from cxr_report.clinical.terms import Term

# The status of each finding, by where its term starts. None: it is mentioned but not observed.
Asserted = dict[int, Status | None]

_ASSERTING = (Cue.NEGATION, Cue.ABSENCE, Cue.DOUBT, Cue.HEDGE)


def _closed_by_or(segments: Sequence[Segment], index: int) -> bool:
    """Whether a segment is an item of a list that goes on to an "or" and makes no statement of its own."""
    for position in range(index, len(segments)):
        segment = segments[position]
        if not segment.continues_list or segment.has(*_ASSERTING):
            return False
        if Cue.OR in segment.links:
            return True
        if segment.has(Cue.VERB, Cue.PERSISTENCE):
            return False
    return False


def _stands_alone(segment: Segment, specific: frozenset[str]) -> bool:
    """Whether an item after a comma or "and" is a new statement, as in "no pneumothorax, small left effusion"."""
    if segment.has(Cue.PERSISTENCE, Cue.NORMAL, *_ASSERTING):
        return True
    lead = list(takewhile(lambda term: not term.findings, segment.terms))
    if any(term.is_any(Cue.VERB) for term in lead) or (lead and lead[0].is_any(Cue.ARTICLE)):
        return True
    return bool(segment.findings) and any(
        term.locations or not specific.isdisjoint(term.modifiers) for term in segment.terms
    )


def _opening_status(
    segments: Sequence[Segment], index: int, status: Status | None, specific: frozenset[str]
) -> Status | None:
    """What is left of the previous segment's status after the link between them."""
    segment = segments[index]
    links = segment.links
    if Cue.STOP in links:
        status = Status.PRESENT
    elif Cue.WITH in links:
        status = status and Status.PRESENT
    elif links and links <= {Cue.COMMA, Cue.AND} and _stands_alone(segment, specific):
        # Doubt runs on through "may be atelectasis and a small effusion", and a request to the end of its clause.
        runs_on = status is None and not segment.has(Cue.VERB, Cue.NEGATION, Cue.PERSISTENCE)
        inferred = status == Status.UNCERTAIN and Cue.COMMA not in links and _is_inference(segments, index)
        if not (runs_on or inferred or _closed_by_or(segments, index)):
            status = Status.PRESENT
    if status == Status.PRESENT and not links.isdisjoint((Cue.SUGGESTION, Cue.VERSUS)):
        return Status.UNCERTAIN
    return status


def _is_inference(segments: Sequence[Segment], index: int) -> bool:
    while segments[index].continues_list and not segments[index].has(Cue.VERB, Cue.PERSISTENCE) and index:
        index -= 1
    return not segments[index].links.isdisjoint(INFERENCES)


def _subject(segments: Sequence[Segment], index: int, position: int) -> Iterator[Term]:
    """The findings that a trailing cue speaks of: "effusion and pneumothorax are not seen"."""
    own = [term for term in segments[index].terms[:position] if term.findings]
    yield from own
    if not own and any(term.anatomy for term in segments[index].terms[:position]) and not _trails(segments, index):
        return
    conjoined = False
    while index:
        segment, previous = segments[index], segments[index - 1]
        if own:
            conjoined = conjoined or not segment.links.isdisjoint((Cue.AND, Cue.OR, Cue.VERSUS))
            if not (segment.continues_list and conjoined) or (segment.links >= {Cue.COMMA, Cue.AND} and index == 1):
                return
            if previous.has(Cue.VERB, Cue.PERSISTENCE, Cue.NORMAL, *_ASSERTING):
                return
        elif not segment.has(Cue.VERB) and not segment.terms[position].is_any(Cue.ABSENCE):
            return
        yield from previous.findings
        own = own or previous.findings
        index -= 1


def _trails(segments: Sequence[Segment], index: int) -> bool:
    """Whether a segment goes on listing the places of the finding before it: "opacity at the base and the apex"."""
    return index > 0 and segments[index - 1].has(Cue.PREPOSITION) and not segments[index - 1].has(Cue.VERB)


def _points_ahead(segments: Sequence[Segment], index: int, position: int) -> bool:
    """Whether a two-way cue stands before its finding ("resolved effusion") and not after ("effusion resolved")."""
    segment = segments[index]
    before, after = segment.terms[:position], segment.terms[position + 1 :]
    if any(term.findings for term in after):
        return not (any(term.findings for term in before) and any(term.is_any(Cue.NEGATION) for term in after))
    following = segments[index + 1] if index + 1 < len(segments) else None
    if following is None:
        return False
    leads_list = not segment.findings and not segment.has(Cue.VERB) and bool(after) and following.continues_list
    return leads_list or (segment.terms[position].is_any(Cue.HEDGE) and not following.links.isdisjoint(INFERENCES))


def assert_findings(segments: Sequence[Segment], specific: frozenset[str]) -> Asserted:
    """Decide the status of every finding. `specific` holds the modifiers that a denial would not use."""
    asserted: Asserted = {}
    status: Status | None = Status.PRESENT

    def weaken(terms: Sequence[Term] | Iterator[Term], to: Status) -> None:
        for term in terms:
            if asserted[term.start] not in (None, Status.ABSENT):
                asserted[term.start] = to

    for index, segment in enumerate(segments):
        status = _opening_status(segments, index, status, specific)
        previous = segments[index - 1].findings[-1:] if index else []
        if Cue.VERSUS in segment.links or (Cue.OR in segment.links and previous and segment.findings):
            weaken(previous, Status.UNCERTAIN)
            status = Status.UNCERTAIN if status == Status.PRESENT else status
        for position, term in enumerate(segment.terms):
            if term.findings:
                asserted[term.start] = status
            elif term.is_any(Cue.HYPOTHETICAL):
                status = None
            elif term.is_any(*_ASSERTING):
                denies = term.is_any(Cue.NEGATION, Cue.ABSENCE)
                cued = Status.ABSENT if denies else Status.UNCERTAIN
                heading = any(earlier.is_any(Cue.COLON) for earlier in segment.terms[:position])
                two_way = term.is_any(Cue.ABSENCE, Cue.HEDGE)
                ahead = not two_way or _points_ahead(segments, index, position)
                if not ahead or (heading and _answers_heading(segment, position)):
                    weaken(_subject(segments, index, position), cued)
                if ahead and status is not None and (denies or status == Status.PRESENT):
                    status = cued
    return asserted


def _answers_heading(segment: Segment, position: int) -> bool:
    """Whether a cue answers a heading ("Pneumothorax: no") and does not go on to some other finding."""
    heading = {name for term in segment.terms[:position] for name in term.findings}
    return all(not heading.isdisjoint(term.findings) for term in segment.terms[position:] if term.findings)


def _is_anatomy_list(segment: Segment) -> bool:
    return not segment.findings and segment.cues <= {Cue.ARTICLE, Cue.PREPOSITION, Cue.PERSISTENCE, Cue.COLON}


def _subject_anatomy(segments: Sequence[Segment], index: int, position: int) -> list[Term]:
    """The anatomy, with its sides, that the words at a position speak of, looking back."""
    terms = segments[index].terms[:position]
    used = [at for at, term in enumerate(terms) if term.is_any(Cue.NORMAL)]
    terms = terms[used[-1] + 1 :] if used else terms
    # "The lungs are hyperinflated but clear" leaves its subject in an earlier segment.
    while index and not any(term.anatomy for term in terms) and not any(term.findings for term in terms):
        if terms and terms[0].is_any(Cue.ARTICLE) and not segments[index].continues_list:
            return []
        index -= 1
        terms = list(takewhile(lambda term: not term.is_any(Cue.VERB, Cue.PREPOSITION), segments[index].terms))
    if any(term.findings for term in terms) and not any(term.is_any(Cue.VERB) for term in terms):
        terms = list(takewhile(lambda term: not term.findings, reversed(terms)))[::-1] or terms
    while index and segments[index].continues_list and _is_anatomy_list(segments[index - 1]):
        index -= 1
        terms = segments[index].terms + terms
    return terms


def normal_anatomy(segments: Sequence[Segment]) -> Iterator[list[Term]]:
    """For each word such as "normal" or "clear", the terms that it speaks of."""
    for index, segment in enumerate(segments):
        for position, term in enumerate(segment.terms):
            if not term.is_any(Cue.NORMAL):
                continue
            before = segment.terms[:position]
            if any(earlier.is_any(Cue.HYPOTHETICAL) for earlier in before) or (
                before and term.touches and before[-1].is_any(Cue.NEGATION, Cue.ASIDE)
            ):
                continue
            after = list(
                takewhile(lambda later: not (later.findings or later.is_any(Cue.VERB)), segment.terms[position + 1 :])
            )
            if any(earlier.anatomy for earlier in before) or not any(later.anatomy for later in after):
                yield _subject_anatomy(segments, index, position)
                continue
            for following in takewhile(lambda s: s.continues_list and _is_anatomy_list(s), segments[index + 1 :]):
                if following.has(Cue.PERSISTENCE):
                    break
                after += following.terms
            yield after
