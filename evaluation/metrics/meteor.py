"""METEOR with no Java and no download."""

from functools import lru_cache
from types import SimpleNamespace

from nltk.stem import PorterStemmer
from nltk.translate.meteor_score import single_meteor_score

from cxr_report.evaluation.metrics.overlap import Tokens

METEOR_VARIANT = (
    "NLTK's METEOR (Lavie and Agarwal, 2007) with exact and Porter-stem matches and no WordNet synonyms, "
    "averaged over studies. It is not comparable with pycocoevalcap's METEOR 1.5."
)

_STEMMER = SimpleNamespace(stem=lru_cache(maxsize=50_000)(PorterStemmer().stem))
_NO_SYNONYMS = SimpleNamespace(synsets=lambda word: ())


def meteor(prediction: Tokens, reference: Tokens) -> float:
    """One study's score, from 0 to 1."""
    return single_meteor_score(reference, prediction, stemmer=_STEMMER, wordnet=_NO_SYNONYMS)
