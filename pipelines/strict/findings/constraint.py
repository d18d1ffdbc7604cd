"""Keeps the decoder to the words that its facts allow."""

import torch
from torch import Tensor
from transformers import LogitsProcessor

from cxr_report.modeling.tokenization.special_tokens import START_ID, UNKNOWN_ID

MIN_ALLOWED_SHARE = 0.1


class OnlyTokens(LogitsProcessor):
    """Keeps each study of a batch to its own tokens. `allowed` is (studies, vocabulary).

    A sentence that can go on only with a forbidden word ("changes of the ...") would end in nonsense. It is ended with
    the unknown token instead, which marks it to be dropped.
    """

    def __init__(self, allowed: Tensor, full_stop: int) -> None:
        self.forbidden, self.full_stop = ~allowed, full_stop

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        beams, last = len(scores) // len(self.forbidden), input_ids[:, -1]
        kept = scores.masked_fill(self.forbidden.repeat_interleave(beams, dim=0), -torch.inf)
        allowed_share = (kept.logsumexp(dim=1) - scores.logsumexp(dim=1)).exp()
        derailed = (allowed_share < MIN_ALLOWED_SHARE) & (last != self.full_stop) & (last != START_ID)
        for rows, token in ((derailed, UNKNOWN_ID), (last == UNKNOWN_ID, self.full_stop)):
            kept[rows] = -torch.inf
            kept[rows, token] = 0
        return kept
