"""Two sets of facts to their differences. The audit prints them, and checked writing mends them.

The *source* is what is known, such as a report's findings. The *claims* are what is written from it. A claim either
*restates* a fact of the source, or is *drawn* from one as a diagnosis is from its sign.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cxr_report.clinical.differences import Difference, Kind, Pair, Weight, are_apart, stems
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.facts import (
    ADVICE,
    OTHER,
    QUALIFIED,
    UNNAMED,
    WHOLE_STUDY,
    Certainty,
    Change,
    Fact,
    Placement,
    concluded,
    families,
    is_harmless,
    may_reassure,
    on_side,
)
from cxr_report.clinical.lexicon import Lexicon, default_lexicon
from cxr_report.clinical.lexicon.file_format import Finding
from cxr_report.clinical.limits import MAX_FACTS
from cxr_report.clinical.schema import Importance

_UNLISTED = Finding(vague=True, companion=True, general=True)
"""The entry of what the lexicon has no name for."""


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
        same = [(fact, claim) for fact in self.stated for claim in self.claimed if self._restates(claim, fact)]
        self.restated, restating = {fact for fact, _ in same}, {claim for _, claim in same}
        self.found = [self.full[claim] for claim in self.claimed if claim.is_positive and claim.name != ADVICE]
        self.drawn = [claim for claim in self.found if claim not in {self.full[own] for own in restating}]

    def run(self) -> Comparison:
        differences: list[Difference] = []
        agreed = []
        for claim in self.claims:
            own, sources = self._of_statement(claim) if claim.is_news else self._of_denial(claim)
            differences += own
            if sources and all(difference.weight < Weight.ERROR for difference in own):
                agreed.append(Match(claim, tuple(sources), _shared_details(self.full[sources[0]], self.full[claim])))
        flagged = {difference.source for difference in differences if difference.weight == Weight.ERROR}
        left_out = (self._left_out(fact) for fact in self.stated if fact not in flagged)
        return Comparison(differences + [each for own in left_out for each in own], agreed)

    def _entry(self, fact: Fact) -> Finding:
        return self.lexicon.findings.get(fact.name, _UNLISTED)

    def _restates(self, claim: Fact, fact: Fact) -> bool:
        """By its name, or where that says little, by most of its words."""
        if (claim.name == ADVICE) != (fact.name == ADVICE):
            return False
        if self._entry(claim).general or self._entry(fact).general:
            return _share_words(fact, claim)
        return fact.name == claim.name

    def _is_about(self, claim: Fact, fact: Fact) -> bool:
        """Whether a claim restates a fact, names it more or less closely, or is a diagnosis that it supports."""
        rules_out = self.lexicon.rules_out
        is_kin = fact.name in rules_out(claim.name) or claim.name in rules_out(fact.name)
        if claim.is_negative != fact.is_negative:
            return False
        if self._restates(claim, fact) or is_kin or claim.name in fact.suggests:
            return True
        # A vague sign that is restated or explained is no grounds for another sure finding beside it.
        is_separate = claim.certainty == Certainty.PRESENT and bool(claim.severity) and self.full[claim] == claim
        is_used = any(other.name in (fact.name, *fact.suggests) for other in self.claimed)
        is_spent = is_separate and is_used and self._entry(fact).vague
        return claim.name in self.lexicon.supports(fact.name) and not is_spent

    def _closest(
        self, pairs: Iterable[tuple[Fact, Fact]], side: str | None
    ) -> tuple[list[Difference], Fact, Fact] | None:
        """The pair of a fact and a claim that is likeliest to be about one thing on this side, and its differences."""
        ranked = []
        for fact, claim in pairs:
            if self._is_about(claim, fact):
                first, second = self.full[fact], self.full[claim]
                found = list(Pair(first, second, self.stated, self.claimed, self.lexicon).differences())
                found += [(Kind.UNSUPPORTED, Weight.LIBERTY)] * (is_drawn := fact.name != claim.name)
                if side and first.sides and second.sides and side not in first.sides & second.sides:
                    found.append((Kind.SIDE, Weight.ERROR))
                errors = [kind for kind, weight in found if weight == Weight.ERROR]
                # In one place, a finding of the same name settles the matter, whatever signs there are.
                is_unplaced = bool((second.places and not first.places) or (second.sides and not first.sides))
                is_elsewhere = Kind.SIDE in errors or Kind.LOCATION in errors or (is_drawn and is_unplaced)
                distance = (is_elsewhere, is_drawn, first.sides > second.sides, len(errors), sum(w for _, w in found))
                ranked.append((distance, [Difference(*each, fact, claim) for each in found], fact, claim))
        return min(ranked, key=lambda entry: entry[0])[1:] if ranked else None

    def _of_statement(self, claim: Fact) -> tuple[list[Difference], list[Fact]]:
        """The differences of a claim that something is there or has gone, and the facts that it is about."""
        differences: list[Difference] = []
        about: list[Fact] = []
        for side in _sides(self.full[claim]):
            own, source, _ = self._closest(((fact, claim) for fact in self.stated), side) or ([], None, claim)
            is_own = source is not None and not any(d.weight == Weight.ERROR or d.kind == Kind.UNSUPPORTED for d in own)
            has_grounds = source is not None or self._has_grounds(claim)
            if claim.is_negative:
                opposites = (fact for fact in self.source if self._rules_out(claim, fact))
            else:
                # "The lungs are clear" beside an opacity does not rule out what the opacity may be.
                denials = (fact for fact in self.denials if not has_grounds or fact.name == claim.name)
                opposites = (fact for fact in denials if self._rules_out(fact, on_side(claim, side) if side else claim))
            if not is_own and claim.certainty != Certainty.NOT_EXCLUDED and (opposite := next(opposites, None)):
                return [Difference(Kind.CONTRADICTION, Weight.ERROR, opposite, claim)], []
            if source is None:
                is_wrong = claim.is_positive and not (has_grounds or is_harmless(claim, self.lexicon))
                return [Difference(Kind.UNSUPPORTED, Weight.ERROR if is_wrong else Weight.LIBERTY, None, claim)], []
            differences, about = differences + own, [*about, source]
        return list(dict.fromkeys(differences)), about

    def _has_grounds(self, claim: Fact) -> bool:
        """Whether a claim may be drawn from some fact, though the lexicon does not link the two.

        A diagnosis that is only offered may be drawn from anything that lies with it. A sure one needs a sign that no
        other claim is about, and what could be seen directly, such as an effusion, needs a sign that has no real name.
        """
        entry, claim = self._entry(claim), self.full[claim]
        if "borderline" in claim.modifiers:  # Another writer calls the same thing normal.
            return True
        if entry.general:  # Nothing is known of it, so it is wrong only beside a normal study.
            is_normal = may_reassure(self.source, self.lexicon) and not self.is_reassured
            return not (
                is_normal and claim.essentials and claim.importance > Importance.NOTABLE and claim.name != ADVICE
            )
        signs = [fact for fact in self.stated if fact.is_positive and self._lie_together(fact, claim)]
        # A side must come from somewhere.
        signs = [fact for fact in signs if len(claim.sides) != 1 or fact.sides or claim.side in fact.description]
        is_doubted = claim.certainty < Certainty.PRESENT
        if any(claim.name in other.suggests for other in self.claimed) or (is_doubted and not entry.labels):
            return any(fact.importance or fact in self.restated for fact in signs)
        least = Importance.NOTABLE if is_doubted else Importance.SIGNIFICANT
        named = [other for other in self.claimed if other.is_named]
        unused = [f for f in signs if f.importance >= least and not any(self._is_about(other, f) for other in named)]
        return any(self._entry(fact).general or is_doubted or not entry.labels for fact in unused)

    def _of_denial(self, claim: Fact) -> tuple[list[Difference], list[Fact]]:
        """A denial needs the same denial or a wider one, and a summary needs a study with nothing to report."""
        # "Normal chest" and "no abnormality" rule out even what is chronic and mild.
        is_sweeping = claim.name == WHOLE_STUDY or claim.said(claim.name).startswith("abnormalit")
        is_sweeping = is_sweeping and not (claim.modifiers or claim.locations)
        is_summary = sums_up(claim, self.lexicon)
        for fact in self.stated:
            is_abnormal = fact.is_positive and fact.importance and self.lexicon.is_abnormal(fact.name)
            # What a summary leaves out is reported as missing.
            is_missing = is_summary and fact.importance >= Importance.SIGNIFICANT and fact not in self.restated
            if (self._rules_out(claim, fact) or (is_sweeping and is_abnormal)) and not is_missing:
                return [Difference(Kind.CONTRADICTION, Weight.ERROR, fact, claim)], []
        backing = []
        if is_summary:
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
            return bool(claim.description) and stems(claim.description) <= stems(denial.description)
        is_about = denial.name == claim.name or claim.name in self.lexicon.rules_out(denial.name)
        is_everywhere = (len(denial.sides) != 1 or denial.sides == claim.sides) and {*denial.places} <= {*claim.places}
        is_plain = {*denial.modifiers} - {*self.lexicon.file.descriptive} <= {*claim.modifiers}
        is_current = denial.change in (claim.change, None, Change.RESOLVED) and claim.change in (denial.change, None)
        return is_about and is_everywhere and is_plain and is_current

    def _rules_out(self, denial: Fact, fact: Fact) -> bool:
        """Whether both cannot hold."""
        names = {denial.name, *self.lexicon.rules_out(denial.name)}
        if denial.change == Change.RESOLVED and fact.change != Change.SMALLER:
            names.update(self._entry(denial).explains)  # Its signs would have gone with it.
        if not (denial.is_negative and fact.is_positive and fact.is_named and fact.name in names):
            return False
        fact = self.full.get(fact, fact)
        narrowing = {*denial.modifiers} - {*self.lexicon.file.descriptive} - {*fact.modifiers}
        narrowing -= {QUALIFIED} if denial.change == Change.RESOLVED else set()
        narrowing -= {"acute"} if fact.importance >= Importance.ACUTE else set()
        is_older = denial.change in (Change.NEW, Change.LARGER) and fact.change != denial.change
        is_lesser = denial.name != fact.name and not fact.importance
        # "No infiltrate" leaves room for an opacity that is put down to something else.
        is_reworded = denial.said(fact.name) not in ("", fact.said(fact.name))
        is_lesser |= bool(fact.suggests) and self._entry(fact).vague and is_reworded
        # One clear lung says nothing of a finding that has no side.
        is_partial = denial.name != fact.name and len(denial.sides) == 1 and not fact.sides
        return self._lie_together(denial, fact) and not (narrowing or is_older or is_lesser or is_partial)

    def _left_out(self, fact: Fact) -> list[Difference]:
        """What the claims lose of a fact, on each of its sides."""
        differences, covering, sides = [], [], _sides(self.full[fact])
        for side in sides:
            own, _, claim = self._closest(((fact, claim) for claim in self.claimed), side) or ([], fact, None)
            is_other = any(d.weight == Weight.ERROR and d.kind in (Kind.SIDE, Kind.LOCATION, Kind.SIZE) for d in own)
            if claim and not is_other and (claim.name == fact.name or self._stands_for(claim, fact)):
                covering.append(claim)
                # A sign needs no words of its own beside its conclusion.
                is_gathered = claim.name in fact.suggests or self._explains(claim, fact)
                is_gathered = is_gathered and claim.certainty >= fact.certainty and not fact.essentials
                for kind, weight, *_ in own:
                    if kind == Kind.POSITION and weight == Weight.ERROR:  # "Lines and tubes in good position"
                        differences.append(Difference(kind, weight, fact, claim))
                    most = Weight(not (is_gathered and kind in (Kind.UNSUPPORTED, Kind.CERTAINTY)))
                    differences.append(Difference(kind, min(weight, most), fact, None))
        if len(covering) == len(sides):
            return differences
        weight = self._weight_of_missing(self.full[fact])
        if covering and weight == Weight.ERROR:
            return [Difference(Kind.SIDE, weight, fact, covering[0])]
        return [Difference(Kind.MISSING if fact.name != UNNAMED else Kind.NOT_UNDERSTOOD, weight, fact, None)]

    def _stands_for(self, claim: Fact, fact: Fact) -> bool:
        """Whether a claim of another name is about this fact, and not only about one of its own name."""
        if claim.name in fact.suggests or self._explains(claim, fact) or fact.position:
            return True
        if fact.is_named and self._entry(fact).vague:
            return bool(self.full[claim].sides) or not (fact.sides and fact.measurements)
        return not any(other.name == claim.name for other in self.stated)

    def _explains(self, diagnosis: Fact, sign: Fact) -> bool:
        """Whether a diagnosis makes it needless to name a sign that lies with it. It never explains a measured one."""
        diagnosis = self.full.get(diagnosis, diagnosis)
        if not (diagnosis.is_positive and sign.name in self._entry(diagnosis).explains) or sign.measurements:
            return False
        if not self._entry(diagnosis).located:
            return len(sign.sides) != 1 or sign.sides == diagnosis.sides
        if "diffuse" in sign.modifiers and diagnosis.places:
            return False
        lies_with = sign.sides <= diagnosis.sides or (not diagnosis.sides and len(sign.sides) != 1)
        return lies_with and not are_apart(sign.places, diagnosis.places, self.lexicon)

    def _weight_of_missing(self, fact: Fact) -> Weight:
        explaining = [
            diagnosis
            for diagnosis in [*self.found, *(other for other in self.stated if other.name != fact.name)]
            if self._explains(diagnosis, fact)
            or (
                not fact.is_named
                and diagnosis.name in fact.suggests
                and (diagnosis.importance or diagnosis in self.found)
            )
        ]
        is_gathered = any(
            diagnosis.certainty >= fact.certainty and fact.change in (None, Change.STABLE, diagnosis.change)
            for diagnosis in map(self.full.get, explaining, explaining)
        )
        is_plain = fact.importance < Importance.CRITICAL and not (fact.quote and fact.essentials)  # Not "expected"
        if not fact.importance or (is_gathered and (is_plain or not fact.is_named)):
            return Weight.DESCRIPTION
        is_lesser = fact.importance < Importance.SIGNIFICANT or explaining
        return Weight.LIBERTY if is_lesser or self._is_excused(fact) else Weight.ERROR

    def _is_excused(self, fact: Fact) -> bool:
        """Whether a radiologist might leave a significant fact out of an impression that makes these claims."""
        entry, placement = self._entry(fact), fact.position and fact.position.placement
        is_advised = any(claim.name == ADVICE for claim in self.claims)
        # It is one of several possibilities, or a remark on what is restated.
        if any(
            fact.name in sign.suggests or (fact.quote == sign.quote != "" and entry.general) for sign in self.restated
        ):
            return True
        drawn = [own for own in self.drawn if (own.is_named or own.essentials) and self._lie_together(fact, own)]
        if entry.vague and any(self._entry(claim).general or not entry.labels or entry.general for claim in drawn):
            return True
        if self.is_reassured:
            return False
        if placement:
            return placement == Placement.UNCLEAR or is_advised
        if fact.name == ADVICE or fact.certainty == Certainty.NOT_EXCLUDED:
            return bool(self.claimed) or fact.name != ADVICE
        is_trace = fact.severity == ("minimal",) and fact.change is None and bool(self.claimed)
        if (fact.change == Change.STABLE or is_trace) and fact.importance < Importance.CRITICAL:
            return True
        # A diagnosis may stand for any finding that lies with it, but a nodule is no pneumonia.
        diagnoses = [claim for claim in drawn if claim.is_named and not self._entry(claim).labels]
        if any(claim.importance >= Importance.SIGNIFICANT for claim in diagnoses if entry.vague or entry.supports):
            return True
        if not fact.understood and fact.essentials and {*fact.places}.isdisjoint(self.lexicon.file.bystanders):
            return False
        is_secondary = entry.companion or (entry.vague and not entry.labels) or entry.importance < Importance.NOTABLE
        is_secondary = is_secondary and not (fact.measurements and entry.vague)  # A measured density is a lesion.
        beside = (
            c
            for c in self.found
            if self._lie_together(fact, c) or entry.importance < Importance.SIGNIFICANT or not entry.labels
        )
        return is_secondary and any(claim.importance > bool(self._entry(claim).device) for claim in beside)

    def _lie_together(self, first: Fact, second: Fact) -> bool:
        is_apart = are_apart(first.places, second.places, self.lexicon)
        return not is_apart and (not (first.sides and second.sides) or not first.sides.isdisjoint(second.sides))


def _sides(fact: Fact) -> Sequence[str | None]:
    return sorted(fact.sides) or (None,)


def _with_signs(facts: Sequence[Fact]) -> dict[Fact, Fact]:
    """Each conclusion with the details of its sign."""
    return {conclusion: concluded(conclusion, sign) for sign, *others in families(facts) for conclusion in others}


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


def _share_words(source: Fact, claim: Fact) -> bool:
    """Whether two facts have in common most of what the shorter says."""
    first, second = (stems(fact.essentials or [fact.name, *fact.description]) for fact in (source, claim))
    return 2 * len(first & second) >= min(len(first), len(second)) > 0 and bool(first & second)
