"""The lexicon: what each concept is, and what each phrase means."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.lexicon.file_format import BUNDLED_LEXICON, Cue, Place, read_lexicon_file
from cxr_report.clinical.lexicon.phrases import TOKEN, Phrase, PhraseIndex, regular_plural, spell_out
from cxr_report.clinical.schema import ALLOWED_PAIRS, Category, Importance, Relation, Status, Triple

NO_FINDING = "no finding"
SURGERY = "surgical changes"


class Meaning(NamedTuple):
    """All the senses of a phrase. "Large" is a modifier, and also a descriptor of the heart."""

    findings: tuple[str, ...] = ()
    anatomy: tuple[str, ...] = ()
    locations: tuple[str, ...] = ()
    modifiers: tuple[str, ...] = ()
    descriptors: tuple[str, ...] = ()
    cues: frozenset[Cue] = frozenset()

    @property
    def concepts(self) -> tuple[str, ...]:
        return self.findings + self.anatomy + self.locations + self.modifiers


class Lexicon:
    """A validated lexicon file. Raises `InputError`, naming the entry, if the file is faulty."""

    def __init__(self, path: str | Path = BUNDLED_LEXICON) -> None:
        self.path = path
        self.file = file = read_lexicon_file(Path(path))
        self.findings, self.anatomy, self.locations = file.complete_findings(), file.anatomy, file.locations
        self.modifiers = tuple(file.modifiers)
        self.places: dict[str, Place] = {**file.anatomy, **file.locations}
        self.labels = (*dict.fromkeys(label for entry in self.findings.values() for label in entry.labels), NO_FINDING)
        self._categories = {
            **dict.fromkeys(map(str, Status), Category.STATUS),
            **dict.fromkeys(file.findings, Category.FINDING),
            **dict.fromkeys(file.anatomy, Category.ANATOMY),
            **dict.fromkeys(file.locations, Category.LOCATION),
            **dict.fromkeys(file.modifiers, Category.MODIFIER),
        }
        self.phrases = self._index_phrases()
        landmarks = {phrase: name for name, own in file.landmarks.items() for phrase in self._expand(name, *own)}
        self.landmarks = PhraseIndex(landmarks)

    def category(self, name: str) -> Category | None:
        return self._categories.get(name)

    def labels_of(self, finding: str) -> tuple[str, ...]:
        return self.findings[finding].labels if finding in self.findings else ()

    def family(self, name: str) -> str:
        """The finding that this one is `like`, as an empyema is like an effusion, or else itself."""
        return (self.findings[name].like if name in self.findings else "") or name

    def importance(self, name: str) -> Importance:
        """How much a finding or a label matters. A mention of it may matter more or less."""
        return self.findings[name].importance if name in self.findings else Importance.INCIDENTAL

    def labels_at_least(self, importance: Importance) -> frozenset[str]:
        """With `ACUTE`, the labels that raise a study's priority. With `NOTABLE`, those that an impression states."""
        return frozenset(label for label in self.labels if self.importance(label) >= importance)

    def is_abnormal(self, name: str) -> bool:
        """Whether a finding or label rules out `no finding` and a normal impression. A device as such does not."""
        return self.importance(name) >= Importance.NOTABLE and not self.findings[name].device

    def is_treatment(self, name: str) -> bool:
        """Whether a finding is a device or an operation, and so may be planned rather than seen."""
        return bool(self.findings[name].device) or SURGERY in self.findings[name].labels

    def is_acute(self, name: str) -> bool:
        return self.importance(name) >= Importance.ACUTE

    def rules_out(self, name: str) -> tuple[str, ...]:
        """The findings that cannot be there if this anatomy is normal, or this broader finding is absent."""
        entry = self.anatomy.get(name) or self.findings.get(name)
        return entry.rules_out if entry else ()

    def supports(self, finding: str) -> frozenset[str]:
        """The conclusions that a radiologist may draw from a finding."""
        return frozenset(self.findings[finding].supports if finding in self.findings else ())

    def synonyms(self, name: str) -> tuple[str, ...]:
        """Every phrase that names this concept and no other, its own name first."""
        phrases = (" ".join(phrase) for phrase, meaning in self.phrases.items() if meaning.concepts == (name,))
        return tuple(dict.fromkeys([name, *phrases]))

    def meaning(self, text: str) -> Meaning:
        """The senses of a whole text that is one phrase. Any other text has none."""
        return self.phrases.get(self.words(text), Meaning())

    def normalise(self, name: str) -> str:
        """The concept that a synonym stands for. Any other text comes back in lower case."""
        name = " ".join(name.lower().split())
        concepts = self.meaning(name).concepts
        return concepts[0] if len(concepts) == 1 and name not in self._categories else name

    def is_implied(self, finding: str, place: str) -> bool:
        """Whether a place says nothing about a finding, as the pleura says nothing about an effusion."""
        entry = self.findings[finding]
        return not entry.located or place in entry.implied or (place in self.anatomy and not self.anatomy[place].at)

    def fits(self, triple: Triple) -> bool:
        """Whether a triple is in the schema, and is one that a report can state."""
        head, relation, tail = triple
        if (self.category(head), self.category(tail)) not in ALLOWED_PAIRS.get(relation, ()):
            return False
        if head in self.anatomy or tail == Status.NORMAL:
            return head in self.anatomy and tail == Status.NORMAL
        if any(name in self.findings and self.findings[name].only_denied for name in (head, tail)):
            return tail == Status.ABSENT
        if relation == Relation.LOCATED_AT:
            return not self.is_implied(head, tail) and tail not in self.findings[head].not_at
        return head != tail

    def words(self, text: str) -> Phrase:
        """The words of a phrase as the matcher sees them."""
        words = TOKEN.findall(text.lower())
        return tuple(self.file.spellings.get(word, word) for word in words if word not in self.file.fillers)

    def plural(self, word: str) -> str:
        return self.file.plurals.get(word) or regular_plural(word)

    def _expand(self, *patterns: str) -> Iterator[Phrase]:
        for pattern in patterns:
            try:
                spelt = spell_out(pattern)
            except ValueError as error:
                raise InputError(f"The lexicon {self.path} cannot use {pattern!r}. {error}") from error
            yield from filter(None, map(self.words, spelt))

    def _index_phrases(self) -> dict[Phrase, Meaning]:
        file = self.file
        specific = {name: entry for name, entry in self.findings.items() if not entry.general}
        synonyms = {name: entry.synonyms for name, entry in {**specific, **self.places}.items()} | file.modifiers
        named = [((name, *patterns), (name,)) for name, patterns in synonyms.items()]
        named += [((re.sub("^an? ", "", entry.say),), (name,)) for name, entry in specific.items()]
        concepts: dict[Phrase, tuple[str, ...]] = dict.fromkeys(self._expand(*file.ignored), ())
        for patterns, names in named + [((pattern,), names) for pattern, names in file.compounds.items()]:
            for phrase in self._expand(*patterns):
                if concepts.setdefault(phrase, names) != names:
                    first, second = (" + ".join(both) or "ignored" for both in (concepts[phrase], names))
                    raise InputError(
                        f"The lexicon {self.path} gives {' '.join(phrase)!r} two meanings: {first}; {second}."
                    )
        descriptors, cues = defaultdict(list), defaultdict(set)
        for name, descriptor in file.descriptors.items():
            for phrase in self._expand(*descriptor.synonyms):
                descriptors[phrase].append(name)
        for cue, patterns in file.cues.items():
            for phrase in self._expand(*patterns):
                cues[phrase].add(cue)

        def meaning(phrase: Phrase) -> Meaning:
            findings, anatomy, locations, modifiers = (
                tuple(name for name in concepts.get(phrase, ()) if name in section)
                for section in (file.findings, file.anatomy, file.locations, file.modifiers)
            )
            return Meaning(findings, anatomy, locations, modifiers, tuple(descriptors[phrase]), frozenset(cues[phrase]))

        listed = {phrase: meaning(phrase) for phrase in [*concepts, *descriptors, *cues]}
        # Short words have no plural: "as" is not several of "a".
        plurals = {(*words, self.plural(last)): sense for (*words, last), sense in listed.items() if len(last) > 2}
        return plurals | listed


@cache
def default_lexicon() -> Lexicon:
    return Lexicon()
