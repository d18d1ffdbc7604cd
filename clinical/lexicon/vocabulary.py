"""The words of reports that are not concepts, by kind. Every lexicon shares them."""

import re
from collections import defaultdict
from enum import StrEnum, auto
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cxr_report.clinical.lexicon.file_format import read_yaml
from cxr_report.clinical.lexicon.phrases import TOKEN, Phrase, regular_plural, spell_out

ANY_NUMBER = "0"


class Kind(StrEnum):
    """The kinds of word that the code asks for. `vocabulary.yaml` explains them, and has more for the grammar."""

    FILLER = auto()
    OPENER = auto()
    OBSERVED = auto()
    CARRIER = auto()
    CAUSAL = auto()
    DIFFERENTIAL = auto()
    REFERENCE = auto()
    STRUCTURE = auto()
    SIZE = auto()
    RATIO = auto()
    OVER = auto()
    UNDER = auto()
    POSITION = auto()
    ORDINAL = auto()
    TELLING = auto()
    ABNORMAL = auto()
    DEVICE = auto()
    MISPLACED = auto()
    DIRECTION = auto()
    GREATER = auto()
    GREATEST = auto()
    ROUTE = auto()
    AWAY = auto()
    EARLIER = auto()
    SAME_SIDE = auto()
    OTHER_SIDE = auto()
    NARROWING = auto()
    CONDITION = auto()
    PLANNED = auto()
    PROCEDURE = auto()
    RELATION = auto()
    PARTITIVE = auto()
    COMPARISON = auto()
    POINTING = auto()
    PROFORM = auto()
    TEST = auto()
    EXCLUSION = auto()
    INABILITY = auto()
    OPTIONAL = auto()
    DESCRIPTION = auto()
    ORGAN = auto()
    INNER = auto()
    REFERRAL = auto()
    SYMPTOM = auto()
    EXCEPTION = auto()
    LIMITATION = auto()
    UNSEEN = auto()
    PURPOSE = auto()
    ADVICE = auto()
    MODAL = auto()
    TANGLING = auto()
    AFTER = auto()
    # The rest follow from the lexicon, or from the text itself.
    FINDING = auto()
    JOINED = auto()
    TREATMENT = auto()
    DISEASE = auto()
    ANATOMY = auto()
    PART = auto()
    SIDE = auto()
    MODIFIER = auto()
    AFFIRMING = auto()
    DESCRIPTOR = auto()
    NUMBER = auto()
    MEASUREMENT = auto()
    LEVEL = auto()
    UNKNOWN = auto()


class Vocabulary(NamedTuple):
    """Attributes:
    kinds: The kinds of each phrase.
    forms: For some kinds, what a word looks like that is of that kind without being listed.
    subjects: For each word that is a cue only of some things, those things.
    numbers: The value of each number that is written as a word.
    """

    kinds: dict[Phrase, frozenset[str]]
    forms: dict[str, re.Pattern[str]]
    subjects: dict[str, frozenset[str]]
    numbers: dict[str, int]


@cache
def vocabulary() -> Vocabulary:
    content = read_yaml(Path(__file__).with_name("vocabulary.yaml"))
    listed: dict[Phrase, set[str]] = defaultdict(set)
    for kinds, entry in content["kinds"].items():
        spelt = [text for pattern in entry.get("phrases", ()) for text in spell_out(pattern)]
        for text in [*entry.get("words", "").split(), *spelt]:
            listed[tuple(TOKEN.findall(text))].update(kinds.split())
    plurals = {(*words, regular_plural(last)): kinds for (*words, last), kinds in listed.items() if len(last) > 2}
    subjects = {
        word: frozenset(form for name in entry["of"].split() for form in (name, regular_plural(name)))
        for entry in content["subjects"]
        for word in entry["words"].split()
    }
    numbers = {word: int(value) for value, words in content["numbers"].items() for word in words.split()}
    kinds_of = {phrase: frozenset(kinds) for phrase, kinds in (plurals | listed).items()}
    forms = {
        kind: re.compile("".join(f"(?:{'|'.join(part.split())})" for part in parts))
        for kind, parts in content["forms"].items()
    }
    return Vocabulary(kinds_of, forms, subjects, numbers)
