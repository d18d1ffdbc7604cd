"""Systems that learn next to nothing. A model is worth only its margin over them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from PIL import Image
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import pairwise_distances_argmin
from sklearn.metrics.pairwise import cosine_similarity

from cxr_report.clinical.schema import Triple
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.intervals import Floats
from cxr_report.evaluation.metrics.overlap import TextScores, impression_rouge_l, word_tokens
from cxr_report.imaging.read import read_film

Item = TypeVar("Item")

CONSTANT_CANDIDATES = 60
CONSTANT_SAMPLE = 300
MAX_NEIGHBOUR_FILMS = 5000
THUMBNAIL = (32, 32)


@dataclass(frozen=True)
class Baseline:
    """What a baseline writes for each study, and how."""

    method: str
    texts: list[str]


def constant_findings(train: Sequence[Study], studies: Sequence[Study]) -> Baseline:
    text = _best_constant([study.findings for study in train], lambda *texts: TextScores(*texts).bleu_4.value)
    return Baseline("One common training report for every study, chosen by BLEU-4 in training", [text] * len(studies))


def constant_impression(train: Sequence[Study], studies: Sequence[Study]) -> Baseline:
    text = _best_constant(
        [study.impression for study in train], lambda ours, theirs: sum(map(impression_rouge_l, ours, theirs))
    )
    return Baseline("One common training impression for all, chosen by ROUGE-L in training", [text] * len(studies))


def nearest_findings(train: Sequence[Study], studies: Sequence[Study]) -> Baseline | None:
    """By film where there are films, or else by indication. None where there is neither."""
    filmed = _spread([study for study in train if study.findings and study.images], MAX_NEIGHBOUR_FILMS)
    if filmed and any(study.images for study in studies):
        nearest = pairwise_distances_argmin(_thumbnails(studies), _thumbnails(filmed), metric="cosine")
        method = "The findings of the training film with the most similar 32 x 32 thumbnail"
        return Baseline(method, [filmed[index].findings for index in nearest])
    known = [(study.indication, study.findings) for study in train]
    method = "The findings of the training study with the nearest indication (TF-IDF)"
    return _nearest_text(method, known, [study.indication for study in studies])


def nearest_impression(train: Sequence[Study], studies: Sequence[Study]) -> Baseline | None:
    known = [(study.findings, study.impression) for study in train]
    method = "The impression of the training study nearest to the real findings (TF-IDF)"
    return _nearest_text(method, known, [study.findings for study in studies])


def copied_findings(_train: Sequence[Study], studies: Sequence[Study]) -> Baseline | None:
    texts = [study.findings for study in studies]
    return Baseline("The real findings, copied", texts) if any(texts) else None


def lexrank_impression(_train: Sequence[Study], studies: Sequence[Study]) -> Baseline | None:
    texts = [lexrank(study.findings) for study in studies]
    return Baseline("The most central sentences of the real findings (LexRank)", texts) if any(texts) else None


BASELINES: dict[str, dict[str, Callable[[Sequence[Study], Sequence[Study]], Baseline | None]]] = {
    "findings": {"constant": constant_findings, "nearest_neighbour": nearest_findings},
    "impression": {
        "constant": constant_impression,
        "nearest_neighbour": nearest_impression,
        "copied_findings": copied_findings,
        "lexrank": lexrank_impression,
    },
}


def commonest_triples(train: Sequence[Study]) -> frozenset[Triple]:
    """The exact set of triples that most training studies with findings share."""
    counts = Counter(frozenset(study.triples) for study in train if study.findings and study.triples)
    return max(counts, key=counts.__getitem__, default=frozenset())


def lexrank(findings: str, sentences: int = 2, threshold: float = 0.1, damping: float = 0.85) -> str:
    """The most central sentences, in their own order (Erkan and Radev, 2004).

    Sentences whose TF-IDF cosine passes `threshold` are linked, and centrality is PageRank on those links.
    """
    candidates = [sentence for sentence in re.split(r"(?<=[^\d\s][.!?])\s+", findings.strip()) if word_tokens(sentence)]
    count = len(candidates)
    if count <= sentences:
        return " ".join(candidates)
    links = cosine_similarity(TfidfVectorizer(analyzer=word_tokens).fit_transform(candidates)) > threshold
    walk = links / links.sum(axis=1, keepdims=True)
    centrality = np.linalg.solve(np.eye(count) - damping * walk.T, np.full(count, (1 - damping) / count))
    # Rounding lets a tie go to the earlier sentence on every machine.
    chosen = np.argsort(-centrality.round(9), kind="stable")[:sentences]
    return " ".join(candidates[index] for index in sorted(chosen))


def _best_constant(texts: list[str], score: Callable[[list[str], list[str]], float]) -> str:
    written = [text for text in texts if text]
    sample = _spread(written, CONSTANT_SAMPLE)
    common = [text for text, _ in Counter(written).most_common(CONSTANT_CANDIDATES)]
    return max(common, key=lambda text: score([text] * len(sample), sample), default="")


def _nearest_text(method: str, known: list[tuple[str, str]], queries: list[str]) -> Baseline | None:
    """`known` holds (key, answer) pairs. Each query gets the answer of the nearest key."""
    known = [(key, answer) for key, answer in known if answer and word_tokens(key)]
    if not known or not any(queries):
        return None
    vectorizer: Any = TfidfVectorizer(analyzer=word_tokens)
    keys = vectorizer.fit_transform(key for key, _ in known)
    nearest = pairwise_distances_argmin(vectorizer.transform(queries), keys, metric="cosine")
    return Baseline(method, [known[index][1] for index in nearest])


def _thumbnails(studies: Sequence[Study]) -> Floats:
    """Centred, so that cosine is the correlation of pixels. A study with no film stays blank."""
    pixels = np.zeros((len(studies), np.prod(THUMBNAIL)))
    for row, study in zip(pixels, studies, strict=True):
        if study.images:
            film = read_film(study.image("frontal") or study.images[0])
            row[:] = np.asarray(film.resize(THUMBNAIL, Image.Resampling.BOX)).ravel()
    return pixels - pixels.mean(axis=1, keepdims=True)


def _spread(items: list[Item], most: int) -> list[Item]:
    """At most `most` items, evenly spaced."""
    return items[:: len(items) // (most + 1) + 1][:most]
