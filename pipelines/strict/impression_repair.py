"""Strict mode: keep the decoded sentences that the findings back, and add what they leave out."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from importlib.resources import files
from typing import NamedTuple

import yaml

from cxr_report.clinical.annotator import Mention, Sentence, annotate
from cxr_report.clinical.facts import sides, sides_of
from cxr_report.clinical.lexicon import NO_FINDING
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.phrasing import plain_sentence
from cxr_report.clinical.schema import Status
from cxr_report.clinical.wording import has_measurement
from cxr_report.modeling.impression.domain import CHEST, Domain, content_words
from cxr_report.modeling.impression.processing import ImpressionProcessor
from cxr_report.modeling.impression.words import ITEM, SENTENCE_ENDS, Word, split_words, typeset
from cxr_report.pipelines.strict.impression_evidence import Evidence, affirmed, numbers, stances, terms_of

_RULES = yaml.safe_load(files(__package__).joinpath("impression_rules.yaml").read_text(encoding="utf-8"))
_PREAMBLE = re.compile(r"there (?:is|are) (?:also )?(?:an? )?", re.IGNORECASE)


class _Line(NamedTuple):
    words: Sequence[Word]
    reading: Sentence


class Repair:
    """Repairs the impression of one findings text.

    Args:
        allowed: May veto any sentence, decoded or added.
        required: Findings or labels to state, beyond the acute ones.
    """

    def __init__(
        self,
        findings: str,
        processor: ImpressionProcessor,
        domain: Domain | None,
        allowed: Callable[[Sentence], bool],
        required: Collection[str],
    ) -> None:
        self.evidence = Evidence(processor.tidy(findings), domain.summary_words if domain else ())
        self.lexicon = self.evidence.lexicon
        self.spellings = processor.vocabulary.spellings(processor.read(findings))
        self.domain, self.allowed, self.required = domain, allowed, required
        self.lines: list[_Line] = []

    def __call__(self, decoded: Sequence[Sequence[Word]]) -> list[list[Word]]:
        for words in decoded:
            self._keep_or_replace(words)
        self._state_alarms()
        self._state_key_findings()
        if not affirmed(self._readings()):
            self._state_other_abnormalities()
        self._satisfy_audit()
        if not self.lines:
            self._summarise()
        numbered = any(word.text == ITEM for words in decoded for word in words)
        return [[Word(ITEM)] * numbered + list(line.words) for line in self.lines]

    def _keep_or_replace(self, decoded: Sequence[Word]) -> None:
        """A sentence that gets a real finding wrong, or was cut off, gives way to the findings' own."""
        if not (line := _line([word for word in decoded if word.text != ITEM])):
            return
        if decoded[-1].text in SENTENCE_ENDS and self.evidence.backs(line.reading) and self._add(line):
            return
        if claims := affirmed([line.reading]):
            for claim in claims:
                self._state(claim.name)
        elif not line.reading.mentions:
            for source in self.evidence.sources(line.reading):
                self._quote(source)

    def _state_alarms(self) -> None:
        for sentence in self.evidence.sentences:
            if alarms := _alarms(sentence):
                self.lines = [line for line in self.lines if affirmed([line.reading]) or not line.reading.mentions]
                if not any(alarms <= _alarms(stated) for stated in self._readings()):
                    self._quote(sentence)

    def _state_key_findings(self) -> None:
        for mention in affirmed(self.evidence.sentences):
            labels = {mention.name, *self.lexicon.labels_of(mention.name)}
            urgent = self.lexicon.is_acute(mention.name) or not labels.isdisjoint(_RULES["always_stated"])
            if (urgent and not _is_incidental(mention)) or not labels.isdisjoint(self.required):
                self._state(mention.name)

    def _state_other_abnormalities(self) -> None:
        """An impression is purely normal only if the findings hold nothing but incidental things."""
        for mention in affirmed(self.evidence.sentences):
            significant = self.lexicon.is_abnormal(mention.name)
            if significant and not _is_incidental(mention):
                self._state(mention.name)
        for sentence in self.evidence.sentences:
            if self._describes_something_unknown(sentence):
                self._quote(sentence)

    def _describes_something_unknown(self, sentence: Sentence) -> bool:
        """As "large right pneumatocele" does: an unfamiliar word with a size or a side, not denied or called normal."""
        if sentence.mentions or not self.domain:
            return False
        terms = terms_of(sentence)
        return (
            any(stance != Status.ABSENT and not self.domain.knows(word) for word, stance in stances(sentence))
            and (has_measurement(sentence.text) or any(term.modifiers or sides_of(term.locations) for term in terms))
            and not any(term.is_any(Cue.NORMAL, Cue.ABSENCE) for term in terms)
        )

    def _satisfy_audit(self) -> None:
        flags = self.evidence.discrepancies(typeset(line.words for line in self.lines)[0])
        for flag in flags:
            self._state(flag.finding)
        if flags:  # Stating a finding may have cleared a flag on a sentence, so look again before dropping it.
            flags = self.evidence.discrepancies(typeset(line.words for line in self.lines)[0])
            disputed = {text for flag in flags for text in flag.impression_sentences}
            self.lines = [line for line in self.lines if line.reading.text not in disputed or affirmed([line.reading])]

    def _summarise(self) -> None:
        """Nothing decoded was usable. Try the findings' abnormal sentences, the stock phrase, then all of them."""
        for lines in self._last_resorts():
            if [line for line in lines if line and self._add(line)]:
                return

    def _last_resorts(self) -> Iterator[list[_Line | None]]:
        sentences = self.evidence.sentences
        in_chest = not self.domain or list(self.domain.topics) == [CHEST]
        if in_chest and NO_FINDING in self.evidence.annotation.labels:
            yield [_line([Word(word) for word in split_words(_RULES["nothing_acute"])])]
        yield [self._own_line(s) for s in sentences if affirmed([s]) or self._describes_something_unknown(s)]
        yield [self._own_line(sentence) for sentence in sentences]

    def _state(self, finding: str) -> None:
        """See that a finding is stated, on all its sides: in the findings' own words, or else in plain ones."""
        triples = self.evidence.annotation.triples

        def lacks(wanted: frozenset[str]) -> bool:
            stated = [mention for mention in affirmed(self._readings()) if mention.name == finding]
            return not stated or not wanted <= sides_of(place for mention in stated for place in mention.locations)

        sources = self.evidence.stating(finding)
        plain = (
            _line([Word(word) for word in without_preamble(split_words(plain_sentence(finding, triples)))])
            if sources
            else None
        )
        if plain and lacks(frozenset()) and self._suffices(plain.reading, finding):
            self._add(plain)
        for source in sorted(sources, key=lambda source: not sides(source.triples, finding)):
            if lacks(sides(source.triples, finding)):
                self._quote(source)
        if sources and lacks(sides(triples, finding)):
            self._add(plain)

    def _suffices(self, plain: Sentence, finding: str) -> bool:
        """Plain "Mild cardiomegaly" says as much as a sentence about the heart. A finding with a place has more."""
        return not self.lexicon.findings[finding].located and self.evidence.backs(plain)

    def _quote(self, source: Sentence) -> None:
        self._add(self._own_line(source))

    def _own_line(self, source: Sentence) -> _Line | None:
        words = without_preamble(split_words(source.text))
        return _line([Word(self.spellings.get(word.lower(), word), copied=True) for word in words])

    def _add(self, line: _Line | None) -> bool:
        """Add a sentence unless it is vetoed, in place of any that it repeats. Returns whether it was added."""
        if not line or not self.allowed(line.reading):
            return False
        words, facts = set(content_words(line.reading.text)), set(line.reading.triples)
        repeated = [
            old
            for old in self.lines
            if old.reading.text == line.reading.text
            or (
                (affirmed([old.reading]) or _is_fragment(old.reading, line.reading))
                and facts.issuperset(old.reading.triples)
                and words.issuperset(content_words(old.reading.text))
                and numbers(old.reading) <= numbers(line.reading)
            )
        ]
        self.lines.insert(self.lines.index(repeated[0]) if repeated else len(self.lines), line)
        self.lines = [kept for kept in self.lines if kept is line or kept not in repeated]
        return True

    def _readings(self) -> list[Sentence]:
        return [line.reading for line in self.lines]


def _alarms(sentence: Sentence) -> set[str]:
    if sentence.mentions and not affirmed([sentence]):  # The denial may come last: "lytic lesions are not seen".
        return set()
    return {word for word, stance in stances(sentence) if stance != Status.ABSENT and word in _RULES["alarming_words"]}


def _is_fragment(part: Sentence, whole: Sentence) -> bool:
    return part.text.lower() in whole.text.lower()


def _is_incidental(mention: Mention) -> bool:
    return any(modifier in _RULES["incidental"] for modifier in mention.modifiers)


def without_preamble(words: Sequence[str]) -> Sequence[str]:
    """An impression says "Small effusion" for "There is also a small effusion"."""
    preamble = _PREAMBLE.match(" ".join(words))
    return words[len(preamble[0].split()) :] if preamble else words


def _line(words: Sequence[Word]) -> _Line | None:
    text = typeset([words])[0]
    parts = annotate(text).sentences
    triples, mentions = (t for part in parts for t in part.triples), (m for part in parts for m in part.mentions)
    return _Line(words, Sentence(text, 0, len(text), tuple(triples), tuple(mentions))) if parts else None
