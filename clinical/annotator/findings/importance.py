"""How much one mention matters. The levels are the lexicon's, and this is the only place that adjusts them."""

from collections.abc import Collection, Sequence

from cxr_report.clinical.annotator.results import Change, Mention, Placement
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.schema import Importance, Status

_PLACEMENTS = {Placement.MISPLACED: Importance.CRITICAL, Placement.UNCLEAR: Importance.SIGNIFICANT}
_LARGE_MM = 20


def weigh(
    mention: Mention, wording: Collection[str], explanations: Sequence[Importance], lexicon: Lexicon
) -> Importance:
    """`wording` has the words that name and describe it, and `explanations` the importance of what it suggests."""
    entry = lexicon.findings.get(mention.name)
    if entry is None:
        return Importance.INCIDENTAL
    if not mention.is_positive:
        gone = mention.change == Change.RESOLVED
        return Importance.NOTABLE if gone and (entry.importance or entry.device) else Importance.INCIDENTAL
    said = {*wording, *mention.modifiers, *mention.locations, mention.change}
    level = max((level for key, level in entry.when.items() if key in said), default=entry.importance)
    if mention.status == Status.UNCERTAIN:  # "Possibly an old fracture" does not settle it.
        level = max(level, min(entry.importance, Importance.NOTABLE))
    if entry.sign and explanations:
        level = max(min(level, Importance.NOTABLE), *explanations)
    if entry.device:
        if mention.position and mention.position.placement in _PLACEMENTS:
            return _PLACEMENTS[mention.position.placement]
        return level
    if mention.change in (Change.NEW, Change.LARGER) or max(mention.measurements, default=0) >= _LARGE_MM:
        return max(level, entry.importance, Importance.SIGNIFICANT)
    if level < Importance.SIGNIFICANT and not set(mention.severity).isdisjoint(lexicon.file.aggravating):
        return Importance(level + 1)
    return level


def is_harmless(mention: Mention, lexicon: Lexicon) -> bool:
    """Whether "no acute abnormality" may stand beside it: it is incidental, or beyond dispute chronic and mild."""
    if mention.importance != Importance.NOTABLE:
        return not mention.importance
    harmless = lexicon.findings[mention.name].harmless
    if not mention.is_positive or not set(mention.severity).isdisjoint(lexicon.file.alarming):
        return False
    return harmless if isinstance(harmless, bool) else not {*mention.modifiers, mention.change}.isdisjoint(harmless)
