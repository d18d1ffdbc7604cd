"""Consensus decoding: the triples that enough of the decoder's samples agree on."""

from collections import Counter
from collections.abc import Collection, Sequence

import torch
from torch import Tensor
from transformers import LogitsProcessor

from cxr_report.clinical.schema import POSITIVE, Status, Triple
from cxr_report.clinical.triples import statuses

NEGATIVE_SHARE = 1 / 3
"""On validation, this makes the findings as long as real ones."""
POSITIVE_SHARE = 0.5


class EvenSampling(LogitsProcessor):
    """Makes greedy decoding sample, for inputs that each come `samples` times in a row.

    At each step the samples take evenly spaced quantiles, in an order that depends on the step alone. So a study gets
    the same samples in any batch and run, and few of them are enough.
    """

    def __init__(self, samples: int) -> None:
        self.samples = samples

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        order = torch.randperm(self.samples, generator=torch.Generator().manual_seed(input_ids.shape[1]))
        quantiles = ((order + 0.5) / self.samples).repeat(len(scores) // self.samples).to(scores.device)
        drawn = (scores.softmax(dim=1).cumsum(dim=1) < quantiles[:, None]).sum(dim=1, keepdim=True)
        return torch.full_like(scores, -torch.inf).scatter(1, drawn, 0)


def agreed(samples: Sequence[Collection[Triple]]) -> list[Triple]:
    """A finding and its details need most of the samples, and a negative fewer. The commonest come first."""

    def needed(triple: Triple) -> float:
        is_negative = statuses([triple]).get(triple.subject, Status.PRESENT) not in POSITIVE
        return len(samples) * (NEGATIVE_SHARE if is_negative else POSITIVE_SHARE)

    votes = Counter(triple for sample in samples for triple in dict.fromkeys(sample))
    return [triple for triple, count in votes.most_common() if count >= needed(triple)]
