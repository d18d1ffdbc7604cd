"""Findings that are written as anatomy and a descriptor: "the heart is enlarged", "tortuous aorta"."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from cxr_report.clinical.annotator.segments import INFERENCES, Segment, coordinated, split_segments
from cxr_report.clinical.annotator.terms import Term
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.lexicon.file_format import Cue


def _anatomy(terms: Sequence[Term]) -> list[str]:
    return [name for term in terms for name in term.anatomy]


def _nearest(terms: Sequence[Term]) -> Sequence[Term]:
    """The terms after the last "normal", which has used up the anatomy before it."""
    return list(takewhile(lambda term: not term.is_any(Cue.NORMAL), reversed(terms)))[::-1]


def _partners(segments: Sequence[Segment], index: int, position: int, is_noun: bool) -> Iterator[list[str]]:
    """The anatomy that a descriptor may speak of, likeliest first."""
    segment = segments[index]
    term, before, after = segment.terms[position], segment.terms[:position], segment.terms[position + 1 :]
    # "Large" and "increased" have other uses: "large mediastinal mass" says nothing of the mediastinum's size.
    ambiguous = bool(term.modifiers) or term.is_any(Cue.PERSISTENCE)
    ahead = list(takewhile(lambda later: not (later.findings or later.is_any(Cue.NORMAL, Cue.NEGATION)), after))
    if len(ahead) < len(after) and after[len(ahead)].findings and not any(later.cues for later in ahead):
        yield [] if ambiguous else _anatomy(ahead)
        return
    yield from (list(later.anatomy) for later in reversed(ahead))
    if (ahead and ahead[0].anatomy) or (ambiguous and segment.findings):
        return
    if _anatomy(before):
        yield _anatomy(_nearest(coordinated(segments, index, before)))
        return
    if _anatomy(ahead):
        return
    for following in takewhile(lambda later: later.continues_list, segments[index + 1 : index + 3]):
        if not segment.has(Cue.VERB) and any(later.descriptors or later.findings for later in following.terms[:2]):
            yield _anatomy(following.terms)  # "Ectatic and tortuous aorta"
    reaches_back = is_noun or not (segment.follows(Cue.WITH) or (ambiguous and segment.follows(Cue.COMMA)))
    if reaches_back and not segment.follows(*INFERENCES):
        subjects = (earlier.terms for earlier in reversed(segments[:index]) if _anatomy(earlier.terms))
        yield _anatomy(_nearest(next(subjects, [])))  # "The aorta is tortuous and ectatic"


def resolve_descriptors(terms: Sequence[Term], lexicon: Lexicon) -> None:
    """Turn each descriptor that has its anatomy into the finding that they name."""
    if not any(term.descriptors for term in terms):
        return
    for term in terms:  # In "calcified and tortuous aorta", the second finding holds the anatomy of the first.
        term.anatomy += tuple(place for name in term.findings for place in lexicon.findings[name].implied)
    segments = split_segments(terms)
    resolved = []
    for index, segment in enumerate(segments):
        for position, term in enumerate(segment.terms):
            for descriptor in (lexicon.file.descriptors[name] for name in term.descriptors):
                partners = _partners(segments, index, position, is_noun=bool(descriptor.alone))
                named = ([descriptor.of[name] for name in anatomy if name in descriptor.of] for anatomy in partners)
                if findings := next(filter(None, named), [descriptor.alone] if descriptor.alone else []):
                    resolved.append((term, findings, descriptor.modifier))
                    break
    for term, findings, modifier in resolved:
        term.findings = tuple(dict.fromkeys(findings))
        term.modifiers = (modifier,) if modifier else ()
        term.cues = frozenset()
