"""Films and indications to observations and triples."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from cxr_report.clinical.facts import reconcile
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.clinical.schema import Triple
from cxr_report.modeling.classifier.calibration import Calibration, Reading
from cxr_report.modeling.common.backbone import folded
from cxr_report.modeling.common.films import film_tensor
from cxr_report.modeling.triples.modeling import TripleExtractor
from cxr_report.modeling.triples.processing import TripleExtractorProcessor
from cxr_report.pipelines.request import Request


@dataclass(frozen=True)
class Observed:
    """A batch of studies as the image model sees them.

    Attributes:
        features: (studies, channels, rows, columns), from the frontal films.
        maps: (studies, labels, rows, columns), the classifier's evidence. None without a classifier.
    """

    readings: list[Reading]
    features: Tensor
    maps: Tensor | None = None


class Observer:
    def __init__(self, model: TripleExtractor, processor: TripleExtractorProcessor) -> None:
        self.model, self.processor = folded(model), processor
        self.calibration = Calibration.from_dict(model.classifier and model.classifier.config.calibration)

    def observe(self, requests: Sequence[Request]) -> Observed:
        classifier, processor = self.model.classifier, self.processor.classifier
        if classifier is None or processor is None:
            return Observed([Reading({}, (), False)] * len(requests), self.features(requests))
        inputs = processor(
            [request.frontal for request in requests],
            [request.lateral for request in requests],
            [request.indication for request in requests],
        )
        output = classifier(**inputs.to(self.model.device))
        scores = (part.cpu().numpy() for part in (output.logits, output.side_logits, output.size_logits))
        readings = [self.calibration.read(classifier.config.labels, *study) for study in zip(*scores, strict=True)]
        shared = self.model.backbone is None  # An adapted classifier's features are not those that the decoders know.
        features = output.image_features if shared else self.model.image_features(inputs["pixel_values"])
        return Observed(readings, features, output.maps)

    def features(self, requests: Sequence[Request]) -> Tensor:
        pixels = film_tensor(
            [request.frontal for request in requests], self.processor.image_size, self.processor.framing
        )
        return self.model.image_features(pixels.to(self.model.device))

    def decode(self, requests: Sequence[Request], observed: Observed) -> list[tuple[Triple, ...]]:
        """The decoder's triples, less any that are outside the schema or contradict another."""
        steering = [{triple.subject for triple in reading.triples} for reading in observed.readings]
        inputs = self.processor([request.indication for request in requests], steering=steering).to(self.model.device)
        decoded = self.processor.batch_decode(self.model.generate(**inputs, image_features=observed.features))
        return [reconcile(filter(default_lexicon().fits, triples)) for triples in decoded]

    def heat_maps(self, observed: Observed, study: int) -> dict[str, list[list[float]]]:
        """Each cell's evidence for each observation, from 0 to 1, dimmed for one that is under its threshold."""
        if observed.maps is None:
            return {}
        maps = dict(zip(self.model.classifier.config.labels, observed.maps[study], strict=True))
        heat = {}
        for label, probability in observed.readings[study].observations.items():
            # The evidence against "no finding" is what a reader looks for.
            evidence, probability = (
                (-maps[label], 1 - probability) if label == NO_FINDING else (maps[label], probability)
            )
            strength = min(1.0, probability / self.calibration.assessed[label].threshold)
            heat[label] = (torch.exp(evidence - evidence.max()) * strength).double().round(decimals=3).tolist()
        return heat
