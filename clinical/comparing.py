"""Two sets of facts to their differences. The audit prints them, and checked writing mends them.

The *source* is what is known, such as a report's findings. The *claims* are what is written from it.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum, StrEnum
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.facts import (
    ADVICE,
    OTHER,
    UNNAMED,
    WHOLE_STUDY,
    Certainty,
    Change,
    Fact,
    Placement,
    concluded,
    families,
    may_reassure,
    on_side,
)
from cxr_report.clinical.lexicon import Lexicon, default_lexicon
from cxr_report.clinical.limits import MAX_FACTS
from cxr_report.clinical.schema import Importance

_ENDING = re.compile(r"(?<=\w{4})(?:ations?|ions?|ing|ed|es|us|um|al|ar|ic|ly|[aesy])$")
_FACING = {"anterior", "posterior"}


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


class Match(NamedTuple):
    """A claim with no error, the facts that bear it out, and the details that both give."""

    claim: Fact
    sources: tuple[Fact, ...]
    details: tuple[Kind, ...] = ()


class Comparison(NamedTuple):
    differences: list[Difference]
    agreed: list[Match]


def compare(source: Iterable[Fact], claims: Iterable[Fact], lexicon: Lexicon | None = None) -> Comparison:
    """Find what the claims add to the source, leave out of it, contradict in it or change in it.

    >>> found = compare(annotate("Left effusion.").facts, annotate("Right effusion.").facts)
    >>> [difference.kind.value for difference in found.differences]
    ['side']

    Raises:
        InputError: Either has far more facts than a report, and comparing every pair would take too long.
    """
    return _Comparer(_distinct(source), _distinct(claims), lexicon or default_lexicon()).run()


def _distinct(facts: Iterable[Fact]) -> list[Fact]:
    first: dict[Fact, Fact] = {}
    for fact in facts:
        first.setdefault(fact._replace(span=(0, 0)), fact)
    if len(first) > MAX_FACTS:
        raise InputError(
            f"The text states or denies {len(first):,} things, and the limit is {MAX_FACTS}. Is it one report?"
        )
    return list(first.values())


def explains(diagnosis: Fact, sign: Fact, lexicon: Lexicon) -> bool:
    """Whether a diagnosis makes it needless to name a sign that lies with it. It never explains a measured one."""
    entry = lexicon.findings.get(diagnosis.name)
    if not (entry and diagnosis.is_positive and sign.name in entry.explains) or sign.measurements:
        return False
    is_pushed = lexicon.findings[sign.name].toward
    lies_with = sign.sides <= diagnosis.sides or (not diagnosis.sides and len(sign.sides) != 1)
    return is_pushed or (lies_with and not _are_apart(sign.places, diagnosis.places, lexicon))


def sums_up(fact: Fact, lexicon: Lexicon | None = None) -> bool:
    """Whether it speaks for the whole study, as "no acute disease" and "normal chest" do and "no mass" does not."""
    entry = (lexicon or default_lexicon()).findings.get(fact.name)
    return fact.is_negative and (fact.name == WHOLE_STUDY or bool(entry and entry.only_denied))


class _Comparer:
    def __init__(self, source: list[Fact], claims: list[Fact], lexicon: Lexicon) -> None:
        self.lexicon, self.source, self.claims = lexicon, source, claims
        self.full = {fact: fact for fact in (*source, *claims)} | _with_signs(source) | _with_signs(claims)
        self.stated = [fact for fact in source if fact.is_news]
        self.denials = [fact for fact in source if fact.is_negative]
        self.claimed = [fact for fact in claims if fact.is_news]
        self.is_reassured = any(sums_up(claim, lexicon) and OTHER not in claim.modifiers for claim in claims)
        self.is_advised = any(claim.name == ADVICE for claim in claims)
        # Where a device is all the news, its position is the answer.
        self.is_lone = sum(bool(fact.importance) for fact in self.stated) < 2

    def run(self) -> Comparison:
        differences: list[Difference] = []
        agreed = []
        for claim in self.claims:
            own, sources = self._of_statement(claim) if claim.is_news else self._of_denial(claim)
            differences += own
            if sources and all(difference.weight < Weight.ERROR for difference in own):
                agreed.append(Match(claim, tuple(sources), _shared_details(self.full[sources[0]], self.full[claim])))
        flagged = {difference.source for difference in differences if difference.weight == Weight.ERROR}
        left_out = {fact: own for fact in self.stated if fact not in flagged and (own := self._left_out(fact))}
        return Comparison(differences + [each for own in left_out.values() for each in own], agreed)

    def _backing(self, source: Fact, claim: Fact) -> Weight | None:
        """How far a claim goes beyond a fact that it could be about. None if it could not."""
        if ADVICE in (source.name, claim.name) or UNNAMED in (source.name, claim.name):
            is_alike = (source.name == ADVICE) == (claim.name == ADVICE) and _share_words(source, claim)
            return Weight(source.name != claim.name) if is_alike else None
        lexicon = self.lexicon
        is_kin = source.name in lexicon.rules_out(claim.name) or claim.name in lexicon.rules_out(source.name)
        if source.name == claim.name:
            return Weight.DESCRIPTION
        # A vague sign that is restated by itself is no grounds for a diagnosis beside it.
        is_spent = lexicon.findings[source.name].vague if source.name in lexicon.findings else False
        is_spent = (
            is_spent and bool(claim.severity) and any(c.name == source.name and not c.suggests for c in self.claims)
        )
        is_drawn = claim.name in source.suggests or (claim.name in lexicon.supports(source.name) and not is_spent)
        return Weight.LIBERTY if is_kin or is_drawn else None

    def _pairs(self, pairs: Iterable[tuple[Fact, Fact]], side: str | None) -> list[tuple[list[Difference], Fact, Fact]]:
        """The pairs of a source and a claim that could be about one thing on this side, the closest first."""
        ranked: list[tuple[tuple[int, ...], tuple[list[Difference], Fact, Fact]]] = []
        for source, claim in pairs:
            if (backing := self._backing(source, claim)) is not None and source.is_negative == claim.is_negative:
                found = self._details(self.full[source], self.full[claim], side, is_same=not backing)
                own = [Difference(kind, weight, source, claim) for kind, weight in found]
                own += [Difference(Kind.UNSUPPORTED, backing, source, claim)] * bool(backing)
                weights = [difference.weight for difference in own]
                # In one place, a finding of the same name settles the matter, whatever signs there are.
                is_elsewhere = any(d.weight == Weight.ERROR and d.kind in (Kind.SIDE, Kind.LOCATION) for d in own)
                distance = (is_elsewhere, backing, weights.count(Weight.ERROR), sum(weights))
                ranked.append((distance, (own, source, claim)))
        return [pair for _, pair in sorted(ranked, key=lambda entry: entry[0])]

    def _of_statement(self, claim: Fact) -> tuple[list[Difference], list[Fact]]:
        """The differences of a claim that something is there or has gone, and the facts that it is about."""
        differences: list[Difference] = []
        about: list[Fact] = []
        for side in sorted(self.full[claim].sides) or [None]:  # type: ignore[list-item]
            own, source, _ = next(iter(self._pairs(product(self.stated, [claim]), side)), ([], None, claim))
            is_own = source is not None and not any(d.weight == Weight.ERROR or d.kind == Kind.UNSUPPORTED for d in own)
            here = on_side(claim, side) if side else claim
            if claim.is_negative:
                opposite = next((fact for fact in self.source if not is_own and self._rules_out(claim, fact)), None)
            else:
                # "The lungs are clear" beside an opacity does not rule out what the opacity may be.
                denials = (fact for fact in self.denials if not source or fact.name == claim.name)
                opposite = next((fact for fact in denials if not is_own and self._rules_out(fact, here)), None)
            if opposite and claim.certainty != Certainty.NOT_EXCLUDED:
                return [Difference(Kind.CONTRADICTION, Weight.ERROR, opposite, claim)], []
            if source is None:
                return [Difference(Kind.UNSUPPORTED, self._weight_of_unsupported(claim), None, claim)], []
            differences, about = differences + own, [*about, source]
        return list(dict.fromkeys(differences)), about

    def _weight_of_unsupported(self, claim: Fact) -> Weight:
        """It is an error only if nothing that was not understood could be its grounds."""
        unread = [fact for fact in self.stated if fact.name == UNNAMED and _may_lie_together(fact, claim)]
        # A side must come from somewhere.
        could_be_grounds = bool(unread) and (
            len(claim.sides) != 1 or any(claim.side in f.description or f.sides for f in unread)
        )
        is_all_normal = may_reassure(self.source, self.lexicon) and not self.is_reassured
        is_weighty = claim.is_named or (claim.name == UNNAMED and is_all_normal and bool(claim.essentials))
        is_weighty = is_weighty and claim.is_positive and claim.importance >= Importance.NOTABLE
        return Weight.ERROR if is_weighty and not could_be_grounds else Weight.LIBERTY

    def _of_denial(self, claim: Fact) -> tuple[list[Difference], list[Fact]]:
        """A denial needs the same denial or a wider one, and a summary needs a study with nothing to report."""
        # "Normal chest" and "no abnormality" rule out even what is chronic and mild.
        is_sweeping = claim.name == WHOLE_STUDY or claim.said(claim.name).startswith("abnormalit")
        for fact in self.stated:
            is_abnormal = fact.is_positive and fact.importance and self.lexicon.is_abnormal(fact.name)
            is_denied = self._rules_out(claim, fact) or (
                is_sweeping and is_abnormal and not (claim.modifiers or claim.locations)
            )
            # What a summary leaves out is reported as missing.
            is_missing = sums_up(claim, self.lexicon) and fact.importance >= Importance.SIGNIFICANT
            if is_denied and not (is_missing and not self._is_claimed(fact)):
                return [Difference(Kind.CONTRADICTION, Weight.ERROR, fact, claim)], []
        backing = []
        if sums_up(claim, self.lexicon):
            is_backed = may_reassure(self.source, self.lexicon)
            is_backed = is_backed and not (claim.name == WHOLE_STUDY and any(fact.importance for fact in self.stated))
        else:
            backing = [denial for denial in self.denials if self._is_as_wide(denial, claim)]
            backing = [denial for denial in backing if denial.name == claim.name] or backing
            is_backed = bool(backing)
            # "No large effusion" is true where there is none, but leaves room for a small one.
            if backing and {*claim.severity} - {*backing[0].modifiers}:
                return [Difference(Kind.SEVERITY, Weight.DESCRIPTION, backing[0], claim)], backing[:1]
        return [Difference(Kind.UNSUPPORTED, Weight.LIBERTY, None, claim)] * (not is_backed), backing[:1]

    def _is_as_wide(self, denial: Fact, claim: Fact) -> bool:
        if claim.name == UNNAMED:
            return bool(claim.description) and _stems(claim.description) <= _stems(denial.description)
        is_about = denial.name == claim.name or claim.name in self.lexicon.rules_out(denial.name)
        is_everywhere = (len(denial.sides) != 1 or denial.sides == claim.sides) and {*denial.places} <= {*claim.places}
        is_plain = {*denial.modifiers} - {*self.lexicon.file.descriptive} <= {*claim.modifiers}
        is_current = denial.change in (claim.change, None, Change.RESOLVED) and claim.change in (denial.change, None)
        return is_about and is_everywhere and is_plain and is_current

    def _rules_out(self, denial: Fact, fact: Fact) -> bool:
        """Whether both cannot hold."""
        names = {denial.name, *self.lexicon.rules_out(denial.name)}
        if denial.change == Change.RESOLVED and fact.change != Change.SMALLER and denial.name in self.lexicon.findings:
            names.update(self.lexicon.findings[denial.name].explains)  # Its signs would have gone with it.
        if not (denial.is_negative and fact.is_positive and fact.is_named and fact.name in names):
            return False
        narrowing = {*denial.modifiers} - {*self.lexicon.file.descriptive} - {*fact.modifiers}
        narrowing -= {"acute"} if fact.importance >= Importance.ACUTE else set()
        is_older = denial.change in (Change.NEW, Change.LARGER) and fact.change != denial.change
        is_lesser = denial.name != fact.name and not fact.importance
        # "No infiltrate" leaves room for an opacity that is put down to something else.
        is_lesser |= bool(fact.suggests) and denial.said(fact.name) not in ("", fact.said(fact.name))
        return _may_lie_together(denial, self.full.get(fact, fact), self.lexicon) and not (
            narrowing or is_older or is_lesser
        )

    def _left_out(self, fact: Fact) -> list[Difference]:
        """What the claims lose of a fact, on each of its sides."""
        differences, covered = [], 0
        sides = sorted(self.full[fact].sides) or [None]  # type: ignore[list-item]
        for side in sides:
            own, _, claim = next(iter(self._pairs(product([fact], self.claimed), side)), ([], fact, None))
            is_other = any(d.weight == Weight.ERROR and d.kind in (Kind.SIDE, Kind.LOCATION, Kind.SIZE) for d in own)
            if claim and not is_other and not (self._backing(fact, claim) and not self._stands_for(claim, fact)):
                covered += 1
                # A sign needs no words of its own beside its conclusion.
                is_gathered = claim.name in fact.suggests or explains(self.full[claim], fact, self.lexicon)
                is_gathered = is_gathered and claim.certainty >= fact.certainty and not fact.essentials
                for kind, weight, *_ in own:
                    if kind == Kind.POSITION and weight == Weight.ERROR:  # "Lines and tubes in good position"
                        differences.append(Difference(kind, weight, fact, claim))
                    most = Weight(not (is_gathered and kind in (Kind.UNSUPPORTED, Kind.CERTAINTY)))
                    differences.append(Difference(kind, min(weight, most), fact, None))
        if covered == len(sides):
            return differences
        weight = self._weight_of_missing(fact)
        if covered and weight == Weight.ERROR:
            return [
                Difference(Kind.SIDE, weight, fact, next(c for c in self.claimed if self._backing(fact, c) is not None))
            ]
        return [Difference(Kind.MISSING if fact.name != UNNAMED else Kind.NOT_UNDERSTOOD, weight, fact, None)]

    def _stands_for(self, claim: Fact, fact: Fact) -> bool:
        """Whether a claim of another name is about this fact, and not only about one of its own name."""
        if claim.name in fact.suggests or explains(self.full[claim], fact, self.lexicon) or fact.position:
            return True
        if fact.is_named and self.lexicon.findings[fact.name].vague:
            return bool(self.full[claim].sides) or not (fact.sides and fact.measurements)
        return not any(other.name == claim.name for other in self.stated)

    def _weight_of_missing(self, fact: Fact) -> Weight:
        lexicon = self.lexicon
        claimed = [self.full[claim] for claim in self.claimed if claim.is_positive and claim.name != ADVICE]
        explaining = [
            diagnosis
            for diagnosis in [*claimed, *(self.full[other] for other in self.stated if other.name != fact.name)]
            if explains(diagnosis, fact, lexicon) or (not fact.is_named and diagnosis.name in fact.suggests)
        ]
        if not fact.importance or any(diagnosis.certainty >= fact.certainty for diagnosis in explaining):
            return Weight.DESCRIPTION
        if fact.importance < Importance.SIGNIFICANT or explaining:
            return Weight.LIBERTY
        if fact.is_named:
            entry = lexicon.findings[fact.name]
            # One of several possibilities, or a sign that a diagnosis with no name may stand for.
            if any(fact.name in sign.suggests and self._is_claimed(sign) for sign in self.stated) or (
                entry.vague and any(claim.name == UNNAMED for claim in claimed)
            ):
                return Weight.LIBERTY
            is_unchanged = fact.change == Change.STABLE and fact.importance < Importance.CRITICAL
            is_mended = fact.position is not None and self.is_advised
            is_companion = entry.companion and any(claim.importance >= Importance.SIGNIFICANT for claim in claimed)
            is_excused = is_unchanged or is_mended or is_companion or fact.certainty == Certainty.NOT_EXCLUDED
        else:
            is_sign = fact.understood or not (fact.essentials and {*fact.places}.isdisjoint(lexicon.file.bystanders))
            drawn = [
                claim for claim in claimed if claim.is_named and all(claim.name != other.name for other in self.stated)
            ]
            is_grounds = any(claim.importance and _may_lie_together(fact, claim) for claim in drawn)
            is_remark = any(
                other.quote == fact.quote and other.is_named and self._is_claimed(other) for other in self.stated
            )
            is_excused = (
                (fact.name == ADVICE and bool(self.claimed))
                or is_grounds
                or is_remark
                or (is_sign and any(claim.importance for claim in claimed))
            )
        return Weight.LIBERTY if is_excused and not self.is_reassured else Weight.ERROR

    def _is_claimed(self, fact: Fact) -> bool:
        return any(self._backing(fact, claim) is not None for claim in self.claimed)

    def _details(self, source: Fact, claim: Fact, side: str | None, is_same: bool) -> Iterator[tuple[Kind, Weight]]:
        """How a claim differs from the fact that it is about. `is_same` says that both have one name."""
        lexicon, entry = self.lexicon, self.lexicon.findings.get(claim.name)
        is_located = entry is None or entry.located
        is_lesser = source.importance < Importance.SIGNIFICANT
        if source.sides and claim.sides:
            if side not in source.sides & claim.sides or len({source.greater, claim.greater} - {None}) > 1:
                yield Kind.SIDE, Weight.ERROR
            elif source.greater != claim.greater:
                yield Kind.SIDE, Weight.LIBERTY
        elif source.sides != claim.sides and is_located:
            is_acute = source.importance >= Importance.ACUTE and claim.is_positive and claim.change is None
            is_lost = is_acute and not any(source.sides <= other.sides for other in self.claimed)
            is_wrong = is_same and entry and not entry.device and len(source.sides | claim.sides) == 1
            # "The left angle is blunted, with a small effusion" gives the effusion a side.
            is_made_up = claim.sides and {other.sides for other in self.stated if other.sides} != {claim.sides}
            yield Kind.SIDE, Weight.ERROR if is_wrong and (is_made_up or is_lost) else Weight.LIBERTY
        is_elsewhere = source.levels and claim.levels and not _span(claim.levels) <= _span(source.levels)
        facing = [_FACING.intersection(fact.description) for fact in (source, claim)]
        if (
            is_elsewhere
            or _are_apart(source.places, claim.places, lexicon)
            or (all(facing) and not facing[0] & facing[1])
        ):
            yield Kind.LOCATION, Weight.ERROR
        elif is_located and ({*source.places} != {*claim.places} or _span(source.levels) != _span(claim.levels)):
            yield Kind.LOCATION, Weight.LIBERTY
        yield from self._size(source, claim)
        yield from self._severity(source, claim)
        if source.change and claim.change and source.change != claim.change:
            is_compatible = (source.is_persistent or claim.is_persistent) and Change.NEW not in (
                source.change,
                claim.change,
            )
            yield Kind.CHANGE, Weight.LIBERTY if is_compatible else Weight.ERROR
        elif source.change != claim.change:
            yield Kind.CHANGE, Weight(not (is_lesser and (source.change == Change.STABLE or source.position)))
        elif source.is_persistent and not claim.is_persistent:
            yield Kind.CHANGE, Weight.LIBERTY
        if {*source.suggests} != {*claim.suggests}:
            yield Kind.MISSING, Weight.DESCRIPTION
        yield from self._position(source, claim)
        if source.certainty != claim.certainty:
            low, high = sorted((source.certainty, claim.certainty))
            signs = [sign for sign in self.stated if source.name in sign.suggests]
            # A writer may doubt what was only concluded, or was only named by its sign.
            is_by_sign = _stems([source.said(source.name, source.name)]).isdisjoint(
                _stems([claim.said(claim.name, claim.name)])
            )
            is_free = source.certainty == high and (bool(signs) or is_by_sign)
            is_far = high == Certainty.PRESENT and low < Certainty.PROBABLE and is_same and source.is_named
            yield Kind.CERTAINTY, Weight.ERROR if is_far and not is_free else Weight.LIBERTY
        said = _stems([*source.description, *(words for _, words in source.wording), source.name])
        own = _stems([*claim.description, *claim.said(claim.name).split(), *claim.said("adjectives").split()])
        if not _stems(source.essentials) <= own:
            yield Kind.MISSING, Weight.LIBERTY
        elif is_same and not own <= said | _own_words(claim, lexicon):
            yield Kind.UNSUPPORTED, Weight.LIBERTY

    def _size(self, source: Fact, claim: Fact) -> Iterator[tuple[Kind, Weight]]:
        # A size may be rounded to the last place that it is written with.
        is_whole_cm = re.fullmatch(r"\d+\s?c.*", claim.said("measurements"))
        slack = 5 if is_whole_cm else 0.5
        if source.measurements and any(
            all(abs(mm - own) > slack for own in source.measurements) for mm in claim.measurements
        ):
            yield Kind.SIZE, Weight.ERROR
        elif source.measurements != claim.measurements:
            is_fine = source.position and source.position.placement == Placement.SATISFACTORY and not claim.measurements
            yield Kind.SIZE, Weight(not is_fine)

    def _severity(self, source: Fact, claim: Fact) -> Iterator[tuple[Kind, Weight]]:
        file = self.lexicon.file
        known, claimed = ({file.degrees[m] for m in fact.modifiers if m in file.degrees} for fact in (source, claim))
        if (known and claimed and known.isdisjoint(claimed)) or _are_opposite(source, claim, self.lexicon):
            yield Kind.SEVERITY, Weight.ERROR
        elif differing := {*source.modifiers} ^ {*claim.modifiers}:
            yield Kind.SEVERITY, Weight(not differing <= {*file.descriptive} & {*source.modifiers})

    def _position(self, source: Fact, claim: Fact) -> Iterator[tuple[Kind, Weight]]:
        known, claimed = source.position, claim.position
        is_misplaced = known is not None and known.placement == Placement.MISPLACED
        if known and claimed:
            groups = self.lexicon.file.alike_landmarks
            alike = {*known.landmarks}.union(*(group for group in groups if {*group} & {*known.landmarks}))
            is_elsewhere = known.landmarks and claimed.landmarks and alike.isdisjoint(claimed.landmarks)
            is_elsewhere = is_elsewhere and not (is_misplaced and claimed.placement == Placement.MISPLACED)
            if is_elsewhere or {known.placement, claimed.placement} == {Placement.MISPLACED, Placement.SATISFACTORY}:
                yield Kind.POSITION, Weight.ERROR
            elif known != claimed:
                is_fine = known.placement == claimed.placement == Placement.SATISFACTORY and not claimed.landmarks
                yield Kind.POSITION, Weight(self.is_lone or not is_fine)
        elif known != claimed:
            is_fine = known is not None and known.placement == Placement.SATISFACTORY and not self.is_lone
            yield (
                Kind.POSITION,
                Weight.ERROR
                if is_misplaced and not (self.is_advised or claim.said(claim.name) == "intubation")
                else Weight(not is_fine),
            )


def _with_signs(facts: Sequence[Fact]) -> dict[Fact, Fact]:
    """Each conclusion with the details of its sign."""
    return {conclusion: concluded(conclusion, sign) for sign, *others in families(facts) for conclusion in others}


def _may_lie_together(first: Fact, second: Fact, lexicon: Lexicon | None = None) -> bool:
    is_apart = lexicon and _are_apart(first.places, second.places, lexicon)
    return not is_apart and (not (first.sides and second.sides) or not first.sides.isdisjoint(second.sides))


def _are_apart(known: Sequence[str], claimed: Sequence[str], lexicon: Lexicon) -> bool:
    """Whether two lists of places have none in common, and a pair that cannot be one place."""
    pairs = product(known, claimed) if {*known}.isdisjoint(claimed) else ()
    return any(first in group and second in group for first, second in pairs for group in lexicon.file.apart)


def _are_opposite(source: Fact, claim: Fact, lexicon: Lexicon) -> bool:
    pairs = product({*source.modifiers} - {*claim.modifiers}, {*claim.modifiers} - {*source.modifiers})
    return any({*pair} <= {*group} for pair in pairs for group in lexicon.file.apart)


def _span(levels: Sequence[str]) -> set[str]:
    """The levels with those between them: "fourth through sixth"."""
    numbers = [int(level) for level in levels if level.isdecimal()]
    return {*levels, *(str(number) for number in range(min(numbers, default=0), max(numbers, default=0)))}


def _shared_details(source: Fact, claim: Fact) -> tuple[Kind, ...]:
    fields = {
        Kind.SIDE: "side",
        Kind.LOCATION: "places",
        Kind.SIZE: "measurements",
        Kind.SEVERITY: "severity",
        Kind.CHANGE: "change",
        Kind.POSITION: "position",
    }
    return tuple(kind for kind, name in fields.items() if getattr(source, name) and getattr(claim, name))


def _stems(texts: Iterable[str]) -> set[str]:
    return {_stem(word) for text in texts for word in re.findall(r"[^\W_]+", text.lower())}


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    return _ENDING.sub("", word)


def _own_words(claim: Fact, lexicon: Lexicon) -> set[str]:
    """The words that name its concept and nothing narrower that matters. Not every catheter is a PICC."""
    entry = lexicon.findings.get(claim.name)
    is_minor = entry and entry.importance <= Importance.NOTABLE and not lexicon.is_treatment(claim.name)
    names = [claim.name, entry.say, lexicon.plural(entry.say.split()[-1])] if entry and entry.say else [claim.name]
    return _stems([*names, lexicon.plural(claim.name), claim.said(claim.name) if is_minor else "", "lung"])


def _share_words(source: Fact, claim: Fact) -> bool:
    """Whether two facts, of which one has no name, have in common most of what the shorter says."""
    first, second = (
        _stems(fact.essentials or fact.description) if not fact.is_named else _stems([fact.name, *fact.description])
        for fact in (source, claim)
    )
    return 2 * len(first & second) >= min(len(first), len(second)) > 0 and bool(first & second)
