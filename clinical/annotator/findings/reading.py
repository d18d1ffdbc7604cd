"""One sentence while it is being read, and what it adds to the sentence before."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from cxr_report.clinical.annotator.findings.assertion import Asserted, assert_findings
from cxr_report.clinical.annotator.findings.descriptors import resolve_descriptors, unname_other_inflation
from cxr_report.clinical.annotator.findings.details import changes_in, measurements_in, read_ratio
from cxr_report.clinical.annotator.findings.devices import position_of
from cxr_report.clinical.annotator.findings.mentions import chief_change, find_mentions, side_of
from cxr_report.clinical.annotator.results import Change, Mention, Span
from cxr_report.clinical.annotator.text.segments import INFERENCES, Segment, split_segments
from cxr_report.clinical.annotator.text.terms import TermFinder
from cxr_report.clinical.annotator.text.words import Term, Word
from cxr_report.clinical.facts import merge_sides
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind, vocabulary
from cxr_report.clinical.schema import Status

_MOST_SEQUELS = 4
_SUBJECTS = frozenset({Kind.STRUCTURE, Kind.ABNORMAL, Kind.UNKNOWN, Kind.TECHNIQUE, Kind.INCIDENTAL, Kind.ADVICE})


@dataclass(slots=True)
class ParsedSentence:
    """`about` is the sentence that it continues, and `sequels` are those that continue it."""

    span: Span
    words: list[Word]
    terms: list[Term]
    segments: list[Segment] = field(default_factory=list)
    asserted: Asserted = field(default_factory=dict)
    mentions: list[Mention] = field(default_factory=list)
    about: "ParsedSentence | None" = None
    sequels: list["ParsedSentence"] = field(default_factory=list)


def read_sentence(text: str, span: Span, finder: TermFinder, lexicon: Lexicon) -> ParsedSentence:
    words, terms = finder.read(text, span)
    read_ratio(text, words, terms, lexicon)
    opening = [word for word in words if not terms or word.start < terms[0].start]
    unname_other_inflation(words, terms, lexicon)
    resolve_descriptors(terms, lexicon, opening)
    segments = split_segments(terms, opening)
    asserted = assert_findings(segments, lexicon) if any(segment.findings for segment in segments) else {}
    return ParsedSentence(span, words, terms, segments, asserted, find_mentions(text, segments, asserted, lexicon))


def follow_on(text: str, reading: ParsedSentence, previous: ParsedSentence, lexicon: Lexicon) -> None:
    """If a sentence goes on about the one before, join them, and give its details to the finding that it means."""
    first = previous.about or previous
    if not reading.words or len(first.sequels) >= _MOST_SEQUELS or not refers_back(reading, first):
        return
    reading.about = first
    first.sequels.append(reading)
    for index in _antecedents(reading, first, lexicon):
        first.mentions[index] = merged = _with_details(text, first.mentions[index], reading, lexicon)
        reading.mentions = [merged._replace(span=m.span) if m.name == merged.name else m for m in reading.mentions]


def refers_back(reading: ParsedSentence, previous: ParsedSentence) -> bool:
    words, opening = reading.words, reading.segments[0]
    named = {mention.name: mention for mention in previous.mentions if mention.is_positive}
    if opening.findings and words[0].text in ("the", "this", "these"):  # "The nodule measures 2 cm"
        own = next((m for m in reading.mentions if m.span[0] == opening.findings[0].start), None)
        if own and own.name in named and not own.locations and opening.has(Cue.VERB) | _has_size(words):
            return True
    if words[0].kind == Kind.REFERENCE:
        return True
    if words[0].text in vocabulary().sets.pronouns:
        following = next((word for word in words[1:] if word.kind != Kind.GLUE), words[0])
        is_determiner = following in words[1:2] and (following.kind in _SUBJECTS or following.names_finding)
        is_impersonal = any(word.text in vocabulary().sets.exclusion for word in words) and words[0].text == "it"
        return not (is_impersonal or (is_determiner and words[0].text not in ("its", "their")))
    subject = next((word for word in words if word.kind not in (Kind.GLUE, Kind.OBSERVED, Kind.COMPARISON)), words[0])
    if subject.names_finding or words[0].has(Cue.NEGATION) or words[0].text == "there":
        return False
    if any(word.kind == Kind.NORMAL for word in words) and subject.kind not in (Kind.DEVICE, Kind.POSITION):
        return len(words) == 1 and not previous.mentions  # "Clear", under a heading
    if subject.kind == Kind.DEVICE:  # "Tip in the SVC"
        return not any(segment.findings for segment in reading.segments[:1]) and bool(named)
    draws_conclusion = any(segment.follows(*INFERENCES) for segment in reading.segments[:2])
    has_subject = any(word.kind in _SUBJECTS or word.names_finding for word in opening.words)
    if draws_conclusion:  # "Appearances are consistent with pneumonia"
        return not has_subject or (bool(reading.segments[0].links) and reading.segments[0].follows(*INFERENCES))
    return not any(word.kind in _SUBJECTS or word.names_finding for word in words)


def _has_size(words: Sequence[Word]) -> bool:
    return any(word.kind == Kind.SIZE for word in words)


def _antecedents(reading: ParsedSentence, first: ParsedSentence, lexicon: Lexicon) -> list[int]:
    """Which of the earlier mentions a sentence speaks of: the one that it names, a device, or the first."""
    positive = {index: mention for index, mention in enumerate(first.mentions) if mention.is_positive}
    names = {name for term in reading.segments[0].findings[:1] for name in term.findings}
    if named := [index for index, mention in positive.items() if mention.name in names]:
        return named[-1:]
    devices = [index for index, mention in positive.items() if lexicon.findings[mention.name].device]
    if devices and any(word.kind == Kind.DEVICE for word in reading.words):
        return devices[-1:]
    return list(positive)[:1]


def _own_segments(reading: ParsedSentence, name: str) -> Iterator[Segment]:
    """A sequel's segments, until it turns to something else."""
    for index, segment in enumerate(reading.segments):
        other = any(name not in term.findings for term in segment.findings)
        if other or segment.follows(*INFERENCES) or (index and segment.has_own_subject and segment.has(Cue.VERB)):
            return
        yield segment


def _with_details(text: str, mention: Mention, reading: ParsedSentence, lexicon: Lexicon) -> Mention:
    entry, segments = lexicon.findings[mention.name], list(_own_segments(reading, mention.name))
    words = [word for segment in segments for word in [*segment.link_words, *segment.words]]
    terms = [
        term
        for segment in segments
        if not (segment.has(Cue.NEGATION) or segment.denies_other_side)
        for term in segment.terms
    ]
    changes = [change for segment in segments for _, change in changes_in(segment)]
    sizes = (
        [size for _, found in measurements_in(text, (words[0].start, words[-1].end)) for size in found] if words else []
    )
    if (
        Change.RESOLVED in changes
        and len(segments) == len(reading.segments)
        and not any(w.has(Cue.NEGATION) for w in words)
    ):
        return mention._replace(status=Status.ABSENT, change=Change.RESOLVED)
    if entry.device:
        position = position_of(entry.device, words, (), sizes, lexicon) or mention.position
        return mention._replace(
            position=position,
            measurements=(*mention.measurements, *sizes),
            change=chief_change([mention.change, *changes], mention.status),
        )
    places = [place for term in terms for place in term.locations + term.anatomy]
    kept = [place for place in places if not lexicon.is_implied(mention.name, place) and place not in entry.not_at]
    locations = merge_sides([*mention.locations, *kept])
    modifiers = tuple(dict.fromkeys([*mention.modifiers, *(name for term in terms for name in term.modifiers)]))
    concluded = any(segment.follows(*INFERENCES) for segment in reading.segments)
    conclusions = [m.name for m in reading.mentions if concluded and m.is_positive and m.name != mention.name]
    return mention._replace(
        locations=locations,
        modifiers=modifiers,
        suggests=tuple(dict.fromkeys([*mention.suggests, *conclusions])),
        side=side_of(locations, lexicon) or mention.side,
        severity=tuple(degree for degree in lexicon.file.degrees if degree in modifiers),
        measurements=tuple(dict.fromkeys([*mention.measurements, *sizes])) if mention.measurements else tuple(sizes),
        change=chief_change([mention.change, *changes], mention.status),
    )
