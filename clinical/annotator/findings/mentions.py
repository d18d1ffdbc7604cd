"""The findings and anatomy that one sentence mentions, each with its own status and details."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from cxr_report.clinical.annotator.findings.assertion import Asserted
from cxr_report.clinical.annotator.findings.attachment import attach_details
from cxr_report.clinical.annotator.findings.details import Detail, attach_extras, measurements_in
from cxr_report.clinical.annotator.findings.devices import position_of
from cxr_report.clinical.annotator.findings.normality import normal_anatomy
from cxr_report.clinical.annotator.results import Change, Mention, Span
from cxr_report.clinical.annotator.text.segments import INFERENCES, Segment
from cxr_report.clinical.annotator.text.words import Term, Word
from cxr_report.clinical.facts import SIDES, merge_sides, sides_of
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind
from cxr_report.clinical.schema import POSITIVE, Relation, Status, Triple

_POSITION_SEGMENTS = 8
_NEW_CLAUSE = frozenset({Cue.COMMA, Cue.AND})


def side_of(places: Sequence[str], lexicon: Lexicon) -> str | None:
    implied = [lexicon.anatomy[place].side for place in places if place in lexicon.anatomy]
    named = [place for place in places if place in SIDES] or list(filter(None, implied))
    return merge_sides(named)[0] if named else None


def mentions_of(
    name: str, status: Status, terms: Sequence[Term], span: Span, suggests: Sequence[str], lexicon: Lexicon
) -> list[Mention]:
    """Apply the lexicon and the schema to a finding and the terms that describe it."""
    entry = lexicon.findings[name]
    if entry.only_denied and status != Status.ABSENT:
        return []
    if not (terms or suggests):
        return [Mention(name, status, (), (), span)]
    places = [place for term in terms for place in term.locations + term.anatomy]
    if status == Status.ABSENT and (cleared := [place for place in places if place in entry.denial_clears]):
        return [Mention(place, Status.NORMAL, (), (), span) for place in dict.fromkeys(cleared)]
    if any(place in entry.not_at for place in places):
        return []
    locations = merge_sides([place for place in places if not lexicon.is_implied(name, place)])
    modifiers = tuple(dict.fromkeys(modifier for term in terms for modifier in term.modifiers))
    conclusions = dict.fromkeys(
        other for other in suggests if lexicon.fits(Triple(name, Relation.SUGGESTIVE_OF, other))
    )
    severity = tuple(degree for degree in lexicon.file.degrees if degree in modifiers)
    return [
        Mention(name, status, locations, modifiers, span, tuple(conclusions), side_of(locations, lexicon), severity)
    ]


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
                and asserted[term] == Status.UNCERTAIN
                and (asserted[source] == Status.PRESENT or segment.has(Cue.DOUBT))
                and not segment.follows(Cue.AND, Cue.WITH)
                and not lexicon.supports(source.findings[0]).isdisjoint(term.findings)
            )
            if source and (linked or implicit):
                suggested[source] += term.findings
            else:
                source = term
    return suggested


def _instances(details: Sequence[Detail]) -> list[Sequence[Detail]]:
    """Part the details of "small left and large right effusions" into those of each effusion."""
    if len(details) < 4:
        return [details]
    groups = [list(group) for _, group in groupby(sorted(details, key=lambda d: d.segment), lambda d: d.segment)]
    sides = [sides_of(place for detail in group if detail.term for place in detail.term.locations) for group in groups]
    own = [group for group, side in zip(groups, sides, strict=True) if len(side) == 1 and len(group) > 1]
    if len(own) < 2 or len(own) < sum(len(side) == 1 for side in sides):
        return [details]
    shared = [d for group in groups if group not in own for d in group if not (d.term and sides_of(d.term.locations))]
    return [[*group, *shared] for group in own]


def _described(
    term: Term, status: Status, details: Sequence[Detail], suggests: Sequence[str], lexicon: Lexicon
) -> Iterator[Mention]:
    for instance in _instances(details):
        terms = [detail.term for detail in instance if detail.term]
        sizes = tuple(size for detail in instance for size in detail.measurements)
        change = chief_change([detail.change for detail in instance], status)
        for name in term.findings:
            for mention in mentions_of(name, status, terms, (term.start, term.end), suggests, lexicon):
                yield mention._replace(measurements=sizes, change=change) if sizes or change else mention


def chief_change(changes: Sequence[Change | None], status: Status) -> Change | None:
    """The most telling of several: "persistent, now larger" is larger. Only what is absent can have resolved."""
    fitting = (Change.RESOLVED, Change.NEW) if status == Status.ABSENT else tuple(Change)[:-1]
    return next((change for change in fitting if change in changes), None)


def _placed(text: str, mention: Mention, segments: Sequence[Segment], lexicon: Lexicon) -> Mention:
    """Give a device the position that the words up to the next finding describe."""
    device = lexicon.findings[mention.name].device
    if device is None or not mention.is_positive:
        return mention
    own = next(segment for segment in segments if any(term.start == mention.span[0] for term in segment.findings))
    before = [word for word in own.words if word.end <= mention.span[0]]
    after: list[Word] = []
    for segment in segments[segments.index(own) :][:_POSITION_SEGMENTS]:
        if segment is not own and Cue.ASIDE not in segment.links and _is_about_something_else(segment, mention):
            break
        after += (word for word in [*segment.link_words, *segment.words] if word.start >= mention.span[1])
    sizes = measurements_in(text, (after[0].start, after[-1].end)) if after else ()
    distances = [size for _, found in sizes for size in found]
    return mention._replace(position=position_of(device, after, before, distances, lexicon))


def _is_about_something_else(segment: Segment, device: Mention) -> bool:
    if segment.findings:
        return any(device.name not in term.findings for term in segment.findings)
    is_part = any(word.kind == Kind.DEVICE for word in segment.words)
    return segment.has(Cue.NORMAL) and segment.has_own_subject and not is_part


def find_mentions(text: str, segments: Sequence[Segment], asserted: Asserted, lexicon: Lexicon) -> list[Mention]:
    """The mentions of one sentence, in order. Their importance is left for when the next sentence has been read."""
    mentions: list[Mention] = []
    for subject in normal_anatomy(segments):
        places = merge_sides([place for term in subject for place in term.locations])
        side = side_of(places, lexicon) if places else None
        for term in subject:
            mentions += (
                Mention(name, Status.NORMAL, places, (), (term.start, term.end), (), side) for name in term.anatomy
            )
    if asserted:
        details = {term: [Detail(*pair) for pair in own] for term, own in attach_details(segments).items()}
        for term, detail in attach_extras(text, segments):
            details.setdefault(term, []).append(detail)
        positive = not POSITIVE.isdisjoint(asserted.values())
        suggested = _conclusions(segments, asserted, lexicon) if positive else {}
        for term, status in asserted.items():
            if status:
                mentions += _described(term, status, details.get(term, ()), suggested.get(term, ()), lexicon)
        if positive:
            sides = {name: mention.side for mention in mentions for name in mention.suggests}
            mentions = [m._replace(side=sides[m.name]) if m.name in sides and not m.side else m for m in mentions]
            mentions = [_placed(text, m, segments, lexicon) if m.name in lexicon.findings else m for m in mentions]
    return sorted(mentions, key=lambda mention: mention.span)
