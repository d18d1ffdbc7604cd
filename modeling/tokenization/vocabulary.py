"""Which words of patients' reports may be saved with a model."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

import yaml

from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.modeling.tokenization.stop_words import STOP_WORDS

_LETTERS_OR_DIGITS = re.compile(r"[^\W\d_]+|\d+")


def widely_shared(terms_by_patient: Iterable[tuple[str, Iterable[str]]], min_patients: int) -> list[str]:
    """The terms that enough patients share, commonest first. A name is in one patient's reports, however many.

    Reports whose patient is "" could all be one person's, so they count only for terms that cannot identify anyone.
    """
    patients: defaultdict[str, set[str]] = defaultdict(set)
    unattributed: Counter[str] = Counter()
    for patient, terms in terms_by_patient:
        if patient:
            for term in terms:
                patients[term].add(patient)
        else:
            unattributed.update(set(terms))
    counts = Counter({term: len(having) for term, having in patients.items()})
    counts.update({term: count for term, count in unattributed.items() if is_impersonal(term)})
    return sorted((term for term in counts if counts[term] >= min_patients), key=lambda term: (-counts[term], term))


def is_impersonal(term: str) -> bool:
    """Whether it is made only of words that are known to be ordinary, and of numbers too short for an identifier."""
    return all(
        len(part) <= 2 if part.isdigit() else len(part) == 1 or part in _ordinary_words()
        for part in _LETTERS_OR_DIGITS.findall(term.lower())
    )


@cache
def _ordinary_words() -> frozenset[str]:
    listed = yaml.safe_load(files(__package__).joinpath("ordinary_words.yaml").read_text(encoding="utf-8"))
    phrases = [*listed.values(), *map(" ".join, default_lexicon().phrases)]
    words = {word for phrase in phrases for word in _LETTERS_OR_DIGITS.findall(phrase.lower())}
    return frozenset({*STOP_WORDS, *words, *(f"{word}s" for word in words if len(word) > 5)})
