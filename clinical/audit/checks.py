"""Compares the claims of an impression with those of the findings."""

from collections.abc import Iterator, Sequence
from functools import cache

from cxr_report.clinical.annotator import Change, Placement
from cxr_report.clinical.audit.claims import Claim, SectionClaims, quoted
from cxr_report.clinical.audit.details import DetailMatch, compare_details, shares_place, shares_side, side_name, union
from cxr_report.clinical.audit.results import Agreement, Discrepancy, Kind
from cxr_report.clinical.audit.rules import APART, COMPANIONS, ONLY_SUGGESTS, STEPS, VAGUE
from cxr_report.clinical.audit.wording.repetition import Wording
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.schema import Importance, Status

_RULED_OUT = "is in the impression, but the findings rule it out"
_GROUNDLESS = "is in the impression, but nothing in the findings supports it"
_TAKEN_BACK = "is in the findings, but the impression rules it out"


class Comparison:
    def __init__(self, findings: SectionClaims, impression: SectionClaims, wording: Wording, lexicon: Lexicon) -> None:
        self.findings, self.impression, self.wording, self.lexicon = findings, impression, wording, lexicon
        self._same, self._leads_to = cache(self._is_same), cache(self._is_grounds)

    def outcomes(self) -> Iterator[Discrepancy | Agreement]:
        for concluded in self.impression.affirmed:
            yield from self._check_conclusion(concluded)
        for seen in self.findings.affirmed:
            yield from self._check_denials(seen)
            yield from self._check_omission(seen)

    def _check_conclusion(self, concluded: Claim) -> Iterator[Discrepancy | Agreement]:
        """Is what the impression affirms in the findings, or drawn from them, with the same details?"""
        name = concluded.name
        grounds = [seen for seen in self.findings.affirmed if self._leads_to(seen.name, name) or name in seen.suggests]
        if concluded.status == Status.PRESENT:
            grounds = [
                seen for seen in grounds if name not in ONLY_SUGGESTS.get(seen.name, ()) or name in seen.suggests
            ]
        same = [seen for seen in grounds if self._same(seen.name, name)]
        denials = [denial for denial in self.findings.denied if self._denies(denial, concluded)]
        # "Otherwise clear" does not outweigh an opacity, but "no effusion" outweighs one as grounds for an effusion.
        outright = any(denial.name == name and not denial.narrow for denial in denials)
        described = not outright and self.wording.describes(concluded)
        if outright and not same:
            grounds = [seen for seen in grounds if self._leads_to(name, seen.name) and not shares_side(seen, concluded)]
        if grounds:
            yield self._compare(concluded, same, grounds, described)
        elif described or (
            "borderline" in concluded.modifiers and all(each.status == Status.NORMAL for each in denials) and denials
        ):
            yield Agreement(name, ())
        elif denials:
            yield _flag(Kind.CONTRADICTION, name, _RULED_OUT, denials, [concluded])
        elif not self._needs_no_grounds(concluded):
            # With no grounds at all, "no consolidation" speaks against pneumonia.
            against = [denial for denial in self.findings.denied if self._akin(denial.name, name)]
            kind, says = (Kind.CONTRADICTION, _RULED_OUT) if against else (Kind.UNSUPPORTED, _GROUNDLESS)
            yield _flag(kind, name, says, against, [concluded])

    def _needs_no_grounds(self, concluded: Claim) -> bool:
        """Whether it is a device or operation that the referral told of, or a reading of what the findings show."""
        entry = self.lexicon.findings[concluded.name]
        if concluded.importance <= Importance.NOTABLE and (
            entry.device is not None or "surgical changes" in entry.labels
        ):
            return True
        signs = (other for other in self.impression.affirmed if concluded.name in other.suggests & other.beside)
        return any(self._leads_to(seen.name, sign.name) for sign in signs for seen in self.findings.affirmed)

    def _compare(
        self, concluded: Claim, same: list[Claim], grounds: list[Claim], described: bool
    ) -> Discrepancy | Agreement:
        """Narrow the grounds to the conclusion's side, then to its place, and compare what is left."""
        agreed = []
        named = [seen for seen in same if seen.name == concluded.name] or same
        if concluded.sides and (
            sided := [seen for seen in named if seen.sides] or [seen for seen in grounds if seen.sides]
        ):
            akin = [seen for seen in grounds if self._akin(seen.name, concluded.name)] if same else grounds
            twins = [other for other in self.impression.affirmed if other.name == concluded.name]
            swapped = _sides(sided).isdisjoint(_sides(twins)) and concluded.sides.isdisjoint(
                _sides(akin) if sided[0] not in named else ()
            )
            widened = not concluded.sides <= _sides(grounds) and all(seen.sides for seen in named or grounds)
            if (swapped or widened) and not (described and not same):
                return _side_flag(concluded.name, sided, [concluded])
            agreed.append(Kind.SIDE)
        grounds = [seen for seen in grounds if shares_side(seen, concluded)]
        named = [seen for seen in named if shares_side(seen, concluded)]
        placed = [seen for seen in named if seen.places] or [seen for seen in grounds if seen.places]
        if concluded.places and placed and (named or (all(seen.places for seen in grounds) and not described)):
            akin = [seen for seen in grounds if self._akin(seen.name, concluded.name)]
            known = union([*placed, *akin], lambda claim: claim.places | claim.nearby)
            if elsewhere := [place for place in concluded.places if all((place, other) in APART for other in known)]:
                words = (f"in the {' and '.join(sorted(places))}" for places in (known, elsewhere))
                return _detail_flag(DetailMatch(Kind.LOCATION, False, *words), placed, concluded)
            agreed.append(Kind.LOCATION)
        here = [seen for seen in named or grounds if shares_place(seen, concluded)]
        here = [seen for seen in here if seen.settled == concluded.settled] or here
        for verdict in compare_details(concluded, here):
            if not verdict.agrees:
                return _detail_flag(verdict, here, concluded)
            agreed.append(verdict.kind)
        return Agreement(concluded.name, tuple(dict.fromkeys(agreed)))

    def _check_denials(self, seen: Claim) -> Iterator[Discrepancy]:
        """Does the impression deny what the findings affirm, or call the study normal?"""
        name = seen.name
        abnormal = seen.importance >= Importance.NOTABLE and self.lexicon.is_abnormal(name)
        if self._carriers(seen):
            return
        if abnormal and self.impression.calls_normal:
            message = f"{name.capitalize()} is in the findings, but the impression calls the study normal."
            yield Discrepancy(Kind.CONTRADICTION, name, message, quoted([seen]), tuple(self.impression.calls_normal))
        denials = [denial for denial in self.impression.denied if self._denies(denial, seen)]
        denials = [denial for denial in denials if not self._is_general(denial.name)]
        # "No infiltrate" does not take back an opacity that turned out to be a scar.
        explained = self.lexicon.findings[name].sign and (seen.suggests or self._is_answered(seen))
        direct = [denial for denial in denials if self._is_direct(denial.name, name) and not explained]
        if direct and seen.status == Status.PRESENT:
            yield _flag(Kind.CONTRADICTION, name, _TAKEN_BACK, [seen], direct)
        elif denials and seen.importance >= Importance.SIGNIFICANT and not self._is_answered(seen):
            yield _flag(Kind.CONTRADICTION, name, _TAKEN_BACK, [seen], denials)

    def _check_omission(self, seen: Claim) -> Iterator[Discrepancy]:
        """Does the impression leave out something that matters, one side of it, or that a device is misplaced?"""
        name, reassures = seen.name, bool(self.impression.reassurances)
        if seen.importance < Importance.SIGNIFICANT:
            return
        if carriers := self._carriers(seen):
            akin = [each for each in self.impression.affirmed if self._akin(name, each.name)]
            if (
                self.lexicon.is_acute(name)
                and seen.importance >= Importance.ACUTE
                and all(each.sides for each in akin)
                and not seen.sides <= _sides(akin)
            ):
                yield _side_flag(name, [seen], carriers)
            elif Placement.MISPLACED in seen.placements and not self._warns(carriers):
                yield _flag(
                    Kind.POSITION, name, "is misplaced in the findings, but not in the impression", [seen], carriers
                )
        elif not (self._is_answered(seen) or (not reassures and self._may_stay_out(seen))):
            others = [each for each in self.impression.affirmed if each.name == name]
            twins = [
                each for each in self.findings.affirmed if each.name == name and each.importance >= seen.importance
            ]
            if (
                others
                and all(each.sides and not shares_side(each, seen) for each in others)
                and not any(each.settled for each in others)
            ):
                yield _side_flag(name, twins, others)
            else:
                message = f"{name.capitalize()} is in the findings, but not in the impression."
                shown = quoted(others) or tuple(self.impression.reassurances)
                yield Discrepancy(Kind.MISSING, name, message, quoted([seen]), shown)

    def _carriers(self, seen: Claim) -> list[Claim]:
        """The claims of the impression that state the same thing. A healed fracture does not state an acute one."""
        return [
            concluded
            for concluded in self.impression.affirmed
            if self._same(seen.name, concluded.name)
            and shares_side(seen, concluded)
            and shares_place(seen, concluded)
            and not (concluded.settled and seen.importance >= Importance.SIGNIFICANT and seen.status == Status.PRESENT)
        ]

    def _warns(self, carriers: Sequence[Claim]) -> bool:
        return (
            any(each.advised or each.placements - {Placement.SATISFACTORY} for each in carriers) or self.wording.advises
        )

    def _is_answered(self, seen: Claim) -> bool:
        """Whether the impression draws a conclusion from a finding, gives its sign, or reads it another way."""
        signs = [other.name for other in self.findings.affirmed if seen.name in other.suggests]
        readings = [*seen.suggests, *signs, *(seen.beside if seen.status == Status.UNCERTAIN else ())]
        near = (
            each
            for each in self.impression.affirmed
            if shares_side(seen, each) and not self._same(seen.name, each.name)
        )
        return any(
            (self._leads_to(seen.name, each.name) and shares_place(seen, each) and not self._stands_apart(seen, each))
            or any(self._akin(name, each.name) for name in readings)
            or self.wording.is_sign(seen, each)
            for each in near
        ) or (not self.impression.reassurances and self.wording.is_repeated(seen))

    def _stands_apart(self, seen: Claim, concluded: Claim) -> bool:
        """Whether a conclusion is of something else in the findings, as an old granuloma is beside a new nodule."""
        name = concluded.name
        lesser = concluded.importance < Importance.SIGNIFICANT or name in ONLY_SUGGESTS.get(seen.name, ())
        # An opacity may be anything, and heart failure sums up a whole film.
        specific = seen.importance >= Importance.ACUTE and seen.name not in VAGUE and not self._akin(seen.name, name)
        separate = lesser or (specific and self.lexicon.findings[name].located)
        return separate and name not in seen.beside and any(other.name == name for other in self.findings.affirmed)

    def _may_stay_out(self, seen: Claim) -> bool:
        """Whether an impression that does not reassure may pass over it."""
        entry = self.lexicon.findings[seen.name]
        if entry.device is not None:
            return Placement.MISPLACED not in seen.placements or self.wording.warns_of(seen)
        if entry.importance == Importance.INCIDENTAL and seen.changes.isdisjoint((Change.NEW, Change.LARGER)):
            return True
        if seen.changes == {Change.STABLE} and (
            self.impression.reports_no_change or seen.importance < Importance.ACUTE
        ):
            return True
        accompanies = any(self._same(name, each.name) for name in seen.beside for each in self.impression.affirmed)
        followed = any(seen.name in self.lexicon.supports(each.name) for each in self.impression.affirmed)
        if seen.name in COMPANIONS and (accompanies or followed or self.wording.touches_on(seen)):
            return True
        return seen.name in VAGUE and (self.wording.touches_on(seen) or self.wording.has_unknown_conclusion)

    def _is_same(self, one: str, other: str) -> bool:
        """Whether two findings are one, or one is a kind of the other, as a nodule is of lung lesion."""
        family, labels_of = self.lexicon.family, self.lexicon.labels_of
        return family(one) == family(other) or one in labels_of(other) or other in labels_of(one)

    def _is_grounds(self, finding: str, conclusion: str) -> bool:
        return self._same(finding, conclusion) or conclusion in self.lexicon.supports(finding)

    def _akin(self, one: str, other: str) -> bool:
        """Whether radiologists write either for the other, as with consolidation and pneumonia."""
        return self._leads_to(one, other) and self._leads_to(other, one)

    def _is_general(self, name: str) -> bool:
        return name == "chest" or (name in self.lexicon.findings and self.lexicon.findings[name].only_denied)

    def _is_direct(self, denied: str, finding: str) -> bool:
        """A "normal heart" denies cardiomegaly outright, while "clear lungs" is said over minor findings."""
        anatomy = self.lexicon.anatomy.get(denied)
        return finding in anatomy.denies if anatomy else self._same(denied, finding)

    def _denies(self, denial: Claim, affirmed: Claim) -> bool:
        """A denial reaches only its own side, place and kind: "no acute fracture" leaves room for a healed one."""
        if denial.name != affirmed.name and affirmed.name not in self.lexicon.rules_out(denial.name):
            return False
        if (denial.sides and denial.sides.isdisjoint(affirmed.sides)) or not shares_place(denial, affirmed):
            return False
        if Change.NEW in denial.changes and Change.NEW not in affirmed.changes:
            return False
        other_kind = denial.modifiers & {*STEPS, "tension", "displaced"} - affirmed.modifiers
        return not (denial.narrow and (affirmed.settled or other_kind))


def _sides(claims: Sequence[Claim]) -> set[str]:
    return union(claims, lambda claim: claim.sides)


def _flag(kind: Kind, name: str, says: str, seen: Sequence[Claim], concluded: Sequence[Claim]) -> Discrepancy:
    return Discrepancy(kind, name, f"{name.capitalize()} {says}.", quoted(seen), quoted(concluded))


def _differs(
    kind: Kind, name: str, words: tuple[str, str], seen: Sequence[Claim], concluded: Sequence[Claim]
) -> Discrepancy:
    subject = "" if any(each.name == name for each in seen) else f"{seen[0].name} is "
    return _flag(
        kind, name, f"is {words[1]} in the impression, but {subject}{words[0]} in the findings", seen, concluded
    )


def _side_flag(name: str, seen: Sequence[Claim], concluded: Sequence[Claim]) -> Discrepancy:
    return _differs(Kind.SIDE, name, (side_name(_sides(seen)), side_name(_sides(concluded))), seen, concluded)


def _detail_flag(verdict: DetailMatch, seen: Sequence[Claim], concluded: Claim) -> Discrepancy:
    return _differs(verdict.kind, concluded.name, (verdict.seen, verdict.concluded), seen, [concluded])
