"""An impression quoted from the findings, for anatomy whose sentences the annotator cannot check.

A few hundred reports teach a decoder little about a new modality, and what it then writes cannot be checked. They are
enough to learn which sentences a radiologist concludes from. A selector holds no word, so it can write no name.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import normalize

from cxr_report.clinical.annotator import Sentence
from cxr_report.clinical.schema import Importance
from cxr_report.modeling.impression.processing import ImpressionProcessor


class Selector(NamedTuple):
    """Attributes:
    weights: A linear score of each sentence's `features`.
    share: The usual length of an impression, as a share of the findings' words.
    """

    weights: list[float]
    share: float

    def choose(self, sentences: Sequence[Sentence], processor: ImpressionProcessor) -> list[Sentence]:
        """The best sentences, until they reach the usual length."""
        scores = features(sentences, processor) @ self.weights
        room, chosen = self.share * sum(len(sentence.text.split()) for sentence in sentences), []
        for index in np.argsort(-scores):
            chosen.append(sentences[index])
            if (room := room - len(sentences[index].text.split())) <= 0:
                break
        return chosen


def features(sentences: Sequence[Sentence], processor: ImpressionProcessor) -> np.ndarray:
    """[sentences, features]: each one's place, length and facts, then its text encoder's mean vector, all near 1."""
    words = [processor.read(sentence.text) or ["."] for sentence in sentences]
    plain = [
        [
            at / len(sentences),
            math.log(len(words[at])) / 3,
            math.log(len(sentences)) / 3,
            any(fact.is_positive for fact in sentence.facts),
            sentence.importance / max(Importance),
        ]
        for at, sentence in enumerate(sentences)
    ]
    if not processor.text_encoder:
        return np.array(plain)
    vectors = torch.stack([own.mean(0) for own in processor.word_encoder()(words)])
    return np.hstack([plain, normalize(vectors).numpy()])
