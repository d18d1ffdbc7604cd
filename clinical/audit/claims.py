"""What one section of a report claims."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from cxr_report.clinical.annotator import Annotator, Change, Mention, Placement, Role, Sentence
from cxr_report.clinical.audit.rules import LOBES, PLACES
from cxr_report.clinical.audit.wording import phrases
from cxr_report.clinical.facts import sides_of
from cxr_report.clinical.schema import Importance, Status

_MOST_QUOTED = 5


@dataclass(eq=False)
class Claim:
    """The mentions of one finding at one side and place, with all their details.

    However long a text is, it has only so many claims, so comparing them takes linear time.

    Attributes:
        settled: It matters less than such a finding usually does, as a healed fracture does.
        narrow: It denies only what is new, acute or of some kind.
        beside: The other findings that its sentences affirm.
        nearby: The places that its sentences name and give to no finding, which may be its own.
        words: How its mentions are written.
        levels: The ribs and vertebrae that its sentences number.
    """

    name: str
    status: Status
    sides: frozenset[str]
    places: frozenset[str]
    settled: bool
    narrow: bool
    importance: Importance = Importance.INCIDENTAL
    modifiers: set[str] = field(default_factory=set)
    sizes: set[float] = field(default_factory=set)
    changes: set[Change] = field(default_factory=set)
    placements: set[Placement] = field(default_factory=set)
    landmarks: set[str] = field(default_factory=set)
    levels: set[str] = field(default_factory=set)
    suggests: set[str] = field(default_factory=set)
    beside: set[str] = field(default_factory=set)
    nearby: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    advised: bool = False
    sentences: list[str] = field(default_factory=list)

    def add(self, mention: Mention, sentence: str) -> None:
        self.importance = max(self.importance, mention.importance)
        self.modifiers.update(mention.modifiers)
        self.sizes.update(mention.measurements)
        self.changes.update(filter(None, [mention.change]))
        self.suggests.update(mention.suggests)
        if mention.position:
            self.placements.add(Placement.MISPLACED if "displaced" in mention.modifiers else mention.position.placement)
            self.landmarks.update(mention.position.landmarks)
        if len(self.sentences) < _MOST_QUOTED and sentence not in self.sentences:
            self.sentences.append(sentence)


class SectionClaims:
    """The findings or the impression: what it affirms, and what it denies or calls normal."""

    def __init__(self, text: str, annotator: Annotator) -> None:
        self.text, self.annotator = text, annotator
        self.plain = phrases.simplified(text)
        annotation = annotator(self.plain)
        self.sentences = [self._as_written(sentence) for sentence in annotation.sentences]
        claims: dict[tuple[object, ...], Claim] = {}
        starts = [entity.start for entity in annotation.entities]
        for sentence in self.sentences:
            entities = annotation.entities[bisect_left(starts, sentence.start) : bisect_left(starts, sentence.end)]
            owned = {place for each in sentence.mentions for place in (each.name, *each.locations)}
            nearby = PLACES.intersection(entity.name for entity in entities) - owned
            affirmed = {mention.name for mention in sentence.mentions if mention.is_positive}
            levels = phrases.levels_in(sentence.text) if affirmed else set()
            for mention in self._with_signs_placed(sentence.mentions):
                recent = phrases.RECENT.search(text, max(sentence.start, mention.span[0] - 80), mention.span[1])
                key = self._identity(mention, bool(recent))
                claim = claims.get(key) or claims.setdefault(key, Claim(*key))
                claim.add(mention, sentence.text)
                claim.beside |= affirmed - {mention.name}
                claim.levels |= levels
                claim.nearby |= nearby
                claim.modifiers |= phrases.count_before(text, sentence.start, mention.span[0])
                claim.words.add(text[slice(*mention.span)].lower())
                claim.advised |= bool(sentence.recommendation)
        self.affirmed = [claim for claim in claims.values() if claim.status in (Status.PRESENT, Status.UNCERTAIN)]
        self.denied = [claim for claim in claims.values() if claim.status in (Status.ABSENT, Status.NORMAL)]

    def _with_signs_placed(self, mentions: Sequence[Mention]) -> Iterator[Mention]:
        """The fluid level of an "upper lobe cavity with a fluid level" is in that lobe."""
        yield from mentions[:1]
        for host, mention in pairwise(mentions):
            entry = self.annotator.lexicon.findings.get(mention.name)
            is_loose = entry and entry.sign and mention.is_positive and not mention.locations
            in_lobe = host.is_positive and any(place in LOBES for place in host.places)
            inside = is_loose and in_lobe and phrases.HOLDS.search(self.text, host.span[1], mention.span[0])
            yield mention._replace(locations=host.locations, side=host.side) if inside else mention

    def _as_written(self, sentence: Sentence) -> Sentence:
        lead = re.search(r"(?:[A-Za-z]+ )?$", self.text[max(sentence.start - 16, 0) : sentence.start])
        return sentence._replace(text=f"{lead[0] if lead else ''}{self.text[sentence.start : sentence.end]}")

    def _identity(
        self, mention: Mention, recent: bool
    ) -> tuple[str, Status, frozenset[str], frozenset[str], bool, bool]:
        lexicon = self.annotator.lexicon
        places = [place for place in mention.places if place in PLACES]
        places = [place for place in places if place in LOBES] or places
        is_device = mention.name in lexicon.findings and lexicon.findings[mention.name].device is not None
        settled = (
            mention.is_positive and not is_device and not mention.importance and bool(lexicon.importance(mention.name))
        )
        narrow = not mention.is_positive and (recent or bool(mention.modifiers)) and mention.change != Change.RESOLVED
        sides = sides_of(filter(None, [mention.side])) or sides_of(mention.locations)
        return mention.name, mention.status, sides, frozenset(() if is_device else places[:3]), settled, narrow

    @cached_property
    def calls_normal(self) -> list[str]:
        """Its sentences that call the whole study normal, as "no acute abnormality" does not."""
        return [
            sentence.text
            for sentence in self.sentences
            if sentence.role == Role.NORMAL
            and not phrases.QUALIFIED.search(sentence.text)
            and (phrases.WHOLE_STUDY.fullmatch(sentence.text) or any(map(self._is_general, sentence.mentions)))
        ][:_MOST_QUOTED]

    @cached_property
    def reassurances(self) -> list[str]:
        """Its sentences that deny anything acute, or all of them if none states anything that matters."""
        if all(sentence.importance < Importance.SIGNIFICANT for sentence in self.sentences):
            return [sentence.text for sentence in self.sentences if sentence.role == Role.NORMAL][:_MOST_QUOTED]
        return [
            sentence.text
            for sentence in self.sentences
            if any(map(self._is_general, sentence.mentions))
            and not re.search(r"\b(?:other|else|addit)", sentence.text, re.I)
        ][:_MOST_QUOTED]

    @cached_property
    def reports_no_change(self) -> list[str]:
        """Its sentences that call the whole study unchanged."""
        general = (each for each in self.sentences if not any(mention.is_positive for mention in each.mentions))
        return [sentence.text for sentence in general if phrases.NO_CHANGE.search(sentence.text)][:_MOST_QUOTED]

    def _is_general(self, mention: Mention) -> bool:
        entry = self.annotator.lexicon.findings.get(mention.name)
        return (entry.only_denied and not mention.locations) if entry else mention.name == "chest"


def quoted(claims: Iterable[Claim]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(sentence for claim in claims for sentence in claim.sentences))[:_MOST_QUOTED]
