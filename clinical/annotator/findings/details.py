"""Measurements and changes, and the finding that each belongs to."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cxr_report.clinical.annotator.findings.attachment import owner_elsewhere
from cxr_report.clinical.annotator.results import Change, Span
from cxr_report.clinical.annotator.text.segments import Segment
from cxr_report.clinical.annotator.text.words import Term, Word
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind

CHANGES = {Kind(change.value): change for change in Change}
_NUMBER = r"(?:\d{1,4}(?:[.,]\d{1,2})?|\.\d{1,2})"
_UNIT = r"(?:[cm]ms?|(?:centi|milli)met(?:er|re)s?)(?![a-z])"
_MEASUREMENT = re.compile(
    rf"""(?P<earlier>\b(?:previously|formerly|prior|was|from|versus|compared\ (?:to|with))\ (?:[a-z]+\ )?)?
    (?<![\w.])(?P<numbers>(?:{_NUMBER}\s?(?(earlier)(?:{_UNIT})?\s?(?:[x\u00d7]|by)|(?:[-x\u00d7\u2013]|by|to|and))\s?){{0,3}}
    {_NUMBER})[-\s]?(?P<unit>{_UNIT})(?P<before>\ (?:previously|before|on\ the\ (?:prior|previous)))?""",
    re.VERBOSE | re.IGNORECASE,
)
_RATIO = re.compile(
    rf"(?P<between>\D{{0,40}}?)(?P<number>{_NUMBER})(?:\s?(?:cm)?\s?(?:[/:]|to)\s?(?P<whole>{_NUMBER}))?", re.IGNORECASE
)
_ABOVE, _BELOW = re.compile(r">|greater|more|exceed|above|over", re.I), re.compile(r"<|less|below|under|\bnot", re.I)


class Detail(NamedTuple):
    """Something said of a finding, and the segment that says it."""

    segment: int
    term: Term | None = None
    measurements: tuple[float, ...] = ()
    change: Change | None = None


def _value(number: str) -> float:
    return float(number.replace(",", "."))


def measurements_in(text: str, span: Span) -> Iterator[tuple[int, tuple[float, ...]]]:
    """Where each measurement of this study starts, and its dimensions in millimetres."""
    for match in _MEASUREMENT.finditer(text, *span):
        if not (match["earlier"] or match["before"]):
            scale = 10 if match["unit"][0] in "cC" else 1
            numbers = re.findall(_NUMBER, match["numbers"])
            yield match.start("numbers"), tuple(round(_value(number) * scale, 2) for number in numbers)


def changes_in(segment: Segment) -> Iterator[tuple[int, Change]]:
    """Where each word of change starts. What "has not grown" is stable, and "no new effusion" denies a new one."""
    if Cue.NO_CHANGE in segment.links:
        yield segment.start, Change.STABLE
    if segment.findings and segment.has(Cue.ABSENCE) and not segment.has(Cue.NORMAL) and segment.words[0].text == "the":
        yield segment.findings[0].start, Change.RESOLVED  # "The nodule is not seen" takes it to have been there.
    denied = compares = False
    for word in segment.words:
        # "The heart is increased in size" names a finding, and "has increased" also compares.
        compares = compares or word.text in ("has", "have", "interval", "further")
        if word.kind in CHANGES and (compares or not (word.term and word.term.descriptors and word.names_finding)):
            is_trend = word.kind in (Kind.LARGER, Kind.SMALLER)
            yield word.start, Change.STABLE if denied and is_trend else CHANGES[word.kind]
        denied = word.text == "not" or (denied and (word.kind == Kind.GLUE or word.kind in CHANGES))


def attach_extras(text: str, segments: Sequence[Segment]) -> Iterator[tuple[Term, Detail]]:
    """Each measurement and change of a sentence, with the finding that it belongs to."""
    for index, segment in enumerate(segments):
        extras = [(at, Detail(index, change=change)) for at, change in changes_in(segment)]
        if any(word.kind == Kind.NUMBER for word in segment.words):
            span = segment.start, segment.words[-1].end
            extras += [(at, Detail(index, measurements=sizes)) for at, sizes in measurements_in(text, span)]
        for at, detail in extras:
            if owner := _owner(segments, index, at):
                yield owner, detail


def _owner(segments: Sequence[Segment], index: int, at: int) -> Term | None:
    segment = segments[index]
    if segment.findings:
        earlier = [term for term in segment.findings if term.start <= at]
        following = segment.findings[len(earlier) :]
        if earlier and following:
            between = (term for term in segment.terms if at < term.start < following[0].start)
            return earlier[-1] if any(term.is_any(Cue.PREPOSITION, Cue.VERB) for term in between) else following[0]
        return (following or earlier[-1:])[0]
    if any(term.locations for term in segment.terms) and (owner := owner_elsewhere(segments, index)):
        return owner
    if segment.has_own_subject and Cue.ASIDE not in segment.links:
        return None
    behind = (earlier.findings[-1] for earlier in reversed(segments[:index]) if earlier.findings)
    ahead = (later.findings[0] for later in segments[index + 1 :] if later.findings)
    return next(behind, None) or next(ahead, None)


def read_ratio(text: str, words: Sequence[Word], terms: list[Term], lexicon: Lexicon) -> None:
    """Turn a cardiothoracic ratio into the finding or the "normal" that it means, unless the writer gives a verdict."""
    term = next((word.term for word in words if word.kind == Kind.RATIO and word.term and word.term.anatomy), None)
    if term is None or not (ratio := _RATIO.match(text, term.end, words[-1].end)):
        return
    heart, value = lexicon.anatomy[term.anatomy[0]], _value(ratio["number"])
    value = value / (_value(ratio["whole"]) or 1) if ratio["whole"] else value / 100 if value > 1 else value
    of_the_rest = any(word.text == "otherwise" or (word.kind == Kind.ATTRIBUTE and not word.term) for word in words)
    is_normal = not of_the_rest and any(other.is_any(Cue.NORMAL) for other in terms)
    if heart.ratio_limit is None or any(other.descriptors for other in terms) or not 0.2 < value < 1:
        return
    above = _ABOVE.search(ratio["between"]) and not _BELOW.search(ratio["between"])
    if value <= heart.ratio_limit and not above:
        terms.insert(terms.index(term) + 1, Term(term.end, term.end, True, cues=frozenset({Cue.NORMAL})))
    elif value >= heart.ratio_limit and not is_normal and not _BELOW.search(ratio["between"]):
        term.findings = heart.denies
