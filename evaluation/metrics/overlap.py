"""Word overlap, from 0 to 1. Findings follow R2Gen's protocol and pycocoevalcap; impressions follow rouge-score."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache, partial
from types import SimpleNamespace

import numpy as np
from nltk.stem import PorterStemmer
from nltk.translate.meteor_score import single_meteor_score

from cxr_report.evaluation.choices import Tokenisation
from cxr_report.evaluation.intervals import Floats, Statistic

Tokens = Sequence[str]

SECTIONS = ("findings", "impression")
BLEU_ORDERS = (1, 2, 3, 4)
COCO_BETA = 1.2  # pycocoevalcap's ROUGE-L favours recall
METEOR_VARIANT = (
    "NLTK's METEOR (Lavie and Agarwal, 2007) with exact and Porter-stem matches and no WordNet synonyms, "
    "averaged over studies. It is not comparable with pycocoevalcap's METEOR 1.5."
)
_STEMMER = SimpleNamespace(stem=lru_cache(maxsize=50_000)(PorterStemmer().stem))
_NO_SYNONYMS = SimpleNamespace(synsets=lambda word: ())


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


class TextScores:
    """Each score follows the convention of the section's published scores, and is computed when asked for."""

    def __init__(
        self,
        predictions: Sequence[str],
        references: Sequence[str],
        section: str = "findings",
        tokens: Tokenisation = Tokenisation.R2GEN,
    ) -> None:
        if section not in SECTIONS:
            raise ValueError(f"The section must be one of {SECTIONS}, not {section!r}.")
        tokenize = r2gen_tokens if section == "findings" and tokens == "r2gen" else word_tokens
        self._pairs = list(zip(map(tokenize, predictions), map(tokenize, references), strict=True))
        self._beta = COCO_BETA if section == "findings" else 1

    @property
    def bleu_4(self) -> Statistic:
        return Statistic.of_totals(_ngram_counts(self._pairs), partial(_bleu, order=4))

    @cached_property
    def rouge_l(self) -> Statistic:
        return Statistic.mean([rouge_l(*pair, self._beta) for pair in self._pairs])

    def overlap(self) -> dict[str, Statistic]:
        """BLEU, ROUGE and METEOR."""
        counts = _ngram_counts(self._pairs)
        return {
            **{f"bleu_{n}": Statistic.of_totals(counts, partial(_bleu, order=n)) for n in BLEU_ORDERS},
            **{f"rouge_{n}": Statistic.mean([f_measure(*study) for study in counts[:, n - 1]]) for n in (1, 2)},
            "rouge_l": self.rouge_l,
            "meteor": Statistic.mean([meteor(*pair) for pair in self._pairs]),
        }


def rouge_l(prediction: Tokens, reference: Tokens, beta: float = 1.0) -> float:
    """The F-measure of the longest common subsequence."""
    return f_measure(_common_subsequence_length(prediction, reference), len(prediction), len(reference), beta)


def meteor(prediction: Tokens, reference: Tokens) -> float:
    """One study's METEOR, with no Java and no download."""
    return single_meteor_score(reference, prediction, stemmer=_STEMMER, wordnet=_NO_SYNONYMS)


def impression_rouge_l(prediction: str, reference: str) -> float:
    """ROUGE-L F1 of one impression."""
    return rouge_l(word_tokens(prediction), word_tokens(reference))


def count_distinct(texts: Iterable[str]) -> int:
    """How many different texts there are, whatever their case, spacing and punctuation. Empty ones do not count."""
    return len({tuple(word_tokens(text)) for text in texts} - {()})


def f_measure(shared: float, predicted: float, expected: float, beta: float = 1.0) -> float:
    """The harmonic mean of precision and recall, with recall counting `beta` times as much."""
    return (1 + beta**2) * shared / (beta**2 * expected + predicted) if shared else 0.0


def _ngram_counts(pairs: Iterable[tuple[Tokens, Tokens]]) -> Floats:
    """`(studies, orders, 3)`: how many n-grams are shared, in the prediction, and in the reference."""
    grams = ((_ngrams(tuple(ours), n), _ngrams(tuple(theirs), n)) for ours, theirs in pairs for n in BLEU_ORDERS)
    counts = [(sum(min(a[gram], b[gram]) for gram in a.keys() & b.keys()), a.total(), b.total()) for a, b in grams]
    return np.reshape(counts, (-1, len(BLEU_ORDERS), 3))


def _bleu(totals: Floats, order: int) -> Floats:
    """Corpus BLEU from `(resamples, orders, 3)` sums of `_ngram_counts`."""
    precisions = totals[:, :order, 0] / np.maximum(totals[:, :order, 1], 1)
    brevity = np.exp(np.minimum(0, 1 - totals[:, 0, 2] / np.maximum(totals[:, 0, 1], 1)))
    return brevity * precisions.prod(axis=1) ** (1 / order)


@lru_cache(maxsize=2048)  # Choosing a constant report compares the same few texts many times.
def _ngrams(tokens: tuple[str, ...], n: int) -> Counter[tuple[str, ...]]:
    return Counter(tokens[start : start + n] for start in range(len(tokens) - n + 1))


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
