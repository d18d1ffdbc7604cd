"""The findings and anatomy that one sentence mentions, each with its own status, places and modifiers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cxr_report.clinical.annotator.assertion import Asserted, assert_findings
from cxr_report.clinical.annotator.attachment import attach_details
from cxr_report.clinical.annotator.descriptors import resolve_descriptors
from cxr_report.clinical.annotator.normality import normal_anatomy
from cxr_report.clinical.annotator.segments import INFERENCES, Segment, split_segments
from cxr_report.clinical.annotator.terms import Span, Term
from cxr_report.clinical.facts import merge_sides
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.schema import POSITIVE, Relation, Status, Triple

_NEW_CLAUSE = frozenset({Cue.COMMA, Cue.AND})
# The rules look both ways, so their cost grows with the square of a sentence's terms. No real one has this many.
_LONGEST_RUN = 250


class Mention(NamedTuple):
    """One mention of a finding, or of normal anatomy. A denied finding keeps its places here, but not as triples."""

    name: str
    status: Status
    locations: tuple[str, ...]
    modifiers: tuple[str, ...]
    span: Span
    suggests: tuple[str, ...] = ()

    def triples(self) -> Iterator[Triple]:
        yield Triple(self.name, Relation.STATUS, str(self.status))
        if self.status in POSITIVE:
            yield from (Triple(self.name, Relation.LOCATED_AT, place) for place in self.locations)
            yield from (Triple(modifier, Relation.MODIFY, self.name) for modifier in self.modifiers)
            yield from (Triple(self.name, Relation.SUGGESTIVE_OF, conclusion) for conclusion in self.suggests)


def mentions_of(
    name: str, status: Status, terms: Sequence[Term], span: Span, suggests: Sequence[str], lexicon: Lexicon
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


def _conclusions(segments: Sequence[Segment], asserted: Asserted, lexicon: Lexicon) -> dict[Term, list[str]]:
    """What each finding is said to suggest."""
    suggested: dict[Term, list[str]] = defaultdict(list)
    source: Term | None = None
    linked = False
    for segment in segments:
        if segment.follows(*INFERENCES):
            linked = source is not None
        elif not segment.continues_list or segment.has(Cue.VERB, Cue.PERSISTENCE) or segment.links >= _NEW_CLAUSE:
            linked = False
        for term in segment.findings:
            if asserted[term] not in POSITIVE:
                continue
            # "Opacity, likely atelectasis" draws a conclusion with no linking word.
            implicit = (
                source is not None
                and (asserted[source], asserted[term]) == (Status.PRESENT, Status.UNCERTAIN)
                and not segment.follows(Cue.AND, Cue.WITH)
                and not lexicon.supports(source.findings[0]).isdisjoint(term.findings)
            )
            if source and (linked or implicit):
                suggested[source] += term.findings
            else:
                source = term
    return suggested


def _mentions(terms: Sequence[Term], lexicon: Lexicon) -> Iterator[Mention]:
    resolve_descriptors(terms, lexicon)
    segments = split_segments(terms)
    for subject in normal_anatomy(segments):
        places = merge_sides([place for term in subject for place in term.locations])
        for term in subject:
            yield from (Mention(name, Status.NORMAL, places, (), (term.start, term.end)) for name in term.anatomy)
    if any(segment.findings for segment in segments):
        asserted = assert_findings(segments, lexicon)
        details, suggested = attach_details(segments), _conclusions(segments, asserted, lexicon)
        for term, status in asserted.items():
            if status:
                for name in term.findings:
                    yield from mentions_of(
                        name, status, details[term], (term.start, term.end), suggested[term], lexicon
                    )


def find_mentions(terms: Sequence[Term], lexicon: Lexicon) -> list[Mention]:
    """Read the terms of one sentence."""
    runs = (terms[start : start + _LONGEST_RUN] for start in range(0, len(terms), _LONGEST_RUN))
    return sorted((mention for run in runs for mention in _mentions(run, lexicon)), key=lambda mention: mention.span)
