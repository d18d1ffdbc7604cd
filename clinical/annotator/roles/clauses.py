"""What each part of a sentence says, and which of its words nothing accounts for.

A clause is harmless only on evidence: something is called normal, or something abnormal is denied, and no word is
left over. "No lung markings" denies nothing abnormal, and "the stomach is in the chest" calls nothing normal.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import takewhile

from cxr_report.clinical.annotator.findings.assertion import closed_by_or
from cxr_report.clinical.annotator.findings.details import CHANGES
from cxr_report.clinical.annotator.findings.reading import Reading
from cxr_report.clinical.annotator.text.segments import INFERENCES, Segment
from cxr_report.clinical.annotator.text.words import PLACEHOLDER, Word
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind, vocabulary
from cxr_report.clinical.schema import POSITIVE, Status


class Verdict(Enum):
    EMPTY = auto()
    BARE = auto()
    """It only names things, and needs a neighbour to say something of them."""
    NORMAL = auto()
    DENIAL = auto()
    UNCHANGED = auto()
    TECHNIQUE = auto()
    INCIDENTAL = auto()
    FINDING = auto()


EMPTY_KINDS = frozenset({Kind.GLUE, Kind.DISMISSAL, Kind.OBSERVED, Kind.CARRIER})
_CONTEXT = frozenset({Kind.TECHNIQUE, Kind.LIMITATION, Kind.COMPARISON, Kind.SYMPTOM, Kind.REFERRAL})
_ATTRIBUTES = frozenset({Kind.ATTRIBUTE, Kind.SIZE, Kind.RATIO, Kind.POSITION, Kind.NUMBER})
_NAMING = EMPTY_KINDS | _ATTRIBUTES | {Kind.STRUCTURE, Kind.SIDE}
_PLAIN = _NAMING | _CONTEXT | {Kind.STABLE, Kind.NORMAL, Kind.MODAL}
_DESCRIBING = frozenset({Kind.GRADE, Kind.QUALIFIER, Kind.DEVICE, Kind.INCIDENTAL, Kind.REFERENCE, *CHANGES})
_OF_FINDING = _PLAIN | _DESCRIBING | {Kind.ABNORMAL, Kind.MISPLACED, Kind.CONDITION}
_OF_TECHNIQUE = _PLAIN - {Kind.MODAL} | {Kind.GRADE, Kind.QUALIFIER}
_ALARMING = frozenset({Kind.ABNORMAL, Kind.MISPLACED})
_NOT_DENIALS = frozenset({Kind.LIMITATION, Kind.STABLE, Kind.MISPLACED, Kind.DISMISSAL})
_PLAINLY_NORMAL = frozenset({"normal", "unremarkable", "wnl"})
_ATTRIBUTIVE = frozenset({"of", "for"})
_MOST_UNKNOWN = 3


@dataclass(slots=True)
class Clause:
    """`stated` has the words outside any denial. `alarming` ones describe a finding as more than its name says."""

    segment: Segment
    verdict: Verdict
    stated: Sequence[Word]
    unread: list[Word] = field(default_factory=list)
    alarming: bool = False


def read_clauses(reading: Reading, lexicon: Lexicon) -> list[Clause]:
    mentioned = {mention.span[0] for mention in reading.mentions if mention.is_positive or mention.change}
    subject = reading.about or reading
    describes = any(mention.is_positive or mention.change for mention in [*subject.mentions, *reading.mentions])
    clauses: list[Clause] = []
    for index, segment in enumerate(reading.segments):
        stated, denied = _split_denial(reading, index, bool(clauses) and clauses[-1].verdict == Verdict.DENIAL)
        clause = Clause(segment, Verdict.BARE, stated)
        positive = [term for term in segment.findings if reading.asserted[term] in POSITIVE]
        if any(term.start in mentioned for term in positive):
            _read_finding(clause, reading, mentioned)
        elif describes and denied is None and _adds_detail(segment, index, reading):
            _read_finding(clause, reading, mentioned, alone=True)
        else:
            _read_harmless(clause, reading, denies=denied is not None)
        if denied is not None:
            _read_denial(clause, denied, reading, index)
            if segment.links == {Cue.COMMA} and _may_be_stated(reading.segments, index, lexicon):
                clause.unread += (word for word in denied if word.names_finding)
        elif not describes:  # "No improvement" of something that was not understood.
            clause.unread += (word for word in segment.link_words if word.kind in (Kind.SMALLER, Kind.RESOLVED))
        clauses.append(clause)
    for index, clause in enumerate(clauses):
        if clause.verdict == Verdict.BARE and not clause.unread and not _is_covered(clauses, index):
            clause.unread += (word for word in clause.stated if word.kind not in (Kind.GLUE, Kind.OBSERVED))
    return clauses


def _is_denial(word: Word) -> bool:
    return word.has(Cue.NEGATION) or (word.has(Cue.ABSENCE) and not word.names_finding and not word.has(Cue.NORMAL))


def _is_pathology(word: Word) -> bool:
    return word.kind in _ALARMING or word.names_finding


def _split_denial(reading: Reading, index: int, in_denial: bool) -> tuple[Sequence[Word], Sequence[Word] | None]:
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
                points_back = not any(map(_is_pathology, after)) or any(map(_is_pathology, after_heading))
            return (after, before) if points_back else (before, after)
    if segment.findings:
        denied = all(reading.asserted[term] == Status.ABSENT for term in segment.findings)
    else:  # A comma does not carry a denial to what the lexicon lacks: "no effusion, dislocated shoulder".
        listed = closed_by_or(reading.segments, index) or any(word.text == "/" for word in segment.link_words)
        inferred = segment.follows(*INFERENCES) and Cue.COMMA not in segment.links
        denied = in_denial and (listed or inferred or Cue.OR in segment.links) and not segment.has(Cue.NORMAL)
    return ((), words) if denied else (words, None)


def _read_denial(clause: Clause, words: Sequence[Word], reading: Reading, index: int) -> None:
    """What is denied must be abnormal, and must come first: "no markings beyond the mass" denies the markings."""
    segment = clause.segment
    head = _head_of(words)
    if head is None:
        clause.unread += _headless(clause, words, reading.segments, index)
    else:
        taken_for_granted = False
        aside = _asides(words[head:])
        for word in words[head + 1 :]:
            taken_for_granted = word.has(Cue.DEFINITE) or (taken_for_granted and not word.has(Cue.PREPOSITION))
            is_extra = word.kind in _ALARMING and not word.names_finding
            is_known = word.kind in _OF_FINDING or word.names_finding or word in aside
            if (is_extra and taken_for_granted) or word.text in vocabulary().sets.exclusion or not is_known:
                clause.unread.append(word)
        resolved = any(word.kind == Kind.RESOLVED for word in segment.words)
        is_there = (term := words[head].term) is not None and reading.asserted.get(term) in POSITIVE
        # "The tip of the tube is not seen" denies neither the tube nor anything abnormal.
        if (resolved and not segment.findings) or is_there:
            clause.unread.append(words[head])
    if clause.verdict in (Verdict.BARE, Verdict.EMPTY, Verdict.UNCHANGED, Verdict.NORMAL, Verdict.TECHNIQUE):
        about_the_study = head is None and any(word.kind in _CONTEXT for word in words)
        clause.verdict = Verdict.TECHNIQUE if about_the_study else Verdict.DENIAL


def _head_of(words: Sequence[Word]) -> int | None:
    """Where the abnormal thing that a denial is about stands."""
    carrier = last = None
    for position, word in enumerate(words):
        if word.names_finding or (word.kind in _ALARMING and word.text not in vocabulary().sets.expected):
            return position
        if word.has(Cue.PREPOSITION) and last is not None:
            if last != carrier:
                return None
            if word.text not in _ATTRIBUTIVE:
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
    if not all(word.kind in _OF_FINDING for word in content):
        # Among known pathologies, a short unknown item is one too: "no effusion, bleb or pneumothorax".
        listed = bool(following) and closed_by_or(segments, index + 1) and any(s.findings for s in segments[index:][:4])
        short = len(content) <= 2 and not any(word.kind in _ATTRIBUTES for word in content)
        return [] if listed and short and all(cue.has(Cue.NEGATION) for cue in cues) else [*cues, *content]
    if not cues:  # The next place in a list: "no opacity in the right or left lung".
        return []
    if not content:
        # "Are not seen" and "not suggestive of" take their subject from a neighbour.
        neighbours = [*segments[max(index - 1, 0) : index], *following]
        alone = all(word.kind in EMPTY_KINDS for word in clause.stated) and Cue.ASIDE not in clause.segment.links
        is_answer = any(word.text in ("none", "nil") for word in cues) and clause.segment.has(Cue.COLON)
        return [] if is_answer or (alone and any(other.findings for other in neighbours)) else cues
    if any(word.kind in _CONTEXT for word in content) and not any(word.kind == Kind.STRUCTURE for word in content):
        return []  # "No prior study"
    is_adjective = not content[-1].text.endswith("s") or content[-1].text.endswith("ous")
    waits = bool(following) and following[0].continues_list and is_adjective and cues[0].has(Cue.NEGATION)
    heading_of_devices = all(word.kind == Kind.DEVICE for word in content)
    return [] if waits or heading_of_devices else [*cues, *content]


def _may_be_stated(segments: Sequence[Segment], index: int, lexicon: Lexicon) -> bool:
    """Whether only a comma puts a finding under a denial, as in "no effusion, cardiomegaly"."""
    segment = segments[index]
    if segment.has(Cue.NEGATION, Cue.ABSENCE) or closed_by_or(segments, index):
        return False
    is_last = not any(later.continues_list for later in segments[index + 1 : index + 2])
    is_pair = is_last and segments[index - 1].has(Cue.NEGATION) and bool(segments[index - 1].findings)
    usually_denied = all(lexicon.is_acute(name) for term in segment.findings for name in term.findings)
    return (is_pair and not usually_denied) or segment.has(Cue.PREPOSITION)


def _adds_detail(segment: Segment, index: int, reading: Reading) -> bool:
    """Whether a segment with no finding says more of one: "measuring 2 cm", "tip in the SVC", "worse on the left"."""
    if segment.findings:
        return False
    if Cue.ASIDE in segment.links or any(word.kind == Kind.DEVICE for word in segment.words):
        return True
    if reading.about and not index:
        return True
    if segment.has_own_subject:  # "Mild thoracic and lumbar spondylosis"
        listed = any(later.continues_list for later in reading.segments[index + 1 : index + 2])
        return listed and not segment.has(Cue.VERB, Cue.NORMAL) and any(term.modifiers for term in segment.terms)
    return not segment.has(Cue.NORMAL) and any(word.kind not in EMPTY_KINDS for word in segment.words)


def _read_finding(clause: Clause, reading: Reading, mentioned: set[int], alone: bool = False) -> None:
    clause.verdict = Verdict.FINDING
    for word in clause.stated:
        if word.term and word.names_finding:
            if word.term.start not in mentioned and not _is_heading(word, reading):
                clause.unread.append(word)
        elif word.kind not in _OF_FINDING or (alone and word.kind == Kind.ABNORMAL):
            clause.unread.append(word)
        elif word.kind in _ALARMING:
            clause.alarming = True


def _is_heading(word: Word, reading: Reading) -> bool:
    """Whether it stands before a colon, and what follows says it again."""
    unobserved = word.term is not None and reading.asserted[word.term] is None
    return unobserved and any(term.is_any(Cue.COLON) and term.start > word.start for term in reading.terms)


def _read_harmless(clause: Clause, reading: Reading, denies: bool) -> None:
    segment, words = clause.segment, clause.stated
    kinds = {word.kind for word in words}
    allowed = _PLAIN
    if Kind.INCIDENTAL in kinds:
        clause.verdict, allowed = Verdict.INCIDENTAL, _PLAIN | _DESCRIBING - {Kind.NEW, Kind.LARGER}
    elif segment.has(Cue.DISCLAIMER) and Kind.MODAL in kinds:  # "Fractures may not be visible"
        clause.verdict = Verdict.TECHNIQUE
        words = [word for word in words if not word.names_finding]
        allowed = _OF_FINDING
    elif Kind.NORMAL in kinds or segment.has(Cue.NORMAL):
        clause.verdict = Verdict.NORMAL
        words = [word for word in words if not (word.term and reading.asserted.get(word.term) == Status.ABSENT)]
        clause.unread += _misplaces(words)
        if any(word.kind == Kind.NORMAL and word.text not in vocabulary().sets.weak for word in words):
            vouched = [*_unknown_subject(words), *_asides(words)]
            words, allowed = [word for word in words if word not in vouched], _PLAIN | {Kind.DEVICE}
        else:
            clause.unread += (word for word in words if word.text == "a" and kinds.isdisjoint(_ATTRIBUTES))
    elif Kind.LIMITATION in kinds or (kinds & _CONTEXT and not _names_a_part(words)):
        clause.verdict, allowed = Verdict.TECHNIQUE, _OF_TECHNIQUE | {Kind.MODAL} if denies else _OF_TECHNIQUE
        words = [word for word in words if word not in _circumstances(words)]
    elif Kind.STABLE in kinds or Cue.NO_CHANGE in segment.links:
        clause.verdict, allowed = Verdict.UNCHANGED, _PLAIN | {Kind.DEVICE}
    elif kinds <= EMPTY_KINDS and Kind.CARRIER not in kinds:
        clause.verdict = Verdict.EMPTY
    for word in words:
        if (word.names_finding and not _is_heading(word, reading)) or (
            not word.names_finding and word.kind not in allowed
        ):
            clause.unread.append(word)


def _names_a_part(words: Sequence[Word]) -> bool:
    whole = ("chest", "thorax", "thoracic", "exam", "examination")
    return any(word.kind == Kind.STRUCTURE and word.text not in whole for word in words) and any(
        (word.has(Cue.PREPOSITION) and word.text not in _ATTRIBUTIVE)
        or word.text.startswith(("show", "demon", "reveal"))
        for word in words
    )


def _unknown_subject(words: Sequence[Word]) -> list[Word]:
    """Whatever the subject of "is normal" may be, it is normal: "the falx is unremarkable"."""
    verb = next((index for index, word in enumerate(words) if word.has(Cue.VERB, Cue.COLON)), 0)
    subject, predicate = words[:verb], words[verb:]
    unknown = [word for word in subject if word.kind == Kind.UNKNOWN]
    simple = not any(word.has(Cue.PREPOSITION) and word.text not in _ATTRIBUTIVE for word in subject)
    is_normal = any(word.text in _PLAINLY_NORMAL for word in predicate)
    return unknown if simple and is_normal and len(unknown) <= _MOST_UNKNOWN else []


def _asides(words: Sequence[Word]) -> list[Word]:
    """A lone unknown word that stands where it cannot name a thing of its own.

    It describes a known noun ("normal vasal markings"), gives a circumstance ("normal for gestation"), or ends a
    denial ("no mass is evincible"). With an article or a place it may be anything: "clear around the arrow".
    """
    unknown = [index for index, word in enumerate(words) if word.kind == Kind.UNKNOWN]
    if len(unknown) != 1:
        return []
    before, word, after = words[: unknown[0]], words[unknown[0]], words[unknown[0] + 1 :]
    is_placed = any(later.has(Cue.PREPOSITION) for later in after) and _leads_to_a_place(after)
    if word.term or not word.text.isalpha() or is_placed:
        return []
    describes = bool(before and after) and after[0].kind in (Kind.ATTRIBUTE, Kind.SIZE) and not word.text.endswith("ed")
    opener = next(
        (earlier.text for earlier in reversed(before) if earlier.has(Cue.PREPOSITION) or earlier.text == "for"), ""
    )
    circumstance = opener == "for" or (bool(before) and before[-1].text in _PLAINLY_NORMAL and not after and opener)
    ends_denial = bool(before) and _is_pathology(words[0]) and before[-1].has(Cue.VERB) and not _leads_to_a_place(after)
    return [word] if describes or circumstance or ends_denial else []


def _circumstances(words: Sequence[Word]) -> list[Word]:
    """A lone unknown word in a clause that is plainly about the study: "compared with the film taken at enlistment"."""
    unknown = [index for index, word in enumerate(words) if word.kind == Kind.UNKNOWN]
    if len(unknown) != 1 or any(word.kind in (Kind.OBSERVED, Kind.STRUCTURE, Kind.SIDE) for word in words):
        return []
    before = words[: unknown[0]]
    is_about_study = sum(word.kind in _CONTEXT for word in words) >= 2 and any(w.kind in _CONTEXT for w in before)
    return [words[unknown[0]]] if is_about_study and before[-1].text not in ("a", "an", ":") else []


def _misplaces(words: Sequence[Word]) -> Iterator[Word]:
    """A normal thing in a stated place may be in the wrong one: "normal-sized heart in the right chest"."""
    placed = named = False
    for word in words:
        if placed and word.kind == Kind.SIDE and word.text not in ("both", "bilaterally", "either", "side"):
            yield word
        placed = placed or (named and word.has(Cue.PREPOSITION) and word.text not in _ATTRIBUTIVE)
        named = named or word.kind == Kind.STRUCTURE


def _is_covered(clauses: Sequence[Clause], index: int) -> bool:
    """Whether a neighbour speaks for a clause that only names things: "heart and lungs are normal"."""
    segment, words = clauses[index].segment, clauses[index].stated
    if all(word.kind in EMPTY_KINDS for word in words):  # "Findings are consistent with"
        return len(clauses) > 1
    prepositions = [at for at, word in enumerate(words) if word.has(Cue.PREPOSITION) and word.text not in _ATTRIBUTIVE]
    first_name = next((at for at, word in enumerate(words) if word.kind == Kind.STRUCTURE), len(words))
    located = any(at > first_name and _leads_to_a_place(words[at:]) for at in prepositions)
    sided = any(word.kind == Kind.SIDE and word.text in ("left", "right", "l", "r") for word in words)
    verb = next((at for at, word in enumerate(words) if word.has(Cue.VERB)), len(words))
    # In "the lungs are otherwise clear" and "is seen and appears normal", the next clause has the predicate.
    unfinished = all(word.kind in EMPTY_KINDS for word in words[verb:])
    has_verb = not unfinished and not any(word.kind in _CONTEXT for word in words)
    if located or (has_verb and first_name < len(words)):
        return False
    later = next((at for at in range(index + 1, len(clauses)) if clauses[at].verdict != Verdict.BARE), None)
    if later is not None:
        joining = [clause.segment for clause in clauses[index + 1 : later + 1]]
        if unfinished and verb < len(words) and not sided:
            return not clauses[later].segment.has_own_subject
        if words[0].has(Cue.PREPOSITION) or (not index and not sided and not joining[0].continues_list):
            return True  # "In the lungs, there is", "heart with a normal contour"
        if all(other.continues_list for other in joining) and _takes_subjects(clauses[later], joining, sided):
            return True
    earlier = next((clause for clause in reversed(clauses[:index]) if clause.verdict != Verdict.BARE), None)
    if earlier is None:
        return False
    if earlier.verdict in (Verdict.FINDING, Verdict.DENIAL, Verdict.INCIDENTAL, Verdict.TECHNIQUE):
        return not sided or not segment.follows(Cue.WITH, Cue.STOP)
    return segment.continues_list and not sided and not any(at < first_name < len(words) for at in prepositions)


def _leads_to_a_place(words: Sequence[Word]) -> bool:
    return any(word.kind in (Kind.STRUCTURE, Kind.SIDE) for word in words)


def _takes_subjects(clause: Clause, joining: Sequence[Segment], sided: bool) -> bool:
    """Whether a clause's verdict reaches back over the list before it."""
    if clause.verdict in (Verdict.FINDING, Verdict.INCIDENTAL, Verdict.TECHNIQUE, Verdict.EMPTY):
        return True
    conjoined = any(segment.follows(Cue.AND, Cue.OR) for segment in joining)
    return not sided or (conjoined and clause.segment.has(Cue.VERB, Cue.COLON))
