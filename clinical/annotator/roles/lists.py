"""Clauses that only name things, and the neighbours that speak for them."""

from collections.abc import Sequence

from cxr_report.clinical.annotator.roles.verdicts import (
    ATTRIBUTIVE,
    CONTEXT,
    EMPTY_KINDS,
    Clause,
    ClauseSense,
    is_located,
)
from cxr_report.clinical.annotator.text.segments import Segment
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind


def is_covered(clauses: Sequence[Clause], index: int) -> bool:
    """Whether a neighbour speaks for a clause that only names things: "heart and lungs are normal"."""
    segment, words = clauses[index].segment, clauses[index].stated
    if all(word.kind in EMPTY_KINDS for word in words):  # "Findings are consistent with"
        return len(clauses) > 1
    prepositions = [at for at, word in enumerate(words) if word.has(Cue.PREPOSITION) and word.text not in ATTRIBUTIVE]
    first_name = next((at for at, word in enumerate(words) if word.kind == Kind.STRUCTURE), len(words))
    sided = any(word.kind == Kind.SIDE and word.text in ("left", "right", "l", "r") for word in words)
    verb = next((at for at, word in enumerate(words) if word.has(Cue.VERB)), len(words))
    # In "the lungs are otherwise clear" and "is seen and appears normal", the next clause has the predicate.
    unfinished = all(word.kind in EMPTY_KINDS for word in words[verb:])
    has_verb = not unfinished and not any(word.kind in CONTEXT for word in words)
    if is_located(words) or segment.has(Cue.HEDGE) or (has_verb and first_name < len(words)):
        return False
    later = next((at for at in range(index + 1, len(clauses)) if clauses[at].verdict != ClauseSense.BARE), None)
    if later is not None:
        joining = [clause.segment for clause in clauses[index + 1 : later + 1]]
        if unfinished and verb < len(words) and not sided:
            return not clauses[later].segment.has_own_subject
        if words[0].has(Cue.PREPOSITION) or (not index and not sided and not joining[0].continues_list):
            return True  # "In the lungs, there is", "heart with a normal contour"
        if all(other.continues_list for other in joining) and _takes_subjects(clauses[later], joining, sided):
            return True
    earlier = next((clause for clause in reversed(clauses[:index]) if clause.verdict != ClauseSense.BARE), None)
    if earlier is None:
        return False
    if earlier.verdict in (ClauseSense.FINDING, ClauseSense.DENIAL, ClauseSense.INCIDENTAL, ClauseSense.TECHNIQUE):
        is_own_remark = first_name < len(words) and not words[0].has(Cue.PREPOSITION)
        return not (is_own_remark and (segment.follows(Cue.STOP, Cue.BREAK) or (sided and segment.follows(Cue.WITH))))
    return segment.continues_list and not sided and not any(at < first_name < len(words) for at in prepositions)


def _takes_subjects(clause: Clause, joining: Sequence[Segment], sided: bool) -> bool:
    """Whether a clause's verdict reaches back over the list before it."""
    if clause.verdict in (ClauseSense.FINDING, ClauseSense.INCIDENTAL, ClauseSense.TECHNIQUE, ClauseSense.EMPTY):
        return True
    conjoined = any(segment.follows(Cue.AND, Cue.OR) for segment in joining)
    return not sided or (conjoined and clause.segment.has(Cue.VERB, Cue.COLON))
