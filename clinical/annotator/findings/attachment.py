"""Which finding each side, place and modifier in a sentence belongs to."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from cxr_report.clinical.annotator.text.segments import Segment
from cxr_report.clinical.annotator.text.words import Term
from cxr_report.clinical.lexicon.file_format import Cue


def _owner_within(segment: Segment, position: int) -> Term:
    """A word describes the finding that it leads up to, or else the one before it."""
    word = segment.terms[position]
    earlier = [term for term in segment.findings if term.start <= word.start]
    colon = next((term for term in segment.terms[:position] if term.is_any(Cue.COLON)), None)
    if not earlier or (colon and earlier[-1].start < colon.start and len(earlier) < len(segment.findings)):
        return segment.findings[len(earlier)]
    for term in segment.terms[position:]:
        if term is not word and not (term.touches and term.cues <= {Cue.PERSISTENCE}):
            break
        if term.findings:
            return term
    return earlier[-1]


def owner_elsewhere(segments: Sequence[Segment], index: int) -> Term | None:
    """The finding described by a segment that names none, such as "left" in "left and right effusions"."""
    segment = segments[index]
    if Cue.ASIDE in segment.links or segment.denies_other_side or segment.has(Cue.NORMAL, Cue.HYPOTHETICAL, Cue.VERB):
        return None
    behind = ahead = index
    while behind and not segments[behind].findings and segments[behind].continues_list:
        behind -= 1
    while not segments[ahead].findings and ahead + 1 < len(segments) and segments[ahead + 1].continues_list:
        ahead += 1
    previous, following = segments[behind].findings[-1:], segments[ahead].findings[:1]
    if not previous and segment.terms[0].is_any(Cue.PREPOSITION):  # "In the right lung there is a nodule."
        return next((term for later in segments[index + 1 : index + 2] for term in later.findings), None)
    if previous and following:
        listing_places = any(t.is_any(Cue.PREPOSITION) and t.start > previous[0].start for t in segments[behind].terms)
        is_place = any(term.locations or term.anatomy for term in segment.terms)
        links = segments[index + 1].links
        if (is_place and listing_places) or (Cue.COMMA in links and (is_place or Cue.AND in links)):
            return previous[0]
    if following and not (segment.has(Cue.PERSISTENCE) and any(term.anatomy for term in segment.terms)):
        return following[0]
    return previous[0] if previous else None


def attach_details(segments: Sequence[Segment]) -> dict[Term, list[tuple[int, Term]]]:
    """The terms that describe each finding, each with the index of its segment."""
    described = defaultdict(list)
    for index, segment in enumerate(segments):
        details = [(at, t) for at, t in enumerate(segment.terms) if t.locations or t.anatomy or t.modifiers]
        if segment.findings:
            for position, term in details:
                described[_owner_within(segment, position)].append((index, term))
        elif details and (owner := owner_elsewhere(segments, index)):
            described[owner] += [(index, term) for _, term in details]
    # Alternatives are in one place: "atelectasis or scarring at the left base".
    for previous, segment in pairwise(segments):
        if previous.findings and segment.findings and segment.follows(Cue.OR, Cue.VERSUS):
            pair = described[previous.findings[-1]], described[segment.findings[0]]
            first, second = (any(term.locations for _, term in terms) for terms in pair)
            if first != second:
                placed, unplaced = pair if first else pair[::-1]
                unplaced += [(at, term) for at, term in placed if term.locations or term.anatomy]
    return described
