"""Compares two sections word by word, for what the annotator did not understand or gave to no finding."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import dropwhile, takewhile
from typing import NamedTuple

from cxr_report.clinical.annotator import Role, Sentence
from cxr_report.clinical.annotator.findings.details import measurements_in
from cxr_report.clinical.annotator.text.words import Word
from cxr_report.clinical.audit.claims import Claim, Part
from cxr_report.clinical.audit.details import in_words, is_among, side_name
from cxr_report.clinical.audit.phrases import CALLED_HARMLESS, TOWARDS, WORSE_ON
from cxr_report.clinical.audit.results import Discrepancy, Kind
from cxr_report.clinical.audit.rules import BYSTANDERS, is_sign_of
from cxr_report.clinical.facts import sides_of
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind as WordKind
from cxr_report.clinical.schema import Importance

_NAMING = {
    WordKind.UNKNOWN,
    WordKind.ABNORMAL,
    WordKind.STRUCTURE,
    WordKind.DEVICE,
    WordKind.MISPLACED,
    WordKind.INCIDENTAL,
}
_HEADING = {WordKind.STRUCTURE, WordKind.TECHNIQUE, WordKind.GLUE}
_CALM = {WordKind.NORMAL, WordKind.STABLE, WordKind.LIMITATION, WordKind.COMMUNICATION}
_STATING = (Role.FINDING, Role.NOT_UNDERSTOOD, Role.INCIDENTAL)
_TOO_COMMON = frozenset({"lung", "lungs", "chest", "pulmo", "thora", "acute", "lobe", "abnor", "disea"})
_LIMIT = re.compile(r"(?:than|under|over|least|by|within|to|[<>≤≥]) ?(?:about |approximately )?$", re.I)
_STEM_LETTERS = 5


class Line(NamedTuple):
    """A sentence that states something, with the stems of the words that name things.

    Of those, `unread` were not understood, and `unnamed` are no part of a finding's name.
    It is `alarming` if it affirms something that was not understood, with no word to say that this is normal,
    unchanged or a matter of technique.
    """

    sentence: Sentence
    stems: frozenset[str]
    unread: frozenset[str]
    unnamed: frozenset[str]
    sides: frozenset[str]
    alarming: bool


class Wording:
    def __init__(self, findings: Part, impression: Part) -> None:
        self.findings, self.impression = findings, impression
        self._seen, self._concluded = list(_lines(findings)), list(_lines(impression))
        self._seen_stems, self._concluded_stems = _stems(self._seen), _stems(self._concluded)
        self._stems_of = {line.sentence.text: line.stems for line in [*self._seen, *self._concluded]}
        self._diagnoses = {claim.name for claim in impression.affirmed}
        self._signs_of = cache(self._find_signs)
        self.advises = any(sentence.recommendation for sentence in impression.sentences)

    @cached_property
    def _unknown_conclusions(self) -> list[Line]:
        return [line for line in self._concluded if _is_lost(line) and not _is_within(line, self._seen_stems)]

    @property
    def has_unknown_conclusion(self) -> bool:
        """Whether the impression names something that the lexicon lacks, which may be what the findings describe."""
        return any(line.unread - self._seen_stems for line in self._concluded)

    def describes(self, concluded: Claim) -> bool:
        """Whether the findings give a sign of a conclusion, or its very words in a sentence that was not understood."""
        sides = self._signs_of(concluded.name)
        if any(not (side and concluded.sides) or side & concluded.sides for side in sides):
            return True
        return _is_named(concluded, self._seen_stems) and all(
            seen.name != concluded.name for seen in self.findings.denied
        )

    def _find_signs(self, diagnosis: str) -> set[frozenset[str]]:
        stating = (line for line in self._seen if line.sentence.importance)
        return {line.sides for line in stating if is_sign_of(line.sentence.text, diagnosis)}

    def is_sign(self, seen: Claim, concluded: Claim) -> bool:
        """Whether a finding that is not acute, or is alone in its sentence, is worded as a sign of a conclusion."""
        vague = self.findings.annotator.lexicon.importance(seen.name) < Importance.CRITICAL and (
            not seen.beside or seen.importance < Importance.ACUTE
        )
        return vague and all(is_sign_of(sentence, concluded.name) for sentence in seen.sentences)

    def is_repeated(self, seen: Claim) -> bool:
        """Whether the impression has a finding's words, though they were read otherwise."""
        known = any(claim.name == seen.name for claim in [*self.impression.affirmed, *self.impression.denied])
        return not known and _is_named(seen, self._concluded_stems)

    def warns_of(self, device: Claim) -> bool:
        """Whether the impression names where a device lies, without naming the device: "right mainstem intubation"."""
        return not device.landmarks.isdisjoint(self._landmarks)

    @cached_property
    def _landmarks(self) -> set[str]:
        lexicon = self.impression.annotator.lexicon
        return {
            name for line in self._concluded for *_, name in lexicon.landmarks.find(lexicon.words(line.sentence.text))
        }

    def touches_on(self, seen: Claim) -> bool:
        """Whether the impression takes up something from each sentence that mentions a finding."""
        return all(self._stems_of.get(text, frozenset()) & self._concluded_stems for text in seen.sentences)

    @cached_property
    def _uncarried(self) -> list[Line]:
        lost = (line for line in self._seen if _is_lost(line) and not _is_within(line, self._concluded_stems))
        return [line for line in lost if not any(is_sign_of(line.sentence.text, name) for name in self._diagnoses)]

    @property
    def unchecked(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(line.sentence.text for line in [*self._uncarried, *self._unknown_conclusions]))

    def discrepancies(self) -> Iterator[Discrepancy]:
        yield from self._opposite_sides()
        yield from self._opposite_leanings()
        yield from self._other_sizes()
        reassurances = tuple(self.impression.reassurances)
        for line in filter(lambda line: not _is_dismissed(line.sentence), self._uncarried):
            if reassurances or (line.alarming and not self._may_be_summed_up(line)) or self._is_calm:
                message = "A sentence of the findings was not understood, and the impression does not repeat it."
                yield Discrepancy(Kind.NOT_UNDERSTOOD, "", message, (line.sentence.text,), reassurances)
        if not any(line.sentence.importance for line in self._seen):
            for line in filter(lambda line: line.alarming, self._unknown_conclusions):
                message = "A sentence of the impression was not understood, and the findings have nothing abnormal."
                yield Discrepancy(Kind.NOT_UNDERSTOOD, "", message, (), (line.sentence.text,))

    @cached_property
    def _is_calm(self) -> bool:
        """Whether nothing in the impression would make its reader go back to the findings."""
        return all(sentence.importance < Importance.SIGNIFICANT for sentence in self.impression.sentences)

    def _may_be_summed_up(self, line: Line) -> bool:
        """Whether the impression states a part of a sentence, what it adds to, or a conclusion that may cover it."""
        stated = any(mention.is_positive and mention.name in self._diagnoses for mention in line.sentence.mentions)
        touched = not line.unread.isdisjoint(self._concluded_stems)
        return stated or touched or line.sentence.continues or self.has_unknown_conclusion

    def _opposite_sides(self) -> Iterator[Discrepancy]:
        """Whatever a word names, it is not only on one side in the findings and only on the other in the impression."""
        where: defaultdict[str, set[str]] = defaultdict(set)
        first: dict[str, str] = {}
        for line in self._seen:
            for stem in [*line.stems, ""] if line.sides else ():
                where[stem] |= line.sides
                first.setdefault(stem, line.sentence.text)
        for line in self._concluded:
            shared = sorted(line.stems & where.keys()) or sorted({""} & where.keys())
            sides = {side for stem in shared for side in where[stem]}
            if line.sides and sides and sides.isdisjoint(line.sides):
                message = (
                    f"The findings name the {side_name(sides)} side, and the impression the {side_name(line.sides)}."
                )
                yield Discrepancy(Kind.SIDE, "", message, (first[shared[0]],), (line.sentence.text,))

    def _opposite_leanings(self) -> Iterator[Discrepancy]:
        """Which way something is pushed, and on which side it is worse."""
        for pattern, what in ((TOWARDS, "A shift is to"), (WORSE_ON, "A finding is worse on")):
            seen, concluded = (_leanings(pattern, lines) for lines in (self._seen, self._concluded))
            if len(seen) == len(concluded) == 1 and seen.keys() != concluded.keys():
                (before, first), (after, second) = *seen.items(), *concluded.items()
                message = f"{what} the {after} in the impression, but the {before} in the findings."
                if pattern is TOWARDS or first.stems & second.stems:
                    yield Discrepancy(Kind.SIDE, "", message, (first.sentence.text,), (second.sentence.text,))

    def _other_sizes(self) -> Iterator[Discrepancy]:
        """Whatever it measures, a size in the impression is one of those in the findings, if they give any."""
        measured = {line.sentence.text: sizes for line in self._seen if (sizes := _sizes(line.sentence.text))}
        seen = {size for sizes in measured.values() for size in sizes}
        for line in self._concluded if seen else ():
            text = line.sentence.text.removesuffix(line.sentence.recommendation)
            if other := [size for size in _sizes(text, exact=True) if not is_among(size, seen)]:
                message = f"The impression gives {in_words(other)}, which the findings do not."
                yield Discrepancy(Kind.SIZE, "", message, (next(iter(measured)),), (line.sentence.text,))


def _lines(part: Part) -> Iterator[Line]:
    for sentence in part.sentences:
        if sentence.role in _STATING or (sentence.role == Role.RECOMMENDATION and sentence.mentions):
            words, terms = part.annotator.find_terms.read(part.plain, (sentence.start, sentence.end))
            naming = [word for word in words if word.kind in _NAMING and len(word.text) > 2]
            unread = _stems_in(word.text for word in naming if word.text in sentence.unread)
            sides = sides_of(place for term in terms for place in term.locations)
            # "Thoracic spine." only heads what follows.
            if sides or any(word.kind not in _HEADING or word.has(Cue.VERB, Cue.PREPOSITION) for word in words):
                stems = _stems_in(word.text for word in naming)
                unnamed = _stems_in(word.text for word in naming if not word.names_finding)
                yield Line(sentence, stems, unread, unnamed, sides, _is_alarming(sentence, words))


def _leanings(pattern: re.Pattern[str], lines: Iterable[Line]) -> dict[str, Line]:
    found = ((match, line) for line in lines for match in pattern.finditer(line.sentence.text))
    return {"left" if match[match.lastindex or 0].split()[-1][0] in "lL" else "right": line for match, line in found}


def _is_alarming(sentence: Sentence, words: Sequence[Word]) -> bool:
    stated = list(takewhile(lambda word: not word.has(Cue.NEGATION), words))
    unread = [word for word in stated if word.text in sentence.unread]
    if any(word.kind == WordKind.MISPLACED for word in unread):
        return True
    named = dropwhile(lambda word: word.kind in (WordKind.GLUE, WordKind.OBSERVED, WordKind.SIDE), stated)
    subject = list(takewhile(lambda word: not word.has(Cue.VERB, Cue.PREPOSITION, Cue.COLON), named))
    if not subject or any(word.has(Cue.NORMAL, Cue.ABSENCE) or word.kind in _CALM for word in words):
        return False
    # The annotator has weighed what it knows, so only a subject that it lacks, or an injured one, is in question.
    places = {name for word in subject if word.term for name in word.term.anatomy + word.term.locations}
    if any(word.names_finding for word in subject) or ":" in sentence.text[:24]:
        return False
    if any(word.kind == WordKind.ABNORMAL for word in unread):
        return BYSTANDERS.isdisjoint(places)
    return subject[-1].kind == WordKind.UNKNOWN and BYSTANDERS.isdisjoint(places)


def _is_dismissed(sentence: Sentence) -> bool:
    """Whether the writer calls it normal, old or an artefact. It is still listed as unchecked."""
    weighty = any(mention.importance >= Importance.SIGNIFICANT for mention in sentence.mentions)
    return not weighty and bool(CALLED_HARMLESS.fullmatch(sentence.text[:300]))


def _is_named(claim: Claim, stems: frozenset[str]) -> bool:
    names = (_stems_in(re.findall(r"[a-z]{3,}", words)) for words in claim.words)
    return any(name and name <= stems for name in names)


def _stems_in(words: Iterable[str]) -> frozenset[str]:
    """Enough of each word to match its other forms: "oesophagus" and "esophageal"."""
    spelt = (word.replace("oe", "e").replace("ae", "e").removesuffix("s") for word in words)
    return frozenset(text if text.startswith("pneumo") else text[:_STEM_LETTERS] for text in spelt) - _TOO_COMMON


def _stems(lines: Iterable[Line]) -> frozenset[str]:
    return frozenset(stem for line in lines for stem in line.stems)


def _is_lost(line: Line) -> bool:
    return line.sentence.role == Role.NOT_UNDERSTOOD


def _is_within(line: Line, stems: frozenset[str]) -> bool:
    """Whether at least half of what was not understood in a sentence is among these words."""
    return any(words and 2 * len(words & stems) >= len(words) for words in (line.unread, line.unnamed))


def _sizes(text: str, exact: bool = False) -> list[float]:
    """The sizes in a sentence. Those that are `exact` are no limits or distances to move: "less than 1 cm"."""
    found = measurements_in(text, (0, len(text)))
    return [size for at, sizes in found if not (exact and _LIMIT.search(text[max(at - 24, 0) : at])) for size in sizes]
