"""The recurrent and attention layers that the impression model is built from."""

import torch
from torch import Tensor, nn
from transformers.modeling_layers import GradientCheckpointingLayer


class SequenceDropout(nn.Dropout):
    """Drops the same features at every position of a [batch, words, size] tensor, as suits recurrent networks."""

    def forward(self, input: Tensor) -> Tensor:
        return input * super().forward(torch.ones_like(input[:, :1])) if self.training else input


class BiLSTM(GradientCheckpointingLayer):
    """A stacked bidirectional LSTM that padding does not affect.

    Each direction is its own `nn.LSTM`, and rows are reversed within their length. Packed sequences would give the
    same result, but leave the fused CPU kernel.
    """

    def __init__(self, input_size: int, hidden_size: int, layers: int, dropout: float) -> None:
        super().__init__()
        sizes = [input_size] + [hidden_size] * (layers - 1)
        self.rightward = nn.ModuleList(nn.LSTM(size, hidden_size // 2, batch_first=True) for size in sizes)
        self.leftward = nn.ModuleList(nn.LSTM(size, hidden_size // 2, batch_first=True) for size in sizes)
        self.dropout = SequenceDropout(dropout)

    def forward(self, inputs: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """[batch, words, input] -> each word's state [batch, words, hidden] and the final state [batch, hidden]."""
        last = mask.sum(1, keepdim=True) - 1
        positions = torch.arange(mask.shape[1], device=mask.device)
        mirror = torch.where(mask, last - positions, positions)
        rows = torch.arange(len(mask), device=mask.device)[:, None]
        flat_mirror = (rows * mask.shape[1] + mirror).flatten()

        def reverse(states: Tensor) -> Tensor:
            return states.flatten(0, 1).index_select(0, flat_mirror).view(states.shape)

        for depth, (rightward, leftward) in enumerate(zip(self.rightward, self.leftward, strict=True)):
            if depth:
                inputs = self.dropout(inputs)
            ahead, behind = rightward(inputs)[0], reverse(leftward(reverse(inputs))[0])
            inputs = torch.cat([ahead, behind], -1)
        return inputs, torch.cat([ahead[rows, last][:, 0], behind[:, 0]], -1)


class AdditiveAttention(GradientCheckpointingLayer):
    """Scores `v . tanh(W_k key + W_q query)`. Callers project the keys once with `key`, not at every step."""

    def __init__(self, key_size: int, query_size: int, size: int) -> None:
        super().__init__()
        self.key = nn.Linear(key_size, size, bias=False)
        self.query = nn.Linear(query_size, size)
        self.score = nn.Linear(size, 1, bias=False)

    def forward(self, keys: Tensor, queries: Tensor, mask: Tensor, bias: Tensor | float = 0.0) -> Tensor:
        """Projected keys [batch, words, size] and queries [batch, steps, query] -> weights [batch, steps, words]."""
        scores = self.score((keys[:, None] + self.query(queries)[:, :, None]).tanh_()).squeeze(-1) + bias
        return scores.masked_fill(~mask[:, None], -torch.inf).softmax(-1)


def shifted(values: Tensor, axis: int, first: int = 0) -> Tensor:
    """Moved one place along an axis, with `first` in the gap. `torch.compile` gets padding by (1, -1) wrong."""
    gap = torch.full_like(values.narrow(axis, 0, 1), first)
    return torch.cat([gap, values.narrow(axis, 0, values.shape[axis] - 1)], axis)


def matching_runs(written: Tensor, source: Tensor, longest: int) -> Tensor:
    """Whether the last 1, 2, ... `longest` written words equal the source words that end at each position.

    [batch, steps] and [batch, words] -> [batch, steps, words, longest]
    """
    runs = [written[:, :, None] == source[:, None, :]]
    for _ in range(longest - 1):
        runs.append(runs[0] & shifted(shifted(runs[-1], 1), 2))
    return torch.stack(runs, -1)
