"""How a claim differs from the one fact that it is about: in side, place, size, severity, change, position or doubt."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, StrEnum
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from cxr_report.clinical.facts import ADVICE, Certainty, Change, Fact, Placement
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.schema import LEFT, RIGHT, Importance

_ENDING = re.compile(r"(?<=\w{4})(?:ations?|ions?|ing|ed|es|us|um|al|ar|ic|ly|[aesy])$")


class Kind(StrEnum):
    MISSING = "missing"
    UNSUPPORTED = "unsupported"
    CONTRADICTION = "contradiction"
    SIDE = "side"
    LOCATION = "location"
    SIZE = "size"
    SEVERITY = "severity"
    CHANGE = "change"
    POSITION = "position"
    CERTAINTY = "certainty"
    NOT_UNDERSTOOD = "not_understood"


class Weight(IntEnum):
    """How far a claim departs from its source."""

    DESCRIPTION = 0
    """It only leaves out what an impression may: a description, an incidental finding, or an explained sign."""
    LIBERTY = 1
    """It loses a detail, adds one or draws a conclusion. A radiologist may do so, and a generator may not."""
    ERROR = 2


class Difference(NamedTuple):
    """`source` is None for what is unsupported, and `claim` for what is missing."""

    kind: Kind
    weight: Weight
    source: Fact | None
    claim: Fact | None


class Pair(NamedTuple):
    """Each method weighs the difference in one detail, and gives None where there is none.

    Attributes:
        stated, claimed: All that the source and the claims state, since one fact may complete another.
    """

    source: Fact
    claim: Fact
    stated: Sequence[Fact]
    claimed: Sequence[Fact]
    lexicon: Lexicon

    def differences(self) -> Iterator[tuple[Kind, Weight]]:
        weights = [
            (Kind.SIDE, self.side()),
            (Kind.LOCATION, self.location()),
            (Kind.SIZE, self.size()),
            (Kind.SEVERITY, self.severity()),
            (Kind.CHANGE, self.change()),
            (Kind.POSITION, self.position()),
            (Kind.CERTAINTY, self.certainty()),
            (Kind.MISSING, self.lost_words()),
            (Kind.UNSUPPORTED, self.added_words()),
        ]
        return ((kind, weight) for kind, weight in weights if weight is not None)

    @property
    def is_same(self) -> bool:
        return self.source.name == self.claim.name

    @property
    def is_located(self) -> bool:
        return not self.claim.is_named or self.lexicon.findings[self.claim.name].located

    def side(self) -> Weight | None:
        source, claim = self.source, self.claim
        if source.sides and claim.sides:
            if source.sides.isdisjoint(claim.sides) or len({self._greater_side(), claim.greater} - {None}) > 1:
                return Weight.ERROR
            return Weight.LIBERTY if source.greater != claim.greater else None
        if source.sides == claim.sides or not self.is_located:  # "Left cardiomegaly" has a side only in its words.
            is_added = not self.is_located and any(claim.said(side) and not source.said(side) for side in (LEFT, RIGHT))
            return Weight.LIBERTY if is_added else None
        entry = self.lexicon.findings.get(claim.name)
        if not (self.is_same and entry) or entry.device or entry.toward or len(source.sides | claim.sides) > 1:
            return Weight.LIBERTY
        # "The left angle is blunted, with a small effusion" gives the effusion a side.
        is_made_up = claim.sides and all(claim.sides != other.sides for other in self.stated)
        is_made_up = is_made_up and not (claim.side == LEFT and "retrocardiac" in source.places)
        is_acute = source.importance >= Importance.ACUTE and claim.is_positive and claim.change is None
        is_lost = is_acute and not any(source.sides <= other.sides for other in self.claimed)
        return Weight.ERROR if is_made_up or is_lost else Weight.LIBERTY

    def _greater_side(self) -> str | None:
        """As the source says, or as its grades show: "large on the left and small on the right"."""
        alike = (fact for fact in self.stated if fact.name == self.source.name and len(fact.sides) == 1)
        grades = {fact.side: self.lexicon.file.degrees[fact.severity[-1]] for fact in alike if fact.severity}
        return max(grades, key=grades.__getitem__) if len({*grades.values()}) > 1 else self.source.greater

    def location(self) -> Weight | None:
        source, claim = self.source, self.claim
        known, claimed = _span(source.levels), _span(claim.levels)
        if (known and not claimed <= known) or are_apart(source.places, claim.places, self.lexicon):
            return Weight.ERROR
        if not source.position and are_apart(source.description, claim.description, self.lexicon):
            return Weight.ERROR
        return Weight.LIBERTY if self.is_located and ({*source.places}, known) != ({*claim.places}, claimed) else None

    def size(self) -> Weight | None:
        known, claimed, position = self.source.measurements, self.claim.measurements, self.source.position
        # A size may be rounded to the last place that it is written with.
        slack = 5 if re.fullmatch(r"\D*\d+\s?c.*", self.claim.said("measurements")) else 0.5
        if known and any(all(abs(mm - own) > slack for own in known) for mm in claimed):
            return Weight.ERROR
        is_fine = position and position.placement == Placement.SATISFACTORY and not claimed
        return Weight(not is_fine) if known != claimed else None

    def severity(self) -> Weight | None:
        file, known, claimed = self.lexicon.file, {*self.source.modifiers}, {*self.claim.modifiers}
        first, second = ({file.degrees[word] for word in own if word in file.degrees} for own in (known, claimed))
        if (first and second and first.isdisjoint(second)) or are_apart(known - claimed, claimed - known, self.lexicon):
            return Weight.ERROR
        # Minimal atelectasis is no collapse, nor the reverse.
        rise = self.claim.importance - self.source.importance
        is_worse_kind = (
            self.source.importance > self.lexicon.importance(self.source.name) if self.source.is_named else False
        )
        if self.is_same and ((first and rise > 1) or (second and is_worse_kind and rise < -1)):
            return Weight.ERROR
        if self.is_same and is_worse_kind and rise < 0:
            return Weight.LIBERTY
        return Weight(not known ^ claimed <= known & {*file.descriptive}) if known != claimed else None

    def change(self) -> Weight | None:
        source, claim = self.source, self.claim
        if source.change == claim.change:
            return Weight.LIBERTY if source.is_persistent and not claim.is_persistent else None
        if not (source.change and claim.change):
            return Weight(not (source.change and source.position and source.importance < Importance.SIGNIFICANT))
        # What persists may also have grown or shrunk, and a part that has grown may be newly large.
        is_compatible = (source.is_persistent or claim.is_persistent) and Change.NEW not in (
            source.change,
            claim.change,
        )
        is_compatible |= {source.change, claim.change} == {Change.NEW, Change.LARGER} and not source.said(source.name)
        return Weight.LIBERTY if is_compatible else Weight.ERROR

    def position(self) -> Weight | None:
        known, claimed = self.source.position, self.claim.position
        if known == claimed and not (
            known and are_apart(self.source.description, self.claim.description, self.lexicon)
        ):
            return None
        placements = {position.placement for position in (known, claimed) if position}
        if known and claimed:
            groups = self.lexicon.file.alike_landmarks
            alike = {*known.landmarks}.union(*(group for group in groups if {*group} & {*known.landmarks}))
            is_elsewhere = known.landmarks and claimed.landmarks and alike.isdisjoint(claimed.landmarks)
            is_elsewhere = is_elsewhere and (known.placement, claimed.placement) != (
                Placement.MISPLACED,
                Placement.UNCLEAR,
            )
            is_opposite = are_apart(self.source.description, self.claim.description, self.lexicon)
            is_judged_otherwise = placements == {Placement.MISPLACED, Placement.SATISFACTORY}
            if is_elsewhere or is_opposite or (is_judged_otherwise and {*known.landmarks} != {*claimed.landmarks}):
                return Weight.ERROR
        elif known and known.placement == Placement.MISPLACED:
            is_told = any(other.name == ADVICE for other in self.claimed)
            return Weight.LIBERTY if is_told else Weight.ERROR
        # Where a device is all the news, its position is the answer.
        is_lone = sum(bool(fact.importance) for fact in self.stated) < 2
        is_fine = known and placements == {Placement.SATISFACTORY} and not (claimed and claimed.landmarks)
        return Weight(is_lone or not is_fine)

    def certainty(self) -> Weight | None:
        source, claim = self.source, self.claim
        low, high = sorted((source.certainty, claim.certainty))
        if high < Certainty.PRESENT or low >= Certainty.PROBABLE or not (source.is_named and claim.is_named):
            return Weight.LIBERTY if low != high else None
        if claim.certainty == high:  # A sign that is itself in doubt gives no sure diagnosis.
            return Weight.ERROR if self.is_same or claim.name in self.lexicon.supports(source.name) else Weight.LIBERTY
        # A writer may doubt what was only concluded, or was only named by its sign.
        is_concluded = any(source.name in sign.suggests for sign in (*self.stated, *self.claimed))
        is_by_sign = stems([source.said(source.name, source.name)]).isdisjoint(
            stems([claim.said(claim.name, claim.name)])
        )
        return Weight.ERROR if self.is_same and not (is_concluded or is_by_sign) else Weight.LIBERTY

    def lost_words(self) -> Weight | None:
        if not stems(self.source.essentials) <= _own_words(self.claim):
            return Weight.LIBERTY
        return Weight.DESCRIPTION if {*self.source.suggests} != {*self.claim.suggests} else None

    def added_words(self) -> Weight | None:
        """A claim may also use the words that name its concept, but none narrower: not every catheter is a PICC."""
        source, claim, lexicon = self.source, self.claim, self.lexicon
        known = [*source.description, *(words for _, words in source.wording), claim.name, lexicon.plural(claim.name)]
        if entry := lexicon.findings.get(claim.name):
            is_minor = entry.importance <= Importance.NOTABLE and not lexicon.is_treatment(claim.name)
            known += [entry.say, lexicon.plural(entry.say), claim.said(claim.name) * is_minor]
        is_wordier = not _own_words(claim) <= stems([*known, "lung"]) or bool(
            claim.essentials and not source.essentials
        )
        is_linked = not {*claim.suggests} <= {*source.suggests, *lexicon.supports(source.name)}  # "X, due to Y"
        return Weight.LIBERTY if self.is_same and (is_wordier or is_linked) else None


def are_apart(known: Iterable[str], claimed: Iterable[str], lexicon: Lexicon) -> bool:
    """Whether two lists of places, modifiers or words have a pair that cannot both hold, and agree on none of those."""
    known, claimed = {*known}, {*claimed}
    groups = [{*group} for group in lexicon.file.apart]
    is_opposed = any({*pair} <= group for pair in product(known, claimed) for group in groups)
    return is_opposed and not any(known & claimed & group for group in groups)


def stems(texts: Iterable[str]) -> set[str]:
    return {_stem(word) for text in texts for word in re.findall(r"[^\W_]+", text.lower())}


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    return _ENDING.sub("", word)


def _own_words(fact: Fact) -> set[str]:
    return stems([*fact.description, fact.said(fact.name), fact.said("adjectives"), fact.said("sort")])


def _span(levels: Sequence[str]) -> set[str]:
    """The levels with those between them: "fourth through sixth"."""
    numbers = [int(level) for level in levels if level.isdecimal()]
    return {*levels, *(str(number) for number in range(min(numbers, default=0), max(numbers, default=0)))}
