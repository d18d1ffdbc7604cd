"""Findings that are written as anatomy and a descriptor: "the heart is enlarged", "tortuous aorta"."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from cxr_report.clinical.annotator.text.segments import INFERENCES, Segment, coordinated, split_segments
from cxr_report.clinical.annotator.text.words import Term, Word
from cxr_report.clinical.facts import SIDES
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind

_SHAPES = ("ring", "band", "line")
_OF_SIZE = frozenset({"enlargement", "prominence", "widening", "dilatation"})
_NEXT_TO = frozenset({"above", "below", "behind", "beneath", "under", "near", "beside", "overlying", "around"})
_INFLATABLE = frozenset({"cuff", "balloon", "stomach", "bowel", "colon", "esophagus", "abdomen", "bubble", "expander"})


def _anatomy(terms: Sequence[Term]) -> list[str]:
    return [name for term in terms for name in term.anatomy + term.locations if name not in SIDES]


def _nearest(terms: Sequence[Term]) -> Sequence[Term]:
    """The terms after the last "normal", which has used up the anatomy before it."""
    return list(takewhile(lambda term: not term.is_any(Cue.NORMAL), reversed(terms)))[::-1]


def _without_neighbours(terms: Sequence[Term]) -> list[Term]:
    """Leave out the anatomy that only says where something is: "enlarged thyroid above the heart"."""
    kept, is_landmark = [], False
    for term in terms:
        if not (is_landmark and term.anatomy):
            kept.append(term)
        is_next_to = term.is_any(Cue.PREPOSITION) and term.words[0].text in _NEXT_TO
        is_landmark = is_next_to or (is_landmark and not (term.anatomy or term.is_any(Cue.VERB)))
    return kept


def unname_other_inflation(words: Sequence[Word], terms: Sequence[Term], lexicon: Lexicon) -> None:
    """An overinflated cuff or stomach says nothing of the lungs. Its sentence is left as not understood."""
    volumes = lexicon.anatomy.get("lung volumes")
    if volumes is None or _INFLATABLE.isdisjoint(word.text for word in words):
        return
    for term in terms:
        if term.words and not set(term.findings).isdisjoint(volumes.rules_out):
            start = words.index(term.words[0])
            before, after = words[max(start - 6, 0) : start], words[start + len(term.words) :][:5]
            subject = [w for w in before if w.kind not in (Kind.GLUE, Kind.GRADE) and not w.has(Cue.VERB)][-1:]
            is_predicate = bool(before) and not any(word.has(Cue.COMMA, Cue.AND, Cue.WITH) for word in before[-2:])
            noun = takewhile(lambda word: word.text in ("of", "the") or not (word.term and word.term.cues), after)
            owners = [word.text for word in [*subject * is_predicate, *noun]]
            if not _INFLATABLE.isdisjoint(owners) and not any(text.startswith("lung") for text in owners):
                term.findings = ()
                for word in term.words:
                    word.kind = Kind.ABNORMAL


def _has_rival(segment: Segment, term: Term) -> bool:
    """Whether a descriptor is beside something that the lexicon has no concept for: "the stomach is enlarged"."""
    beside = [*(word for word in segment.words if word.start < term.start and segment.has(Cue.VERB)), *term.trail[:1]]
    return any(word.term is None and word.kind in (Kind.STRUCTURE, Kind.UNKNOWN) for word in beside)


def _is_cast_by_an_object(segment: Segment, term: Term) -> bool:
    """ "The shadow of the plate" is none of the lung's, wherever it falls."""
    if not term.words[0].text.startswith("shadow"):
        return False
    at = segment.words.index(term.words[0])
    before, after = segment.words[:at], [word for word in segment.words[at + 1 : at + 5] if word.text != "the"]
    owners = after[1:3] if after and after[0].text == "of" else [w for w in before[-1:] if w.text not in _SHAPES]
    return any(word.kind in (Kind.DEVICE, Kind.INCIDENTAL) and not word.term for word in owners)


def _stands_alone(segments: Sequence[Segment], index: int, term: Term, finding: str, lexicon: Lexicon) -> bool:
    """ "Tortuous" means the aorta only where nothing else is named."""
    segment, implied = segments[index], lexicon.findings[finding].implied
    if implied and index and len(segment.words) == 1 and segments[index - 1].has_own_subject:
        return not segments[index - 1].has(Cue.VERB)  # "The esophagus is dilated and tortuous"
    others = (other for other in segment.terms if other is not term)
    named = any(set(other.anatomy) - set(implied) or (other.findings and not other.descriptors) for other in others)
    if any(not set(other.anatomy).isdisjoint(implied) for other in segment.terms):
        return True
    return not implied or not (named or _has_rival(segment, term))


def _partners(segments: Sequence[Segment], index: int, position: int, is_noun: bool) -> Iterator[list[str]]:
    """The anatomy that a descriptor may speak of, likeliest first."""
    segment = segments[index]
    term, before, after = segment.terms[position], segment.terms[:position], segment.terms[position + 1 :]
    if not _OF_SIZE.isdisjoint(term.descriptors):
        before, after = _without_neighbours(before), _without_neighbours(after)
    # "Large" and "increased" have other uses: "large mediastinal mass" says nothing of the mediastinum's size.
    ambiguous = bool(term.modifiers) or term.is_any(Cue.PERSISTENCE)
    ahead = list(takewhile(lambda later: not (later.findings or later.is_any(Cue.NORMAL, Cue.NEGATION)), after))
    if _is_cast_by_an_object(segment, term):
        return
    is_predicate = any(earlier.is_any(Cue.VERB) for earlier in before[-3:]) and segment.has_own_subject
    has_noun = ambiguous and bool(ahead and ahead[0].anatomy and ahead[0].touches)
    if (is_predicate or has_noun) and not is_noun:
        # "The clavicle is raised above the diaphragm" and "increased pericardial fat at the heart" have their subject.
        ahead = list(takewhile(lambda later: not later.is_any(Cue.PREPOSITION) or later.words[0].text == "of", ahead))
    if len(ahead) < len(after) and after[len(ahead)].findings and not any(later.cues for later in ahead):
        yield [] if ambiguous else _anatomy(ahead)
        return
    yield from (_anatomy([later]) for later in reversed(ahead))
    if (ahead and ahead[0].anatomy) or (ambiguous and segment.findings):
        return
    if any(earlier.anatomy for earlier in before):
        yield _anatomy(_nearest(coordinated(segments, index, before)))
        return
    yield _anatomy(before)
    if any(later.anatomy for later in ahead) or _has_rival(segment, term):
        return
    for following in takewhile(lambda later: later.continues_list, segments[index + 1 : index + 3]):
        if not segment.has(Cue.VERB) and any(later.descriptors or later.findings for later in following.terms[:2]):
            yield _anatomy(following.terms)  # "Ectatic and tortuous aorta"
    reaches_back = is_noun or not (segment.follows(Cue.WITH) or (ambiguous and segment.follows(Cue.COMMA)))
    if reaches_back and not segment.follows(*INFERENCES):
        subjects = (earlier.terms for earlier in reversed(segments[:index]) if any(t.anatomy for t in earlier.terms))
        yield _anatomy(_nearest(next(subjects, [])))  # "The aorta is tortuous and ectatic"
        is_last = not (after or term.trail or ambiguous or segment.has_own_subject)
        if index and is_last and segments[index - 1].has(Cue.NORMAL) and segments[index - 1].has(Cue.VERB):
            # "The heart is normal in position but enlarged"
            yield _anatomy(list(takewhile(lambda earlier: not earlier.is_any(Cue.VERB), segments[index - 1].terms)))


def resolve_descriptors(terms: Sequence[Term], lexicon: Lexicon, opening: Sequence[Word] = ()) -> None:
    """Turn each descriptor that has its anatomy into the finding that they name."""
    if not any(term.descriptors for term in terms):
        return
    for term in terms:  # In "calcified and tortuous aorta", the second finding holds the anatomy of the first.
        term.anatomy += tuple(place for name in term.findings for place in lexicon.findings[name].implied)
    segments = split_segments(terms, opening)
    resolved = []
    for index, segment in enumerate(segments):
        for position, term in enumerate(segment.terms):
            for descriptor in (lexicon.file.descriptors[name] for name in term.descriptors):
                partners = _partners(segments, index, position, is_noun=bool(descriptor.alone))
                named = ([descriptor.of[name] for name in anatomy if name in descriptor.of] for anatomy in partners)
                findings = next(filter(None, named), [])
                if (
                    not findings
                    and descriptor.alone
                    and _stands_alone(segments, index, term, descriptor.alone, lexicon)
                ):
                    findings = [descriptor.alone]
                if findings:
                    resolved.append((term, findings, descriptor.modifier))
                    break
    for term, findings, modifier in resolved:
        term.findings = tuple(dict.fromkeys(findings))
        term.modifiers = (modifier,) if modifier else ()
        term.cues = frozenset()
