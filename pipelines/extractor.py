"""The triple extractor in a draft that is not strict, with consensus decoding: what enough samples agree on."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import torch
from torch import Tensor
from transformers import LogitsProcessor

from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.schema import POSITIVE, Status, Triple
from cxr_report.clinical.triples import reconcile, statuses
from cxr_report.modeling.triples.modeling import TripleExtractor
from cxr_report.modeling.triples.processing import TripleExtractorProcessor
from cxr_report.pipelines.observer import Observed
from cxr_report.pipelines.request import Request

NEGATIVE_SHARE = 1 / 3
"""On validation, this makes the findings as long as real ones."""
POSITIVE_SHARE = 0.5


class Extractor:
    def __init__(self, model: TripleExtractor, processor: TripleExtractorProcessor) -> None:
        self.model, self.processor = model, processor

    def decode(self, requests: Sequence[Request], observed: Sequence[Observed]) -> list[tuple[Triple, ...]]:
        """The decoder's triples, less any that are outside the schema or contradict another.

        A consensus is of samples, so it gives way to a caller's beams or sampling. It keeps the classifier's findings.
        """
        steering = [seen.reading.stated if seen.reading.observations else None for seen in observed]
        inputs = self.processor([request.indication for request in requests], steering=steering).to(self.model.device)
        features = self.model.film_features([request.main_film for request in requests], self.processor)
        settings = self.model.generation_config
        if (samples := self.model.config.consensus) and not settings.do_sample and (settings.num_beams or 1) == 1:
            sampled = self._sample({**inputs, "image_features": features}, samples)
            stated = ([triple for fact in seen.reading.facts for triple in fact.triples()] for seen in observed)
            decoded = [[*own, *agreed(drawn)] for own, drawn in zip(stated, sampled, strict=True)]
        else:
            decoded = self.processor.decode_triples(self.model.generate(**inputs, image_features=features))
        return [reconcile(filter(default_lexicon().fits, triples)) for triples in decoded]

    def _sample(self, inputs: Mapping[str, Tensor | None], samples: int) -> list[list[list[Triple]]]:
        repeated = {name: rows.repeat_interleave(samples, dim=0) for name, rows in inputs.items() if rows is not None}
        drawn = self.processor.decode_triples(self.model.generate(**repeated, logits_processor=[EvenSampling(samples)]))
        return [drawn[start : start + samples] for start in range(0, len(drawn), samples)]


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
