"""Negation and uncertainty: how far each cue reaches, and so the status of each finding in a sentence."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from cxr_report.clinical.annotator.text.segments import INFERENCES, Segment
from cxr_report.clinical.annotator.text.words import Term, Word
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind, vocabulary
from cxr_report.clinical.schema import POSITIVE, Status

# None: the finding is mentioned but not observed, as in a history or a recommendation.
Asserted = dict[Term, Status | None]

_ASSERTING = (Cue.NEGATION, Cue.ABSENCE, Cue.DOUBT, Cue.HEDGE)
_STATING = (Cue.VERB, Cue.PERSISTENCE, Cue.NORMAL, *_ASSERTING)
_SHOWS = ("show", "demonstrate", "reveal")
_FUNCTION_WORDS = frozenset({Kind.GLUE, Kind.OBSERVED, Kind.QUALIFIER, Kind.MODAL, Kind.GRADE})


def _list_opener(segments: Sequence[Segment], index: int) -> Segment:
    """The segment that begins the list that this one is in."""
    while index and segments[index].continues_list and not segments[index].has(Cue.VERB, *_ASSERTING):
        index -= 1
    return segments[index]


def closed_by_or(segments: Sequence[Segment], index: int) -> bool:
    """Whether a segment is an item of a list that goes on to an "or", as denials do."""
    for segment in segments[index:]:
        if not segment.continues_list or segment.has(*_ASSERTING):
            break
        if Cue.OR in segment.links:
            return True
        if segment.has(Cue.VERB, Cue.PERSISTENCE):
            break
    return False


def _is_complete(segment: Segment) -> bool:
    """Whether a segment is a whole clause, which no list continues: "no effusion is seen", "heart not enlarged"."""
    if not segment.findings:
        return False
    position = segment.terms.index(finding := segment.findings[-1])
    is_predicate = position > 1 and bool(finding.descriptors) and segment.terms[position - 1].is_any(Cue.NEGATION)
    return is_predicate or any(term.is_any(Cue.VERB) for term in segment.terms[position:])


def _is_specific(segment: Segment, lexicon: Lexicon) -> bool:
    """Whether an item is worded as a denial would not be, as in "no pneumothorax, small left effusion"."""
    lead = list(takewhile(lambda term: not term.findings, segment.terms))
    if any(term.is_any(Cue.VERB) for term in lead) or (lead and lead[0].is_any(Cue.ARTICLE)):
        return True
    affirming = lexicon.file.affirming_modifiers
    return bool(segment.findings) and (
        any(term.locations or any(name in affirming for name in term.modifiers) for term in segment.terms)
        or any(word.kind == Kind.NUMBER or word.text == "yes" for word in segment.words)
    )


def _is_second_clause(segments: Sequence[Segment], index: int) -> bool:
    """Whether an item after a comma has a verb that the list does not share: "no pneumothorax, effusion is present"."""
    segment, opener = segments[index], _list_opener(segments, index - 1)
    has_verb = segment.has(Cue.VERB) or any(word.text in ("present", "noted") for word in segment.words)
    is_whole = opener is segments[index - 1] or opener.has(Cue.VERB)
    return Cue.COMMA in segment.links and has_verb and is_whole and bool(opener.findings)


def _follows_a_sign(segments: Sequence[Segment], index: int) -> bool:
    """ "No vessels at the apex, pneumothorax" is no list of denials."""
    is_whole = segments[index - 1].has(Cue.PREPOSITION, Cue.VERB)
    return is_whole and _denies_something_expected(_words_since_denial(segments, index - 1))


def _planned(segment: Segment, lexicon: Lexicon) -> Iterator[Term]:
    """Devices and operations that are still to come: "a drain is to be inserted", "film before CABG"."""
    sets, texts = vocabulary().sets, {word.text for word in segment.words}
    will_be_done = not (texts.isdisjoint(sets.intending) or texts.isdisjoint(sets.installing))
    for term in segment.findings:
        lead = [word.text for word in segment.words if word.start < term.start][-5:]
        is_ahead = not sets.preceding.isdisjoint(lead) and "as" not in lead
        is_wanted = not {"a", "an"}.isdisjoint(lead) and segment.words[-1].text in sets.intending
        if (
            (will_be_done or is_ahead or is_wanted)
            and "the" not in lead[-3:]
            and all(map(lexicon.is_treatment, term.findings))
        ):
            yield term


def _denies_something_expected(words: Iterable[Word]) -> bool:
    """Whether a denial so far is itself a sign, as "no air entry" and "is not delineated" are."""
    kinds: set[Kind] = set()
    for word in words:
        if word.has(Cue.NEGATION, Cue.ABSENCE):
            kinds = set()
        elif word.kind not in _FUNCTION_WORDS:
            kinds.add(Kind.ABNORMAL if word.names_finding else word.kind)
    return bool(kinds) and kinds.isdisjoint({Kind.ABNORMAL, Kind.CARRIER})


def _words_since_denial(segments: Sequence[Segment], index: int) -> list[Word]:
    start = index
    while start and not segments[start].has(Cue.NEGATION, Cue.ABSENCE):
        start -= 1
    return [word for segment in segments[start : index + 1] for word in segment.words]


def _starts_afresh(segments: Sequence[Segment], index: int, status: Status | None, lexicon: Lexicon) -> bool:
    """Whether the words after a comma or "and" are a new statement, and not the next item of a list."""
    segment = segments[index]
    if closed_by_or(segments, index) or Cue.OR in segment.links:
        return False
    if (
        Cue.BREAK in segment.links
        or segment.has(Cue.PERSISTENCE, Cue.NORMAL, *_ASSERTING)
        or _is_complete(segments[index - 1])
        or (status == Status.ABSENT and (_is_second_clause(segments, index) or _follows_a_sign(segments, index)))
    ):
        return True
    if Cue.COMMA not in segment.links and not segment.has(Cue.VERB):
        # Requests, conclusions and removals do list specific things: "removal of the PICC and the left drain".
        opener = _list_opener(segments, index)
        if status is None or opener.has(Cue.ABSENCE) or (status == Status.UNCERTAIN and opener.follows(*INFERENCES)):
            return False
    return _is_specific(segment, lexicon)


def _concludes_past_a_denial(segments: Sequence[Segment], index: int, asserted: Asserted) -> bool:
    """ "Without volume loss, representing pneumonia" affirms it, and "no opacity to suggest pneumonia" does not."""
    segment, denied = segments[index], _words_since_denial(segments, index - 1)
    has_other_grounds = not POSITIVE.isdisjoint(asserted.values()) or not any(word.names_finding for word in denied)
    is_set_off = segment.follows(Cue.COMMA, Cue.BREAK) and not segment.follows(Cue.OR)
    return _denies_something_expected(denied) or (is_set_off and (has_other_grounds or Cue.CONCLUSION in segment.links))


def _opening_status(
    segments: Sequence[Segment], index: int, status: Status | None, asserted: Asserted, lexicon: Lexicon
) -> Status | None:
    """What is left of the previous segment's status after the link between them."""
    segment = segments[index]
    if segment.follows(Cue.STOP, Cue.NO_CHANGE):
        status = Status.PRESENT
    elif status == Status.ABSENT and segment.follows(*INFERENCES):
        status = Status.PRESENT if _concludes_past_a_denial(segments, index, asserted) else status
    elif Cue.WITH in segment.links:
        status = status and Status.PRESENT
    elif status != Status.PRESENT and segment.continues_list and _starts_afresh(segments, index, status, lexicon):
        status = Status.PRESENT
    return Status.UNCERTAIN if status == Status.PRESENT and segment.follows(Cue.SUGGESTION, Cue.VERSUS) else status


def _is_taken_for_granted(segments: Sequence[Segment], index: int, position: int) -> bool:
    """Whether "the" marks a finding that a denial only refers to: "no kinking of the catheter"."""
    terms = segments[index].terms
    noun_phrase = takewhile(lambda term: term.touches and not term.cues, terms[position + 1 :])
    return (
        position > 0
        and terms[position - 1].is_any(Cue.PREPOSITION)
        and any(term.findings and not term.descriptors for term in noun_phrase)
        and not _list_opener(segments, index).has(Cue.ABSENCE)
    )


def _offers_alternative(segments: Sequence[Segment], index: int) -> bool:
    """Whether a segment's finding is offered in place of the last one: "atelectasis or scarring"."""
    segment = segments[index]
    if index and Cue.OR in segment.links and segment.findings and segments[index - 1].findings:
        return Cue.NO_CHANGE not in _list_opener(segments, index - 1).links
    return index > 0 and Cue.VERSUS in segment.links


def _is_choice_in_brackets(previous: Segment, segment: Segment) -> bool:
    words = [*previous.words[-1:], *segment.link_words]
    return Cue.VERSUS in segment.links and all(word.in_brackets for word in words)


def _is_one_subject(segments: Sequence[Segment]) -> bool:
    """Whether all before the verb is one noun phrase: "the pneumothorax noted after the biopsy has resolved"."""
    words = [word for segment in segments for word in [*segment.link_words, *segment.words]]
    definite = words[0].has(Cue.DEFINITE) or words[0].kind == Kind.COMPARISON
    unbroken = not any(segment.has(Cue.VERB) for segment in segments[:-1]) and not any(w.text in ",;" for w in words)
    return definite and unbroken


def _subject(segments: Sequence[Segment], index: int, position: int) -> Iterator[Term]:
    """The findings that a trailing cue speaks of: "effusion and pneumothorax are not seen"."""
    segment = segments[index]
    cue, before = segment.terms[position], segment.terms[:position]
    if Cue.ASIDE in segment.links:
        return
    if cue.is_any(Cue.NORMAL):  # "Vascular engorgement is within normal limits"
        yield from [term for term in before if not term.cues][-1:]
        return
    found = [term for term in before if term.findings]
    yield from found
    if not found:
        if segment.denies_other_side and any(term.locations for earlier in segments[:index] for term in earlier.terms):
            return
        # The subject lies further back: "the opacity at the base and the apex has resolved".
        if segment.has_own_subject and not _is_one_subject(segments[: index + 1]):
            return
        is_answer = len(segment.words) == len(cue.words) and (index == len(segments) - 1 or cue.is_any(Cue.NEGATION))
        is_asked = index > 0 and any(word.text == "presence" for word in segments[index - 1].words)
        if not (segment.has(Cue.VERB) or cue.is_any(Cue.ABSENCE) or is_answer or is_asked):
            return
    conjoined = any(term.is_any(Cue.COLON) for term in before)
    for at in range(index, 0, -1):
        segment, previous = segments[at], segments[at - 1]
        if found:
            conjoined = conjoined or segment.follows(Cue.AND, Cue.OR, Cue.VERSUS)
            joins_clauses = at == index == 1 and segment.links >= {Cue.COMMA, Cue.AND}
            if not (segment.continues_list and conjoined) or joins_clauses or previous.has(Cue.COLON, *_STATING):
                return
        yield from previous.findings
        found = found or previous.findings


def _starts_adjunct(term: Term) -> bool:
    return term.is_any(Cue.PREPOSITION) and term.words[0].text not in ("of", "to")


def _points_ahead(segments: Sequence[Segment], index: int, position: int) -> bool:
    """Whether a cue stands before what it governs ("resolved effusion") and not after ("effusion resolved")."""
    segment = segments[index]
    cue, before, after = segment.terms[position], segment.terms[:position], segment.terms[position + 1 :]
    governed = list(takewhile(lambda term: not term.is_any(Cue.NEGATION, Cue.COLON), after))
    if not cue.is_any(Cue.NEGATION, Cue.DOUBT) and (before or segment.has_own_subject):
        # "The heart border is not seen behind the consolidation" is about the border.
        governed = list(takewhile(lambda term: not _starts_adjunct(term), governed))
    leads_to_finding = any(term.findings for term in governed)
    if cue.is_any(Cue.NORMAL, Cue.ABSENCE, Cue.HEDGE) and any(term.is_any(Cue.COLON) for term in after):
        return False  # The next finding is the next heading.
    if not cue.is_any(Cue.ABSENCE, Cue.HEDGE):
        answers_heading = bool(before) and before[-1].is_any(Cue.COLON) and any(term.findings for term in before)
        answers_item = segment.words[-1] is cue.words[0] and cue.words[0].text in ("no", "nil")
        return leads_to_finding or not (answers_heading or answers_item)
    if leads_to_finding:
        return not cue.is_any(Cue.NORMAL)
    following = segments[index + 1 : index + 2]
    guess = cue.trail[:1] if len(cue.words) == 1 else ()
    if cue.is_any(Cue.HEDGE) and any(
        word.kind in (Kind.UNKNOWN, Kind.ABNORMAL, Kind.QUALIFIER, Kind.CARRIER) for word in guess
    ):
        return True  # "Likely benign" doubts the cause, and not the finding.
    if cue.is_any(Cue.HEDGE) and (
        any(term.modifiers for term in after) or any(s.follows(*INFERENCES) for s in following)
    ):
        return True  # "Likely chronic", "likely due to"
    return bool(after) and not (segment.findings or segment.has(Cue.VERB)) and any(s.continues_list for s in following)


def _restated_headings(segments: Sequence[Segment], lexicon: Lexicon) -> Iterator[Term]:
    """Findings that only head their own description: "Effusion: there is no effusion"."""
    terms = [term for segment in segments for term in segment.terms]
    heading = list(takewhile(lambda term: not term.is_any(Cue.COLON), terms))
    described = {name for term in terms[len(heading) :] for name in term.findings}
    for term in heading if described else ():
        if any(name in described or not described.isdisjoint(lexicon.rules_out(name)) for name in term.findings):
            yield term


def assert_findings(segments: Sequence[Segment], lexicon: Lexicon) -> Asserted:
    """Read a sentence from left to right, carrying the status that the last cue set."""
    asserted: Asserted = {}

    def weaken(terms: Iterable[Term], to: Status) -> None:
        asserted.update({term: to for term in terms if asserted.get(term) not in (None, Status.ABSENT)})

    status: Status | None = Status.PRESENT
    resumes = False
    for index, segment in enumerate(segments):
        # "Edema (cardiogenic versus neurogenic)" doubts only what is in the brackets.
        is_aside = index > 0 and _is_choice_in_brackets(segments[index - 1], segment)
        if is_aside and status == Status.PRESENT:
            resumes = True
        status = _opening_status(segments, index, status, asserted, lexicon)
        if status != Status.ABSENT and _offers_alternative(segments, index):
            rivals = segments[index - 1].findings[-1:]
            weaken((term for term in rivals if not is_aside or term.words[0].in_brackets), Status.UNCERTAIN)
            status = status and Status.UNCERTAIN
        for position, term in enumerate(segment.terms):
            if resumes and term.words and not term.words[0].in_brackets:
                is_doubted = segment.follows(Cue.SUGGESTION, Cue.VERSUS, Cue.OR) and not is_aside
                status, resumes = Status.PRESENT if status == Status.UNCERTAIN and not is_doubted else status, False
            if term.findings:
                # "Extubated" is a finding and its own denial.
                asserted[term] = status and (Status.ABSENT if term.is_any(Cue.ABSENCE) else status)
            elif Cue.HYPOTHETICAL in term.cues:
                status = None
            elif status is None and term.is_any(Cue.VERB) and term.words[0].text.startswith(_SHOWS):
                status = Status.PRESENT  # "The film before pacemaker insertion shows an effusion"
            elif Cue.DISCLAIMER in term.cues:
                asserted.update(dict.fromkeys(_subject(segments, index, position)))
            elif Cue.DEFINITE in term.cues and status == Status.ABSENT:
                status = Status.PRESENT if _is_taken_for_granted(segments, index, position) else status
            elif status == Status.ABSENT and term.cues and _starts_adjunct(term):
                lead = [word for word in _words_since_denial(segments, index) if word.start < term.start]
                status = Status.PRESENT if _denies_something_expected(lead) else status
            elif status and term.is_any(*_ASSERTING):
                cued = Status.ABSENT if term.is_any(Cue.NEGATION, Cue.ABSENCE) else Status.UNCERTAIN
                if not _points_ahead(segments, index, position):
                    weaken(_subject(segments, index, position), cued)
                elif status != Status.ABSENT:
                    status = cued
        asserted.update(dict.fromkeys(_planned(segment, lexicon) if segment.findings else ()))
    if segments[0].has(Cue.COLON):
        asserted.update(dict.fromkeys(_restated_headings(segments, lexicon)))
    return asserted
