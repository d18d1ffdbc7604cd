"""The word-level vocabulary of the two Transformers."""

from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

SPECIAL_TOKENS = PAD, START, END, UNKNOWN, SEP, MASK = ("[PAD]", "[START]", "[END]", "[UNK]", "[SEP]", "[MASK]")
PAD_ID, START_ID, END_ID, UNKNOWN_ID, SEP_ID, MASK_ID = range(len(SPECIAL_TOKENS))
IGNORED_LABEL = -100


def common_tokens(documents: Iterable[Iterable[str]], min_documents: int) -> list[str]:
    """The tokens that enough documents share. Rare ones, such as names, stay out of a saved vocabulary."""
    counts = Counter(token for document in documents for token in set(document))
    return sorted(token for token, count in counts.items() if count >= min_documents)


class Vocabulary:
    def __init__(self, tokens: Iterable[str]) -> None:
        self.tokens = list(dict.fromkeys([*SPECIAL_TOKENS, *tokens]))
        self.ids = {token: index for index, token in enumerate(self.tokens)}

    def inputs(self, sequences: Sequence[Sequence[str]]) -> dict[str, Tensor]:
        input_ids = self._padded(sequences, PAD_ID)
        return {"input_ids": input_ids, "attention_mask": (input_ids != PAD_ID).long()}

    def labels(self, sequences: Sequence[Sequence[str]]) -> Tensor:
        return self._padded([[*sequence, END] for sequence in sequences], IGNORED_LABEL)

    def decode(self, ids: Tensor) -> list[str]:
        return [self.tokens[index] for index in ids.tolist() if index not in (PAD_ID, START_ID, END_ID)]

    def _padded(self, sequences: Sequence[Sequence[str]], padding: int) -> Tensor:
        rows = [torch.tensor([self.ids.get(token, UNKNOWN_ID) for token in row], dtype=torch.long) for row in sequences]
        return pad_sequence(rows, batch_first=True, padding_value=padding)
