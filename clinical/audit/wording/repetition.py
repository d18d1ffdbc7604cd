"""What one section repeats of the other, word by word, for what the annotator did not understand."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

from cxr_report.clinical.annotator import Sentence
from cxr_report.clinical.audit.claims import Claim, SectionClaims
from cxr_report.clinical.audit.results import Discrepancy, Kind
from cxr_report.clinical.audit.rules import APART, COMPANIONS, LOBES, VAGUE, is_sign_of
from cxr_report.clinical.audit.wording.lines import Line, read_lines, stems_in
from cxr_report.clinical.audit.wording.opposites import opposites
from cxr_report.clinical.audit.wording.phrases import CALLED_HARMLESS
from cxr_report.clinical.schema import Importance


class Wording:
    def __init__(self, findings: SectionClaims, impression: SectionClaims) -> None:
        self.findings, self.impression = findings, impression
        self._seen, self._concluded = list(read_lines(findings)), list(read_lines(impression))
        self._seen_stems, self._concluded_stems = _stems(self._seen), _stems(self._concluded)
        self._stems_of = {line.sentence.text: line.stems for line in [*self._seen, *self._concluded]}
        self._diagnoses = {claim.name for claim in impression.affirmed}
        self._signs_of = cache(self._find_signs)
        self.advises = any(sentence.recommendation for sentence in impression.sentences)

    @cached_property
    def _unknown_conclusions(self) -> list[Line]:
        return [line for line in self._concluded if _is_unknown(line) and not _is_within(line, self._seen_stems)]

    @property
    def has_unknown_conclusion(self) -> bool:
        """Whether the impression names something that the lexicon lacks, which may be what the findings describe."""
        return any(line.unread - self._seen_stems for line in self._concluded)

    def describes(self, concluded: Claim) -> bool:
        """Whether the findings give a sign of a conclusion, or its very words in a sentence that was not understood."""
        for sides, places in self._signs_of(concluded.name):
            lobes = [(own, other) for own in concluded.places for other in places if own in LOBES and other in LOBES]
            is_elsewhere = bool(lobes) and all(pair in APART for pair in lobes)
            if (not (sides and concluded.sides) or sides & concluded.sides) and not is_elsewhere:
                return True
        return _is_named(concluded, self._seen_stems) and all(
            seen.name != concluded.name for seen in self.findings.denied
        )

    def _find_signs(self, diagnosis: str) -> set[tuple[frozenset[str], frozenset[str]]]:
        """The sides and places of the sentences that give a sign of a diagnosis, and name no other of their own."""
        return {
            (line.sides, line.places)
            for line in self._seen
            if line.sentence.importance
            and (diagnosis in COMPANIONS or self._only_describes(line.sentence, diagnosis))
            and is_sign_of(line.sentence.text, diagnosis)
        }

    def _only_describes(self, sentence: Sentence, diagnosis: str) -> bool:
        lexicon = self.findings.annotator.lexicon
        named = (mention.name for mention in sentence.mentions if mention.importance >= Importance.ACUTE)
        return all(name in VAGUE or diagnosis in lexicon.supports(name) for name in named)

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
        lost = (line for line in self._seen if line.lost and not _is_within(line, self._concluded_stems))
        lost = (line for line in lost if not (line.sentence.recommendation and (self.advises or not self._is_calm)))
        return [line for line in lost if not any(is_sign_of(line.sentence.text, name) for name in self._diagnoses)]

    @property
    def unchecked(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(line.sentence.text for line in [*self._uncarried, *self._unknown_conclusions]))

    def discrepancies(self) -> Iterator[Discrepancy]:
        yield from opposites(self._seen, self._concluded)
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


def _is_unknown(line: Line) -> bool:
    """An impression may add advice of its own."""
    return line.lost and bool(line.sentence.unread) and not line.sentence.recommendation


def _is_dismissed(sentence: Sentence) -> bool:
    """Whether the writer calls it normal, old or an artefact. It is still listed as unchecked."""
    weighty = any(mention.importance >= Importance.SIGNIFICANT for mention in sentence.mentions)
    return not weighty and bool(CALLED_HARMLESS.fullmatch(sentence.text[:300]))


def _is_named(claim: Claim, stems: frozenset[str]) -> bool:
    names = (stems_in(re.findall(r"[a-z]{3,}", words)) for words in claim.words)
    return any(name and name <= stems for name in names)


def _stems(lines: Iterable[Line]) -> frozenset[str]:
    return frozenset(stem for line in lines for stem in line.stems)


def _is_within(line: Line, stems: frozenset[str]) -> bool:
    """Whether at least half of what was not understood in a sentence is among these words."""
    return any(words and 2 * len(words & stems) >= len(words) for words in (line.unread, line.unnamed))
