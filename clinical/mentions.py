"""The findings and anatomy that one sentence mentions, each with its own status, places and modifiers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cxr_report.clinical.assertion import Asserted, assert_findings, normal_anatomy
from cxr_report.clinical.descriptors import resolve_descriptors
from cxr_report.clinical.facts import merge_sides
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.lexicon_file import Cue
from cxr_report.clinical.schema import POSITIVE, Relation, Status, Triple
from cxr_report.clinical.segments import INFERENCES, Segment, split_segments
from cxr_report.clinical.terms import Term


class Mention(NamedTuple):
    """One mention of a finding, or of normal anatomy. A denied finding keeps its places here, but not as triples."""

    name: str
    status: Status
    locations: tuple[str, ...]
    modifiers: tuple[str, ...]
    span: tuple[int, int]
    suggests: tuple[str, ...] = ()

    def triples(self) -> Iterator[Triple]:
        yield Triple(self.name, Relation.STATUS, self.status.value)
        if self.status in POSITIVE:
            yield from (Triple(self.name, Relation.LOCATED_AT, place) for place in self.locations)
            yield from (Triple(modifier, Relation.MODIFY, self.name) for modifier in self.modifiers)
            yield from (Triple(self.name, Relation.SUGGESTIVE_OF, conclusion) for conclusion in self.suggests)


def mentions_of(
    name: str, status: Status, terms: Sequence[Term], span: tuple[int, int], suggests: Sequence[str], lexicon: Lexicon
) -> list[Mention]:
    """Apply the lexicon and the schema to a finding and the terms that describe it."""
    entry = lexicon.findings[name]
    places = [place for term in terms for place in term.locations + term.anatomy]
    if status == Status.ABSENT and (cleared := [place for place in places if place in entry.denial_clears]):
        return [Mention(place, Status.NORMAL, (), (), span) for place in dict.fromkeys(cleared)]
    if not lexicon.fits(Triple(name, Relation.STATUS, status)) or any(place in entry.not_at for place in places):
        return []
    locations = merge_sides([place for place in places if not lexicon.is_implied(name, place)])
    modifiers = tuple(dict.fromkeys(modifier for term in terms for modifier in term.modifiers))
    conclusions = (other for other in suggests if lexicon.fits(Triple(name, Relation.SUGGESTIVE_OF, other)))
    return [Mention(name, status, locations, modifiers, span, tuple(dict.fromkeys(conclusions)))]


def _owner_within(segment: Segment, position: int) -> Term:
    """A word describes the finding that it leads up to, or else the one before it."""
    earlier = [term for term in segment.findings if term.start <= segment.terms[position].start]
    if not earlier:
        return segment.findings[0]
    for term in segment.terms[position:]:
        if term.findings:
            return term
        if term.cues - {Cue.PERSISTENCE} or (term is not segment.terms[position] and not term.touches):
            break
    return earlier[-1]


def _owner_elsewhere(segments: Sequence[Segment], index: int) -> Term | None:
    """The finding described by a segment that names none, such as "left" in "left and right effusions"."""
    segment = segments[index]
    if Cue.ASIDE in segment.links or segment.has(Cue.NORMAL, Cue.HYPOTHETICAL):
        return None
    behind = ahead = index
    while behind and not segments[behind].findings and segments[behind].continues_list:
        behind -= 1
    while not segments[ahead].findings and ahead + 1 < len(segments) and segments[ahead + 1].continues_list:
        ahead += 1
    previous, following = segments[behind].findings[-1:], segments[ahead].findings[:1]
    if segment.has(Cue.VERB):
        return None
    after = segments[index + 1] if index + 1 < len(segments) else None
    if after and not previous and segment.terms and segment.terms[0].is_any(Cue.PREPOSITION) and after.findings:
        return after.findings[0]  # "In the right lung there is a nodule."
    if previous and following:
        trailing = any(t.is_any(Cue.PREPOSITION) and t.start > previous[0].start for t in segments[behind].terms)
        placed = any(term.locations or term.anatomy for term in segment.terms)
        closed = Cue.COMMA in segments[index + 1].links and (placed or Cue.AND in segments[index + 1].links)
        if (trailing and placed) or closed:
            return previous[0]
    if following and not (segment.has(Cue.PERSISTENCE) and any(term.anatomy for term in segment.terms)):
        return following[0]
    return previous[0] if previous else None


def _descriptions(segments: Sequence[Segment]) -> dict[int, list[Term]]:
    """The terms that describe each finding, by where the finding starts."""
    described = defaultdict(list)
    for index, segment in enumerate(segments):
        details = [(at, t) for at, t in enumerate(segment.terms) if t.locations or t.anatomy or t.modifiers]
        if segment.findings:
            for position, term in details:
                described[_owner_within(segment, position).start].append(term)
        elif details and (owner := _owner_elsewhere(segments, index)):
            described[owner.start] += [term for _, term in details]
    # Alternatives are in one place: "atelectasis or scarring at the left base".
    for previous, segment in zip(segments, segments[1:], strict=False):
        if previous.findings and segment.findings and not segment.links.isdisjoint((Cue.OR, Cue.VERSUS)):
            pair = described[previous.findings[-1].start], described[segment.findings[0].start]
            first, second = ([term for term in terms if term.locations] for terms in pair)
            if bool(first) != bool(second):
                placed, bare = pair if first else pair[::-1]
                bare += [term for term in placed if term.locations or term.anatomy]
    return described


def _conclusions(segments: Sequence[Segment], asserted: Asserted, lexicon: Lexicon) -> dict[int, list[str]]:
    """What each finding is said to suggest, by where it starts."""
    suggested = defaultdict(list)
    source: Term | None = None
    inferring = False
    for segment in segments:
        if not segment.links.isdisjoint(INFERENCES):
            inferring = source is not None
        elif (
            not segment.continues_list
            or segment.has(Cue.VERB, Cue.PERSISTENCE)
            or segment.links >= {Cue.COMMA, Cue.AND}
        ):
            inferring = False
        for term in segment.findings:
            status = asserted[term.start]
            if status not in POSITIVE:
                continue
            # "Opacity, likely atelectasis" draws a conclusion with no linking word.
            if source and (
                inferring
                or (
                    (asserted[source.start], status) == (Status.PRESENT, Status.UNCERTAIN)
                    and segment.links.isdisjoint((Cue.AND, Cue.WITH))
                    and not lexicon.supports(source.findings[0]).isdisjoint(term.findings)
                )
            ):
                suggested[source.start] += term.findings
            else:
                source = term
    return suggested


def find_mentions(terms: Sequence[Term], lexicon: Lexicon) -> list[Mention]:
    resolve_descriptors(terms, lexicon)
    segments = split_segments(terms)
    mentions = [
        Mention(name, Status.NORMAL, merge_sides([p for t in subject for p in t.locations]), (), (term.start, term.end))
        for subject in normal_anatomy(segments)
        for term in subject
        for name in term.anatomy
    ]
    if any(segment.findings for segment in segments):
        asserted = assert_findings(segments, frozenset(lexicon.file.affirming_modifiers))
        described, suggested = _descriptions(segments), _conclusions(segments, asserted, lexicon)
        for term in terms:
            if status := asserted.get(term.start) if term.findings else None:
                details, span = described[term.start], (term.start, term.end)
                for name in term.findings:
                    mentions += mentions_of(name, status, details, span, suggested[term.start], lexicon)
    return sorted(mentions, key=lambda mention: mention.span)
