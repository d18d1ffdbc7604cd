"""Details that differ between two sections, whatever they belong to: the lexicon need not know it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter, ne
from typing import NamedTuple

from cxr_report.clinical.annotator.findings.details import measurements_in
from cxr_report.clinical.audit.details import in_words, is_among
from cxr_report.clinical.audit.results import Discrepancy, Kind
from cxr_report.clinical.audit.rules import APART, STEPS
from cxr_report.clinical.audit.wording.lines import Line
from cxr_report.clinical.audit.wording.phrases import LIMIT, TOWARDS, WORSE_ON


class _Trait(NamedTuple):
    kind: Kind
    of: Callable[[Line], frozenset[str]]
    opposed: Callable[[str, str], bool]


_TRAITS = (
    _Trait(Kind.SIDE, attrgetter("sides"), ne),
    _Trait(Kind.LOCATION, attrgetter("places"), lambda one, other: (one, other) in APART),
    _Trait(Kind.SEVERITY, attrgetter("degrees"), lambda one, other: abs(STEPS[one] - STEPS[other]) > 1),
    _Trait(Kind.CHANGE, attrgetter("trends"), ne),
    _Trait(Kind.POSITION, attrgetter("placements"), ne),
)


def opposites(seen: Sequence[Line], concluded: Sequence[Line]) -> Iterator[Discrepancy]:
    for trait in _TRAITS:
        yield from _opposite_traits(trait, seen, concluded)
    yield from _opposite_leanings(seen, concluded)
    yield from _other_sizes(seen, concluded)


def _opposite_traits(trait: _Trait, seen: Sequence[Line], concluded: Sequence[Line]) -> Iterator[Discrepancy]:
    """A sentence of the impression against all those of the findings that share a word with it.

    With no word shared, findings all about one side still do not lead to an impression about the other.
    """
    values: defaultdict[str, set[str]] = defaultdict(set)
    first: dict[str, Line] = {}
    for line in filter(trait.of, seen):
        for stem in [*line.stems, *[""] * (trait.kind == Kind.SIDE)]:
            values[stem] |= trait.of(line)
            first.setdefault(stem, line)
    for line in filter(trait.of, concluded):
        shared = sorted(stem for stem in line.stems if stem in values) or [""] * ("" in values)
        before, after = {value for stem in shared for value in values[stem]}, trait.of(line)
        if before and all(trait.opposed(one, other) for one in before for other in after):
            message = f'The impression says "{min(after)}" where the findings say "{min(before)}".'
            yield _flag(trait.kind, message, first[shared[0]], line)


def _opposite_leanings(seen: Sequence[Line], concluded: Sequence[Line]) -> Iterator[Discrepancy]:
    """Which way something is pushed, and on which side it is worse."""
    for pattern, what in ((TOWARDS, "A shift is to"), (WORSE_ON, "A finding is worse on")):
        earlier, later = _leanings(pattern, seen), _leanings(pattern, concluded)
        if len(earlier) == len(later) == 1 and earlier.keys() != later.keys():
            (before, first), (after, second) = *earlier.items(), *later.items()
            message = f"{what} the {after} in the impression, but the {before} in the findings."
            if pattern is TOWARDS or first.stems & second.stems:
                yield _flag(Kind.SIDE, message, first, second)


def _leanings(pattern: re.Pattern[str], lines: Iterable[Line]) -> dict[str, Line]:
    found = ((match[match.lastindex or 0], line) for line in lines for match in pattern.finditer(line.sentence.text))
    return {"left" if side.split()[-1][0] in "lL" else "right": line for side, line in found}


def _other_sizes(seen: Sequence[Line], concluded: Sequence[Line]) -> Iterator[Discrepancy]:
    """A size in the impression is one of those in the findings, if they give any."""
    measured = [(line, sizes) for line in seen if (sizes := _sizes(line.sentence.text))]
    known = {size for _, sizes in measured for size in sizes}
    for line in concluded if known else ():
        text = line.sentence.text.removesuffix(line.sentence.recommendation)
        if other := [size for size in _sizes(text, exact=True) if not is_among(size, known)]:
            message = f"The impression gives {in_words(other)}, which the findings do not."
            yield _flag(Kind.SIZE, message, measured[0][0], line)


def _sizes(text: str, exact: bool = False) -> list[float]:
    """The sizes in a sentence. Those that are `exact` are no limits or distances to move: "less than 1 cm"."""
    found = measurements_in(text, (0, len(text)))
    return [size for at, sizes in found if not (exact and LIMIT.search(text[max(at - 24, 0) : at])) for size in sizes]


def _flag(kind: Kind, message: str, seen: Line, concluded: Line) -> Discrepancy:
    return Discrepancy(kind, "", message, (seen.sentence.text,), (concluded.sentence.text,))
