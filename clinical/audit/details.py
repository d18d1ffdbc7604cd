"""Compares the details of a conclusion with those of the findings that it is drawn from."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple, TypeVar

from cxr_report.clinical.annotator import Change, Placement
from cxr_report.clinical.audit.claims import Claim
from cxr_report.clinical.audit.results import Kind
from cxr_report.clinical.audit.rules import ALIKE, APART, OPPOSITES, STEPS
from cxr_report.clinical.facts import merge_sides

Value = TypeVar("Value")

_GROWING = {Change.NEW, Change.LARGER}
_CHANGE_WORDS = {Change.LARGER: "larger or worse", Change.SMALLER: "smaller or better", Change.STABLE: "unchanged"}
_ROUNDED_FROM_MM = 15


class DetailMatch(NamedTuple):
    """One detail that both sections give, in words for each."""

    kind: Kind
    agrees: bool
    seen: str
    concluded: str


def union(claims: Iterable[Claim], detail: Callable[[Claim], Iterable[Value]]) -> set[Value]:
    return {value for claim in claims for value in detail(claim)}


def shares_side(one: Claim, other: Claim) -> bool:
    return not (one.sides and other.sides) or not one.sides.isdisjoint(other.sides)


def shares_place(one: Claim, other: Claim) -> bool:
    return not (one.places and other.places) or any((a, b) not in APART for a in one.places for b in other.places)


def side_name(sides: Iterable[str]) -> str:
    return merge_sides(sorted(sides))[0]


def is_among(size: float, sizes: Collection[float]) -> bool:
    """Whether a size in millimetres is one of these, or one of them rounded to a centimetre or to a half."""
    if size in sizes:
        return True
    slack = 0.5 if size < _ROUNDED_FROM_MM or size % 5 else 2 if size % 10 else 4
    return any(size + tenths / 10 in sizes for tenths in range(-int(slack * 10), int(slack * 10) + 1))


def in_words(sizes: Iterable[float]) -> str:
    return " and ".join(f"{size:g}" for size in sorted(sizes)[:4]) + " mm"


def compare_details(concluded: Claim, seen: Sequence[Claim]) -> list[DetailMatch]:
    """`seen` has the claims of the findings at the conclusion's side and place."""
    alike = [claim for claim in seen if claim.name == concluded.name]
    verdicts = (
        _position(concluded, seen),
        _size(concluded, seen),
        _change(concluded, alike or seen),
        _severity(concluded, alike),
        _kind(concluded, alike),
        _level(concluded, alike),
    )
    return [verdict for verdict in verdicts if verdict]


def _size(concluded: Claim, seen: Sequence[Claim]) -> DetailMatch | None:
    sizes = union(seen, lambda claim: claim.sizes)
    if not (sizes and concluded.sizes):
        return None
    # Advice has distances of its own: "withdraw by 3 cm".
    agrees = (any if concluded.advised else all)(is_among(size, sizes) for size in concluded.sizes)
    return DetailMatch(Kind.SIZE, agrees, in_words(sizes), in_words(concluded.sizes))


def _severity(concluded: Claim, seen: Sequence[Claim]) -> DetailMatch | None:
    before, after = union(seen, lambda claim: claim.modifiers) & STEPS.keys(), concluded.modifiers & STEPS.keys()
    if not (before and after):
        return None
    agrees = not {STEPS[degree] for degree in before}.isdisjoint(STEPS[degree] for degree in after)
    return DetailMatch(
        Kind.SEVERITY, agrees, *(" to ".join(sorted(each, key=list(STEPS).index)) for each in (before, after))
    )


def _kind(concluded: Claim, seen: Sequence[Claim]) -> DetailMatch | None:
    """Displaced or not, and old or not."""
    before = union(seen, lambda claim: claim.modifiers)
    for one, other in OPPOSITES:
        if one in concluded.modifiers and one not in before and other in before:
            return DetailMatch(Kind.SEVERITY, False, other, one)
    said_acute = any("acute" in sentence.lower() for sentence in concluded.sentences) and not concluded.settled
    if said_acute and seen and all(claim.settled for claim in seen):
        return DetailMatch(Kind.CHANGE, False, "old", "acute")
    return None


def _level(concluded: Claim, seen: Sequence[Claim]) -> DetailMatch | None:
    levels = union(seen, lambda claim: claim.levels)
    if not (levels and concluded.levels):
        return None
    words = (f"at level {', '.join(sorted(each)[:4])}" for each in (levels, concluded.levels))
    return DetailMatch(Kind.LOCATION, not levels.isdisjoint(concluded.levels), *words)


def _change(concluded: Claim, seen: Sequence[Claim]) -> DetailMatch | None:
    changes = union(seen, lambda claim: claim.changes)
    if not (changes and concluded.changes):
        return None
    agrees = bool(changes & concluded.changes or (changes & _GROWING and concluded.changes & _GROWING))
    words = (
        " and ".join(_CHANGE_WORDS.get(change, change) for change in sorted(each))
        for each in (changes, concluded.changes)
    )
    return DetailMatch(Kind.CHANGE, agrees, *words)


def _position(concluded: Claim, seen: Sequence[Claim]) -> DetailMatch | None:
    placements, landmarks = union(seen, lambda claim: claim.placements), union(seen, lambda claim: claim.landmarks)
    if not (placements and concluded.placements):
        return None
    if landmarks and concluded.landmarks:
        pairs = ((one, other) for one in landmarks for other in concluded.landmarks)
        if not any(one == other or (one, other) in ALIKE for one, other in pairs):
            return DetailMatch(Kind.POSITION, False, _where(landmarks), _where(concluded.landmarks))
    good, bad = Placement.SATISFACTORY, Placement.MISPLACED
    if concluded.placements == {good} and bad in placements and (good not in placements or not concluded.landmarks):
        return DetailMatch(Kind.POSITION, False, "misplaced", "well placed")
    return DetailMatch(
        Kind.POSITION, not (concluded.placements == {bad} and placements == {good}), "well placed", "misplaced"
    )


def _where(landmarks: Iterable[str]) -> str:
    return " and ".join(name if " the " in name else f"in the {name}" for name in sorted(landmarks))
