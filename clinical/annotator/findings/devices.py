"""Where a device lies, and whether it belongs there."""

from collections.abc import Sequence

from cxr_report.clinical.annotator.results import Placement, Position
from cxr_report.clinical.annotator.text.words import Word
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.lexicon.file_format import Cue, Device
from cxr_report.clinical.lexicon.vocabulary import Kind

_ROUTE = frozenset({"via", "through", "from", "approach"})
_AWAY = frozenset({"above", "below", "beyond", "past", "short", "outside", "near", "to"})
_NO_PLACE = frozenset({"upper", "anterior", "sided", "side", "chamber"})


def position_of(
    device: Device, words: Sequence[Word], before: Sequence[Word], distances: Sequence[float], lexicon: Lexicon
) -> Position | None:
    """Judge the `words` that follow a device's name, and those just `before` it. None where they give no position."""
    stated = _undenied(words)
    tip = next((index for index, word in enumerate(stated) if word.has(Cue.ASIDE)), 0)
    ends = _landmarks(stated[tip:], lexicon) or _landmarks(stated, lexicon)
    landmarks = tuple(dict.fromkeys(name for name, _ in ends))
    good = bool(ends) and all(name in device.belongs_in and exact for name, exact in ends)
    if any(word.kind == Kind.MISPLACED for word in [*_undenied(before), *stated]):
        return Position(Placement.MISPLACED, landmarks)
    if any(name in device.misplaced_in for name in landmarks):
        return Position(Placement.MISPLACED, landmarks)
    if good and device.distance and not all(device.distance[0] <= mm <= device.distance[1] for mm in distances):
        return Position(Placement.MISPLACED, landmarks)
    approved = any(word.kind == Kind.NORMAL and word.text not in ("intact", "clear") for word in [*before, *stated])
    if good or approved:
        return Position(Placement.SATISFACTORY, landmarks)
    names_place = any(word.kind == Kind.STRUCTURE and word.text not in _NO_PLACE for word in stated)
    return Position(Placement.UNCLEAR, landmarks) if device.belongs_in and (ends or names_place) else None


def _undenied(words: Sequence[Word]) -> list[Word]:
    """Without what is denied: "is not coiled in the esophagus"."""
    kept, denied = [], False
    for word in words:
        denied = word.has(Cue.NEGATION) or (denied and not word.has(Cue.COMMA, Cue.STOP, Cue.WITH, Cue.AND))
        if not denied:
            kept.append(word)
    return kept


def _landmarks(words: Sequence[Word], lexicon: Lexicon) -> list[tuple[str, bool]]:
    """The landmarks at which a device or its parts end, and whether it is at each and not merely above or below it."""
    texts = [word.text for word in words]
    found = []
    for start, stop, name in lexicon.landmarks.find(texts):
        lead = [text for text in texts[max(start - 4, 0) : start] if text not in ("the", "a", "left", "right")][-1:]
        if _ROUTE.isdisjoint([*lead, *texts[stop : stop + 1]]):
            found.append((name, _AWAY.isdisjoint(lead)))
    return found
