"""The words of reports that are not concepts. Every lexicon shares them."""

from enum import StrEnum, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cxr_report.clinical.lexicon.file_format import read_yaml
from cxr_report.clinical.lexicon.phrases import TOKEN, Phrase, PhraseIndex, regular_plural, spell_out

ANY_NUMBER = "0"


class Kind(StrEnum):
    """What a word does in a sentence. `vocabulary.yaml` explains those that it lists."""

    GLUE = auto()
    DISMISSAL = auto()
    OBSERVED = auto()
    CARRIER = auto()
    STRUCTURE = auto()
    ATTRIBUTE = auto()
    SIZE = auto()
    RATIO = auto()
    POSITION = auto()
    NORMAL = auto()
    QUALIFIER = auto()
    ABNORMAL = auto()
    INCIDENTAL = auto()
    DEVICE = auto()
    MISPLACED = auto()
    TECHNIQUE = auto()
    LIMITATION = auto()
    COMPARISON = auto()
    COMMUNICATION = auto()
    REFERRAL = auto()
    SYMPTOM = auto()
    ADVICE = auto()
    MODAL = auto()
    CONDITION = auto()
    REFERENCE = auto()
    NEW = auto()
    LARGER = auto()
    SMALLER = auto()
    STABLE = auto()
    RESOLVED = auto()
    # The rest come from the lexicon, or from the text itself.
    SIDE = auto()
    GRADE = auto()
    NUMBER = auto()
    UNKNOWN = auto()


class WordSets(NamedTuple):
    headings: frozenset[str]
    weak: frozenset[str]
    expected: frozenset[str]
    departing: frozenset[str]
    preceding: frozenset[str]
    intending: frozenset[str]
    installing: frozenset[str]
    objects: frozenset[str]
    superficial: frozenset[str]
    abdominal: frozenset[str]
    thoracic: frozenset[str]
    leftward: frozenset[str]
    edges: frozenset[str]
    two_sided: frozenset[str]
    something: frozenset[str]
    units: frozenset[str]
    inner: frozenset[str]
    plainly_normal: frozenset[str]
    courtesies: frozenset[str]
    doubting: frozenset[str]
    unmistakable: frozenset[str]
    alerting: frozenset[str]
    growing: frozenset[str]
    lasting: frozenset[str]
    further: frozenset[str]
    implanted: frozenset[str]
    indispensable: frozenset[str]
    uncovered: frozenset[str]
    marginal: frozenset[str]
    severely: frozenset[str]
    degraded: frozenset[str]
    acquired: frozenset[str]
    optional: frozenset[str]
    told: frozenset[str]
    pronouns: frozenset[str]
    exclusion: frozenset[str]
    inability: frozenset[str]
    unfinished: frozenset[str]
    adjectives: frozenset[str]
    continuing: frozenset[str]
    opening: frozenset[str]
    closing: frozenset[str]


class Vocabulary(NamedTuple):
    kinds: PhraseIndex[Kind]
    abnormal_endings: tuple[str, ...]
    sets: WordSets
    subjects: dict[str, frozenset[str]]

    def kind_of(self, word: str) -> Kind:
        return next((kind for _, _, kind in self.kinds.find([word])), Kind.UNKNOWN)


@cache
def vocabulary() -> Vocabulary:
    content = read_yaml(Path(__file__).with_name("vocabulary.yaml"))
    listed: dict[Phrase, Kind] = {}
    for kind, entry in content["kinds"].items():
        spelt = [text for pattern in entry.get("phrases", ()) for text in spell_out(pattern)]
        for text in [*entry.get("words", "").split(), *spelt]:
            listed[tuple(TOKEN.findall(text))] = Kind(kind)
    plurals = {(*words, regular_plural(last)): kind for (*words, last), kind in listed.items() if len(last) > 2}
    sets = WordSets(**{name: frozenset(words.split()) for name, words in content["sets"].items()})
    subjects = {
        word: frozenset(form for name in entry["of"].split() for form in (name, regular_plural(name)))
        for entry in content["subjects"]
        for word in entry["words"].split()
    }
    return Vocabulary(PhraseIndex(plurals | listed), tuple(content["abnormal_endings"].split()), sets, subjects)
