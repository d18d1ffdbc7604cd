"""The words that a checkpoint knows, and the splitting of words that were typed together."""

import gzip
import io
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

import wordninja

from cxr_report.modeling.impression.words import ITEM
from cxr_report.modeling.tokenization.stop_words import STOP_WORDS
from cxr_report.modeling.tokenization.typesetting import SENTENCE_ENDS
from cxr_report.modeling.tokenization.vocabulary import widely_shared

SPECIAL_WORDS = ("<pad>", "<unk>", "<start>", "<end>", ITEM)
PAD, UNKNOWN, START, END = range(4)


class Vocabulary:
    """Words in their usual spelling, looked up in any case.

    Args:
        words: `SPECIAL_WORDS`, then the commonest first.
        pairs: Words that often follow each other, as "pleural effusion".
    """

    def __init__(self, words: Sequence[str], pairs: Iterable[str] = ()) -> None:
        self.words = list(words)
        self.ids = {word.lower(): index for index, word in enumerate(words)}
        self.pairs = frozenset(pairs)
        self._merged_pairs = tuple(pair.replace(" ", "") for pair in self.pairs)

    @classmethod
    def fit(
        cls, texts: Sequence[tuple[str, Sequence[str]]], min_patients: int, max_words: int | None = None
    ) -> "Vocabulary":
        """Learn from (patient, words) pairs."""
        lowered = [(patient, [word.lower() for word in words]) for patient, words in texts]
        known = [word for word in widely_shared(lowered, min_patients) if word not in SPECIAL_WORDS][:max_words]
        adjacent = (
            (patient, [f"{a} {b}" for a, b in pairwise(words) if (a + b).isalpha()]) for patient, words in lowered
        )
        inside = Counter(word for _, words in texts for word in telling_spellings(words))
        usual = {word.lower(): word for word, _ in reversed(inside.most_common())}
        return cls([*SPECIAL_WORDS, *(usual.get(word, word) for word in known)], widely_shared(adjacent, min_patients))

    def unmerge(self, word: str) -> list[str]:
        """Split "pleuraleffusion", but not "lymphadenopathy" or "hydropneumothorax".

        wordninja proposes a split into known words, which stands only if the corpus has them side by side.
        """
        if word.lower() in self.ids or not word.isalpha() or not word.lower().startswith(self._merged_pairs):
            return [word]
        parts = self._splitter.split(word)
        attested = all(f"{a} {b}".lower() in self.pairs for a, b in pairwise(parts))
        return parts if attested and "".join(parts) == word and len(wordninja.split(word)) > 1 else [word]

    def spellings(self, words: Sequence[str]) -> dict[str, str]:
        """How each of a text's words is typed inside a sentence, by its lower case."""
        if not (telling := telling_spellings(words)):
            words = [word if self._is_abbreviation(word) else word.lower() for word in words]
        spelt = {word.lower(): word for word in words}
        for key, word in spelt.items():
            if key in self.ids and (word.istitle() or word.islower()) and not any(map(str.isdigit, word)):
                spelt[key] = self.words[self.ids[key]]
        return spelt | {word.lower(): word for word in telling}

    def _is_abbreviation(self, word: str) -> bool:
        """A guess for text in capitals, where "T12" and "RUL" must stay as they are."""
        return any(map(str.isdigit, word)) or (len(word) <= 3 and word.lower() not in {*self.ids, *STOP_WORDS})

    @cached_property
    def _splitter(self) -> wordninja.LanguageModel:
        return wordninja.LanguageModel(io.BytesIO(gzip.compress(" ".join(self.ids).encode())))


def telling_spellings(words: Sequence[str]) -> list[str]:
    """The words whose case is their own: not the first of a sentence, and none of a text in capitals."""
    if not any(map(str.islower, "".join(word for word in words if word != ITEM))):
        return []
    return [word for before, word in pairwise(words) if before not in SENTENCE_ENDS and before not in (ITEM, ":")]
