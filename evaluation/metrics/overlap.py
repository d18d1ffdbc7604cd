"""Word overlap, from 0 to 1. Findings follow R2Gen's protocol and pycocoevalcap; impressions follow rouge-score."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial

import numpy as np

from cxr_report.evaluation.intervals import Floats, Statistic

Tokens = Sequence[str]
Tokenizer = Callable[[str], list[str]]

BLEU_ORDERS = (1, 2, 3, 4)
COCO_BETA = 1.2  # pycocoevalcap's ROUGE-L favours recall


def r2gen_tokens(text: str) -> list[str]:
    """Lower case, no list numbers, no punctuation but hyphens, and "." after each sentence. "1.5" becomes "15"."""
    tokens = []
    for sentence in re.split(r"\.\s", text.lower()):
        if (cleaned := re.sub(r"[^\w\s-]|_", "", sentence).split()) and not re.fullmatch(r"\s*\d\s*", sentence):
            tokens += [*cleaned, "."]
    return tokens


def word_tokens(text: str) -> list[str]:
    """Lower-cased runs of letters and digits, unstemmed."""
    return re.findall(r"[a-z0-9]+", text.lower())


def token_pairs(
    predictions: Iterable[str], references: Iterable[str], tokenize: Tokenizer
) -> list[tuple[Tokens, Tokens]]:
    return [(tokenize(ours), tokenize(theirs)) for ours, theirs in zip(predictions, references, strict=True)]


def bleu(predictions: Sequence[str], references: Sequence[str]) -> list[float]:
    """Corpus BLEU-1 to BLEU-4 of findings."""
    return [statistic.value for statistic in bleu_statistics(token_pairs(predictions, references, r2gen_tokens))]


def bleu_statistics(pairs: Sequence[tuple[Tokens, Tokens]]) -> list[Statistic]:
    """Corpus BLEU-1 to BLEU-4 of (prediction, reference) pairs."""
    counts = [
        [(_shared_ngrams(ours, theirs, n), _ngram_count(ours, n), _ngram_count(theirs, n)) for n in BLEU_ORDERS]
        for ours, theirs in pairs
    ]
    rows = np.reshape(counts, (len(pairs), len(BLEU_ORDERS), 3))
    return [Statistic.of_totals(rows, partial(_bleu_of_totals, order=order)) for order in BLEU_ORDERS]


def rouge_n(prediction: Tokens, reference: Tokens, n: int) -> float:
    """The F1 of shared n-grams."""
    return f_measure(_shared_ngrams(prediction, reference, n), _ngram_count(prediction, n), _ngram_count(reference, n))


def rouge_l(prediction: Tokens, reference: Tokens, beta: float = 1.0) -> float:
    """The F-measure of the longest common subsequence."""
    return f_measure(_common_subsequence_length(prediction, reference), len(prediction), len(reference), beta)


def impression_rouge_l(prediction: str, reference: str) -> float:
    """ROUGE-L F1 of one impression."""
    return rouge_l(word_tokens(prediction), word_tokens(reference))


def count_distinct(texts: Iterable[str]) -> int:
    """How many different texts there are, whatever their case, spacing and punctuation. Empty ones do not count."""
    return len({tuple(word_tokens(text)) for text in texts} - {()})


def f_measure(shared: int, predicted: int, expected: int, beta: float = 1.0) -> float:
    """The harmonic mean of precision and recall, with recall counting `beta` times as much."""
    return (1 + beta**2) * shared / (beta**2 * expected + predicted) if shared else 0.0


def _bleu_of_totals(totals: Floats, order: int) -> Floats:
    """`totals` is `(resamples, orders, 3)`: shared, predicted and reference n-grams."""
    precisions = totals[:, :order, 0] / np.maximum(totals[:, :order, 1], 1)
    brevity = np.exp(np.minimum(0, 1 - totals[:, 0, 2] / np.maximum(totals[:, 0, 1], 1)))
    return brevity * precisions.prod(axis=1) ** (1 / order)


def _ngram_count(tokens: Tokens, n: int) -> int:
    return max(0, len(tokens) - n + 1)


def _shared_ngrams(first: Tokens, second: Tokens, n: int) -> int:
    ours, theirs = _ngrams(tuple(first), n), _ngrams(tuple(second), n)
    return sum(min(ours[ngram], theirs[ngram]) for ngram in ours.keys() & theirs.keys())


@lru_cache(maxsize=2048)  # Choosing a constant report compares the same few texts many times.
def _ngrams(tokens: tuple[str, ...], n: int) -> Counter[tuple[str, ...]]:
    return Counter(tokens[start : start + n] for start in range(_ngram_count(tokens, n)))


def _common_subsequence_length(first: Tokens, second: Tokens) -> int:
    """The bit-parallel method: one integer holds a whole row of the usual table, a zero bit for each step up."""
    places: Counter[str] = Counter()
    for position, token in enumerate(first):
        places[token] |= 1 << position
    row = everything = (1 << len(first)) - 1
    for token in second:
        matched = row & places[token]
        row = ((row + matched) | (row - matched)) & everything
    return len(first) - row.bit_count()
