"""GloVe vectors for a vocabulary: read from a standard text file, or trained on the corpus."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from cxr_report.clinical.errors import InputError

WINDOW = 5
FULL_WEIGHT_COUNT = 10
PAIRS_PER_STEP = 8192


def read_glove(path: Path, ids: Mapping[str, int], size: int) -> Tensor:
    """[words, size] from lines of a word and its numbers. A word that the file lacks gets a random vector."""
    if not path.is_file():
        raise InputError(f"There is no GloVe file {path}.")
    found: dict[int, Tensor] = {}
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            word, *values = line.rstrip().rsplit(" ", size)  # Some published words contain spaces.
            if not word:
                continue
            if len(values) != size or (number == 1 and " " in word):
                raise InputError(f"Line {number} of {path} is not a word and {size} numbers. Check `glove_size`.")
            index = ids.get(word.lower())
            if index is not None and index not in found:
                try:
                    found[index] = torch.tensor([float(value) for value in values])
                except ValueError:
                    raise InputError(f"Line {number} of {path} holds something other than numbers.") from None
    if not found:
        raise InputError(f"{path} has none of the vocabulary's words.")
    known = torch.stack(list(found.values()))
    vectors = torch.randn(len(ids), size) * known.std()
    vectors[list(found)] = known
    return vectors


def train_glove(texts: Iterable[Sequence[int]], word_count: int, size: int, epochs: int = 20) -> Tensor:
    """[words, size] by Pennington et al.'s weighted least squares on the logarithms of co-occurrence counts."""
    counts: Counter[tuple[int, int]] = Counter()
    for text in texts:
        for distance in range(1, WINDOW + 1):
            for pair in zip(text, text[distance:], strict=False):
                counts[pair] += 1 / distance  # type: ignore[assignment]
    counts += Counter({(second, first): count for (first, second), count in counts.items()})
    pairs, totals = torch.tensor(list(counts)), torch.tensor(list(counts.values()))
    weights, targets = (totals / FULL_WEIGHT_COUNT).clamp(max=1) ** 0.75, totals.log()
    # A word's table and its context table, each with the bias in the last column.
    tables = nn.Parameter((torch.rand(2, word_count, size + 1) - 0.5) / size**0.5)
    optimizer = torch.optim.Adagrad([tables], lr=0.1)
    for _ in range(epochs):
        for batch in torch.randperm(len(pairs)).split(PAIRS_PER_STEP):
            word, context = (tables[side].index_select(0, pairs[batch, side]) for side in (0, 1))
            predicted = (word[:, :-1] * context[:, :-1]).sum(1) + word[:, -1] + context[:, -1]
            optimizer.zero_grad()
            (weights[batch] * (predicted - targets[batch]) ** 2).sum().backward()
            optimizer.step()
    return tables.detach().sum(0)[:, :-1]
