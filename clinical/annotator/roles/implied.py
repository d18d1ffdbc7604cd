"""Sentences that are harmless word by word, yet show that the study cannot be called normal.

"No new nodules" speaks of old ones, and "critical result communicated" of a result. Where the rest of the report
names what is meant, they add nothing.
"""

from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto

from cxr_report.clinical.annotator.results import Role, Sentence
from cxr_report.clinical.annotator.text.words import Word
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind, vocabulary
from cxr_report.clinical.schema import Importance, Status

_DOUBTS = (Cue.DOUBT, Cue.HEDGE, Cue.SUGGESTION, Cue.VERSUS)


class Implication(Enum):
    DOUBT = auto()
    """The harmless diagnosis may be wrong."""
    INCOMPLETE = auto()
    """The study does not show enough."""
    ALERT = auto()
    EARLIER = auto()
    """Only what is new or growing is denied."""
    UNNAMED = auto()
    """It takes a finding or a device as already named."""


def implication(sentence: Sentence, words: Sequence[Word], lexicon: Lexicon) -> Implication | None:
    if sentence.importance:
        return None
    sets, texts = vocabulary().sets, {word.text for word in words}
    if _is_doubted(sentence, words, texts):
        return Implication.DOUBT
    if is_incomplete(words):
        return Implication.INCOMPLETE
    if any(word.kind == Kind.COMMUNICATION for word in words) and not sets.alerting.isdisjoint(texts):
        return Implication.ALERT
    if not any(word.has(Cue.NEGATION, Cue.ABSENCE, Cue.NO_CHANGE) for word in words):
        is_implanted = sentence.role == Role.NORMAL and any(
            word.kind == Kind.DEVICE and word.text in sets.implanted for word in words
        )
        return Implication.UNNAMED if is_implanted else None
    grows = any(word.kind == Kind.LARGER and word.text in sets.growing for word in words)
    if grows and not any(mention.is_positive for mention in sentence.mentions):
        return Implication.EARLIER
    return next(_partial_denials(words, lexicon), None)


def weigh_implication(sentence: Sentence, implied: Implication, explained: Collection[Implication]) -> Sentence:
    """Make it significant, unless other sentences have `explained` what it implies."""
    if implied in explained:
        return sentence
    role = Role.FINDING if implied in (Implication.DOUBT, Implication.INCOMPLETE) else Role.NOT_UNDERSTOOD
    return sentence._replace(role=role, importance=Importance.SIGNIFICANT)


def explained_by(sentences: Sequence[Sentence]) -> set[Implication]:
    if any(sentence.importance >= Importance.SIGNIFICANT for sentence in sentences):
        return {Implication.ALERT, Implication.EARLIER, Implication.UNNAMED}
    names_one = any(mention.is_positive for sentence in sentences for mention in sentence.mentions)
    return {Implication.UNNAMED} if names_one else set()


def is_incomplete(words: Sequence[Word]) -> bool:
    """Whether the lungs were left out, the images are badly degraded, or there are none."""
    sets, texts = vocabulary().sets, {word.text for word in words}
    limits = {word.text for word in words if word.kind == Kind.LIMITATION}
    if not sets.uncovered.isdisjoint(limits) and "size" not in limits:
        parts = [word.text for word in words if word.kind == Kind.STRUCTURE]
        is_margin = not sets.marginal.isdisjoint(texts)
        if not is_margin and not sets.indispensable.isdisjoint(parts):
            return True
    if {"diagnostic", "value"} <= limits and not limits.isdisjoint(("limited", "reduced")):
        return True
    for at, word in enumerate(words):
        if word.text in sets.severely and any(later.text in sets.degraded for later in words[at + 1 : at + 2]):
            return True
    if not any(word.has(Cue.NEGATION) for word in words):
        return False
    is_of_this_study = all(
        word.kind in (Kind.GLUE, Kind.TECHNIQUE, Kind.CARRIER) or word.text in ("available", "chest") for word in words
    )
    return is_of_this_study and not sets.acquired.isdisjoint(texts) and sets.optional.isdisjoint(texts)


def _is_doubted(sentence: Sentence, words: Sequence[Word], texts: set[str]) -> bool:
    """A possible granuloma is possibly a tumour. Possible osteopenia is nothing worse."""
    sets = vocabulary().sets
    if not any(word.has(*_DOUBTS) and word.kind != Kind.COMPARISON for word in words):
        return False
    doubted = [mention for mention in sentence.mentions if mention.status == Status.UNCERTAIN]
    if doubted:
        return any(sets.unmistakable.isdisjoint(mention.name.split()) for mention in doubted)
    if any(mention.is_positive for mention in sentence.mentions):
        return False
    return sentence.role == Role.INCIDENTAL or not texts.isdisjoint(("artifact", "artefact", "overlap"))


def _partial_denials(words: Sequence[Word], lexicon: Lexicon) -> Iterator[Implication]:
    """A new consolidation would be the only one, as the last has cleared. Nodules and fractures stay."""
    sets = vocabulary().sets
    for at, word in enumerate(words):
        if word.text not in ("new", "newly") and word.text not in sets.further:
            continue
        rest = words[at + 1 :] or words[:at]
        named = next((later for later in rest if later.names_finding or later.text in sets.lasting), None)
        if named is None:
            continue
        names = named.term.findings if named.term else ()
        own = named.term.words if named.term else [named]
        if any(each.text in sets.lasting for each in own) or not all(map(lexicon.is_acute, names)):
            if word.text not in sets.further:
                yield Implication.EARLIER
            elif not any(earlier.names_finding for earlier in words[:at]):  # "No mass or other lesion"
                yield Implication.UNNAMED
