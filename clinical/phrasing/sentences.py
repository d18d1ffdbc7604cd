"""Facts in plain words, which the annotator reads back as the same facts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from string import Template
from typing import Literal, NamedTuple

from cxr_report.clinical.differences import are_apart
from cxr_report.clinical.facts import Certainty, Change, Fact, Placement, concluded, families, on_side
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.phrasing.style import Style, default_style
from cxr_report.clinical.schema import BILATERAL, LEFT, RIGHT

_SEVERAL = {BILATERAL, "multiple", "scattered", "multifocal"}
_REGIONS = ("shoulder", "neck", "soft tissue", "abdomen")
"""Places that take in several parts, so the writer's own word is kept: "scapula"."""
ADVERBS = {"minimal": "minimally", "mild": "mildly", "moderate": "moderately", "severe": "severely"}
_NOUN = re.compile(
    r"(?!.*\b(?:no|without|in|of|under|below|beneath|is|are|between)\b)"
    r"(?:\S+ ){0,3}\S+(?<!ed)(?<!ic)(?<!ous)(?<!ive)(?<![oa]ry)(?<![^m]ent)(?<!mal)"
)
_CHANGE = re.compile(
    r"(?:in|de)creased|improved|worsened|progressed|reduced|unchanged|resolved|stable|(?!wider|better)[a-z]+(?:ing|er|ive)"
    r"|[a-z]+ly (?:cleared|resolved)"
)
_PADDING = re.compile(
    r"""^(?:there\ )?(?:is|are)\ (?:an?\ )?
    | (?<!\bit)(?<!\bthis)(?<!\bthese)(?<!\bthey)(?<!\bwhich)(?<!\bthat)(?<!\band)(?<!\bthere)(?<!\bnow)(?<!\bone)
      \ (?P<verb>(?:is|are)\ (?:seen|noted|identified|demonstrated|present|located)|lies|sits)
      (?=\ (?:in|within|at|along|on|over|bilaterally|approximately|\d))
    | \ approximately(?=\ \d)
    | \ \((?![^)]*[cm]m\b)[^()]*\b(?:images?|series)\ ?\#?\d[^()]*\)""",
    re.IGNORECASE | re.VERBOSE,
)
"""What a quotation can do without: "there is", "is seen" before a place, and image numbers."""
_VERB = re.compile(r"(?<!^there) (?:is|are|has|have|lies|sits|can|could|should|not)\b", re.IGNORECASE)
_ADJECTIVE = re.compile(r"[a-z]+(?:al|ar|ary|ac)")


class Line(NamedTuple):
    """One sentence of a section, the facts that it states, and who worded it."""

    text: str
    facts: tuple[Fact, ...] = ()
    source: Literal["decoder", "plain", "house"] = "plain"


class _Noun(NamedTuple):
    words: str
    is_plural: bool = False
    is_countable: bool = False

    def in_template(self, template: str) -> str:
        article = "an" if re.match(r"[aeiou]|8|1[18]\b", self.words) else "a"
        finding = f"{article} {self.words}" if self.is_countable and not self.is_plural else self.words
        verb = "are" if self.is_plural else "is"
        return capitalised(Template(template).substitute({"finding": finding, "bare": self.words, "is": verb}))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(words: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else words[0]


def is_routine_device(fact: Fact) -> bool:
    """Whether no more need be said of it than that it is well placed, or else that it is there."""
    if fact.quote:
        return False
    if fact.position:
        return fact.position.placement == Placement.SATISFACTORY
    entry = default_lexicon().findings.get(fact.name)
    return bool(entry and entry.device) and fact.certainty == Certainty.PRESENT and fact.change != Change.NEW


class Phrasing:
    """Words facts in one style.

    >>> effusion = Fact("pleural effusion", Certainty.PROBABLE, ("left",), side="left")
    >>> Phrasing().sentences([effusion])[0].text, Phrasing().items([effusion])[0].text
    ('There is a probable left pleural effusion.', 'Probable left pleural effusion.')
    """

    def __init__(self, style: Style | None = None) -> None:
        self.style, self.lexicon = style or default_style(), default_lexicon()

    def sentences(self, facts: Iterable[Fact]) -> list[Line]:
        """For the findings: a sentence for each finding with what it suggests, and one for each system's denials."""
        lines, denials = [], defaultdict(list)
        templates = self.style.sentences
        for fact, *conclusions in families(facts):
            if fact.certainty == Certainty.NORMAL:
                own = self.style.normal.get(fact.name) or self.lexicon.anatomy[fact.name].normal
                lines.append(Line(own or f"The {fact.name} is normal.", (fact,)))
            elif fact.is_negative and not fact.change:
                denials[self.style.part_of(fact.name)].append(fact)
            else:
                is_told_apart = fact.is_negative or fact.is_persistent
                template = (
                    templates.resolved if fact.is_negative else templates.stable if is_told_apart else templates.present
                )
                noun = self._noun(fact._replace(change=None) if is_told_apart else fact, in_prose=True)
                text = f"{noun.in_template(template).rstrip('.')}{self._conclusions(conclusions)}."
                lines.append(Line(text, (fact, *conclusions)))
        for denied in denials.values():
            nouns = [self._noun(fact) for fact in denied]
            together = nouns[0]._replace(words=listed([noun.words for noun in nouns], "or"))
            lines.append(Line(together.in_template(templates.absent), tuple(denied)))
        return lines

    def framed(self, fact: Fact, pattern: str) -> str:
        """One finding with all its details, in a pattern such as "There $is $finding."."""
        return self._noun(fact, in_prose=True).in_template(pattern)

    def items(self, facts: Iterable[Fact]) -> list[Line]:
        """For the impression: a short phrase for each finding, and one for well-placed devices and one for the rest."""
        lines, placed, present = [], list[Fact](), list[Fact]()
        for family in _statements(facts):
            fact = family[0]
            if all(map(is_routine_device, family)) and (fact.position or len(family) == 1):
                (placed if fact.position else present).extend(family)
            else:
                lines.append(Line(f"{tidied(self._item(family)).rstrip('.')}.", family))
        if len(placed) == 1 and (site := placed[0].said("position")):
            lines.append(
                Line(f"{capitalised(self._noun(placed[0]._replace(locations=())).words)} {site}.", tuple(placed))
            )
        elif placed:
            bare = (fact._replace(locations=(), change=None, modifiers=()) for fact in placed)
            names = listed(list(dict.fromkeys(self._noun(fact).words for fact in bare)))
            lines.append(Line(_Noun(names).in_template(self.style.impression.well_placed), tuple(placed)))
        if present:
            # "Stable drain and catheter" would say it of both.
            nouns = sorted(present, key=lambda fact: fact.change is not None)
            names = listed(list(dict.fromkeys(self._noun(fact).words for fact in nouns)))
            lines.append(Line(f"{capitalised(names)}.", tuple(present)))
        return lines

    def _item(self, family: Sequence[Fact]) -> str:
        fact, *others = family
        twins = [other for other in others if other.name == fact.name and not other.continues]
        conclusions = [other for other in others if other not in twins and not _is_said_with(other, fact)]
        if fact.quote:
            return fact.quote + self._conclusions(conclusions)
        entry = self.lexicon.findings[fact.name]
        # "Hilar enlargement" stays beside its diagnosis, since only its name tells the place.
        is_vague = entry.vague and not fact.essentials and (entry.sign or not entry.implied)
        if is_vague and len(conclusions) == 1 and all(f.certainty == Certainty.PRESENT and not f.quote for f in family):
            fact, conclusions = concluded(conclusions[0], fact), []  # An opacity that is pneumonia is pneumonia.
        if fact.is_negative and not fact.change:
            return f"no {self._noun(fact).words}"
        if fact.is_negative and entry.device:
            return _Noun(self._noun(fact._replace(change=None)).words).in_template(self.style.impression.removed)
        kept = tuple(modifier for modifier in fact.modifiers if modifier not in self.lexicon.file.descriptive)
        fact = (on_side(fact, BILATERAL) if twins else fact)._replace(modifiers=kept)
        earlier = f", previously {size}" if (size := fact.said("earlier")) else ""
        if fact.severity and (change := fact.said("change")) in ("smaller", "larger"):  # Not "smaller small effusion".
            fact, earlier = fact._replace(change=None), f", {change}{earlier}"
        return self._noun(fact).words + earlier + self._conclusions(conclusions)

    def _conclusions(self, conclusions: Sequence[Fact]) -> str:
        said = ""
        for certainty, alike in groupby(conclusions, lambda fact: fact.certainty):
            plain = [f._replace(certainty=Certainty.PRESENT, side=f.side if f.locations else None) for f in alike]
            names = list(dict.fromkeys(fact.quote or self._noun(fact).words for fact in plain))
            link = self.style.conclusions[certainty.word]
            last = plain[-1].said("link", "and" if certainty == Certainty.PRESENT else "or")
            said += f", {link} {listed(names, last)}"
        return said

    def _noun(self, fact: Fact, in_prose: bool = False) -> _Noun:
        """A finding with all its details: "possible new 8 mm left upper lobe nodule"."""
        entry = self.lexicon.findings[fact.name]
        say, said = self.style.terms.get(fact.name) or entry.say or fact.name, fact.said(fact.name)
        said = said[:-1] if said.endswith("ed") and self.lexicon.meaning(said[:-1]).findings else said  # "Collapsed"
        is_countable = say.startswith(("a ", "an "))
        is_own = bool(_NOUN.fullmatch(said)) and fact.name not in self.style.terms
        *first, last = (said if is_own else say.split(" ", 1)[1] if is_countable else say).split()
        is_several = not _SEVERAL.isdisjoint([*fact.modifiers, fact.side]) or len(fact.levels) > 1
        if is_countable and is_several and say.endswith(f" {last}"):
            last = self.lexicon.plural(last)
        is_plural = "of" not in first and (bool(re.search(r"[^isu]s$", last)) or (is_countable and is_several))
        name = " ".join([*first, last])
        before, after = self._where(fact, name, in_prose)
        adjoining = [
            fact.said(modifier, modifier)
            for modifier in fact.modifiers
            if modifier in self.style.adjoining and modifier not in name
        ]
        size = (fact.said("measurements") or fact.size) if fact.measurements and not fact.position else ""
        size, limit = ("", size) if size.startswith("up to") else (size, "")
        before = [size, fact.said("adjectives"), *before, fact.said("sort"), *adjoining]
        words = [*self._adjectives(fact, name), *before, name, *after, limit]
        greater = f", {fact.greater} greater than {LEFT if fact.greater == RIGHT else RIGHT}" if fact.greater else ""
        return _Noun(" ".join(filter(None, words)) + greater, is_plural, is_countable)

    def _adjectives(self, fact: Fact, name: str) -> Iterator[str]:
        yield self.style.doubts.get(fact.certainty.word, "")  # type: ignore[call-overload]
        yield fact.said("multiple", "multiple") * ("multiple" in fact.modifiers)
        is_routine = fact.change == Change.STABLE and fact.position
        if fact.change and not (is_routine or (fact.change == Change.LARGER and name.startswith("increased"))):
            own = fact.said("change")
            is_adjective = fact.is_positive and fact.change != Change.NEW and _CHANGE.fullmatch(own)
            yield (
                "persistent" if fact.is_persistent else own if is_adjective else self.style.changes[fact.change.value]
            )
        for modifier in self.lexicon.modifiers:
            own = fact.said(modifier, modifier)
            word = modifier if own.endswith("ly") or " " in own else own
            if modifier in fact.severity[:-1]:
                yield f"{word} to"
            elif (
                modifier in fact.modifiers and word not in name and modifier not in (*self.style.adjoining, "multiple")
            ):
                yield (
                    ADVERBS.get(modifier, word)
                    if name.startswith(("increased", "low ")) and not fact.locations
                    else word
                )

    def _where(self, fact: Fact, name: str, in_prose: bool) -> tuple[list[str], list[str]]:
        """The words for its side and places that go before its name, and those that go after it."""
        entry, side = self.lexicon.findings[fact.name], fact.side or ""
        sites = {place: self.lexicon.places[place] for place in fact.places}
        if not entry.located:
            return [side] * (side != BILATERAL), []
        if entry.toward:
            return [], [f"to the {side}"] if side in (LEFT, RIGHT) else []
        if (
            side
            and not sites
            and fact.name in self.lexicon.rules_out("lung")
            and not re.search("lung|pulmon|edema", name)
            and (fact.said("lung") or not fact.said(fact.name))  # A writer's "left mass" need not be in the lung.
        ):
            return (
                ([], ["in both lungs" if side == BILATERAL else f"in the {side} lung"])
                if in_prose or name.startswith("increased")
                else ([side, "lung"], [])
            )
        has_only_side = side in (LEFT, RIGHT) and not sites
        if has_only_side and " of " in name:  # Not "left loss of lung markings"
            return [], [f"on the {side}"]
        if has_only_side and fact.said("hemithorax") and not entry.implied:
            return [], [f"in the {side} hemithorax"]
        if in_prose and sites and not fact.levels:
            phrases = [
                site.both if side == BILATERAL else site.at.replace(" the ", f" the {side} " if side else " the ")
                for site in sites.values()
            ]
            if all(phrases):
                return [], [listed(phrases)]
        if len(fact.levels) > 1 and "rib" in sites:
            return [], ["of the", side, fact.said("levels"), "ribs"]
        if any(not level.isdecimal() for level in fact.levels):
            sites = {place: site for place, site in sites.items() if "spine" not in place}
        adjectives = [
            own
            if _ADJECTIVE.fullmatch(own := fact.said(place)) or (own and place in _REGIONS)
            else site.adjective or place
            for place, site in sites.items()
        ]
        is_one_place = len(sites) == 2 and sum(place.endswith("lobe") for place in sites) == 1
        is_one_place = is_one_place and not are_apart(fact.places[:1], fact.places[1:], self.lexicon)
        where = " ".join(adjectives) if is_one_place or not adjectives else listed(adjectives)
        if side == BILATERAL and re.match("bas|apic", where):
            side, where = "", f"bi{where}"
        is_said = where.startswith(("bibas", "biapic", "bihil")) or (fact.places == ("lingula",) and side == LEFT)
        return ["" if is_said else side, fact.said("levels"), where], []


def tidied(text: str) -> str:
    """A quotation without its padding, in ordinary letter case, with a gap for each de-identified word."""
    text = " ".join(text.split())
    has_clauses = len(_VERB.findall(text)) > 1  # Each then needs its verb.
    text = _PADDING.sub(lambda match: match[0] if match["verb"] and has_clauses else "", text)
    text = re.sub(r"X{4,}|_{3,}|\[\*\*.*?\*\*\]", "[\u2026]", text)
    return capitalised(text.lower() if text.isupper() and len(text) > 6 else text)


def _is_said_with(other: Fact, fact: Fact) -> bool:
    """Whether the words for one fact state the other too, as a quote or "hydropneumothorax" does."""
    return (bool(fact.quote) and other.quote == fact.quote) or (
        other.span == fact.span and bool(other.said(other.name))
    )


def _statements(facts: Iterable[Fact]) -> list[tuple[Fact, ...]]:
    """The facts that one phrase states: a sign with its conclusions, a quote's facts, or a finding on both sides."""
    joined: dict[object, tuple[Fact, ...]] = {}
    last: object = None
    for family in families(facts):
        fact = family[0]
        details = (
            fact.places,
            fact.modifiers,
            fact.levels,
            fact.measurements,
            fact.change,
            fact.position,
            fact.suggests,
        )
        key: object = fact.quote or (
            fact.name,
            fact.certainty,
            *details,
            fact.essentials,
            len(family) > 1 and fact.side,
            bool(fact.side),
        )
        key = last if last in joined and _is_said_with(fact, joined[last][0]) else key
        earlier, last = joined.get(key, ()), key
        is_twin = bool(earlier) and (_is_said_with(fact, earlier[0]) or earlier[0].side != fact.side)
        joined[key] = earlier + family if is_twin else earlier or family
    return list(joined.values())
