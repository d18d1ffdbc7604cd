"""Films and indications to observations and triples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage
from torch import Tensor

from cxr_report.clinical.facts import reconcile
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.clinical.schema import Triple
from cxr_report.imaging.framing import Frame, find_film
from cxr_report.modeling.backbones.features import folded
from cxr_report.modeling.classifier.calibration import Calibration, Reading, Scores
from cxr_report.modeling.common.films import film_tensor
from cxr_report.modeling.triples.modeling import TripleExtractor
from cxr_report.modeling.triples.processing import TripleExtractorProcessor
from cxr_report.pipelines.consensus import EvenSampling, agreed
from cxr_report.pipelines.request import Request

HEAT_MAP_CELLS = 32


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
            return Observed([Reading()] * len(requests), self.features(requests))
        # Every study's main film comes first, and its other frontal films after all of those.
        films = [(row, request.frontal) for row, request in enumerate(requests)]
        films += [(row, film) for row, request in enumerate(requests) for film in request.more_frontals]
        inputs = processor(
            [film for _, film in films],
            [requests[row].lateral for row, _ in films],
            [requests[row].indication for row, _ in films],
        )
        output, labels, main = classifier(**inputs.to(self.model.device)), classifier.config.labels, len(requests)
        by_study: list[list[Scores]] = [[] for _ in requests]
        for (row, _), scores in zip(films, Scores.of_each(output), strict=True):
            by_study[row].append(scores)
        readings = [self.calibration.read(labels, Scores.worst(scores, labels)) for scores in by_study]
        shared = self.model.backbone is None  # An adapted classifier's features are not those that the decoders know.
        features = output.image_features if shared else self.model.image_features(inputs["pixel_values"])
        return Observed(readings, features[:main], output.maps[:main])

    def features(self, requests: Sequence[Request]) -> Tensor:
        pixels = film_tensor(
            [request.frontal for request in requests], self.processor.image_size, self.processor.framing
        )
        return self.model.image_features(pixels.to(self.model.device))

    def decode(self, requests: Sequence[Request], observed: Observed) -> list[tuple[Triple, ...]]:
        """The decoder's triples, less any that are outside the schema or contradict another.

        A consensus is of samples, so it gives way to a caller's beams or sampling. It keeps the classifier's findings.
        """
        steering = [reading.stated for reading in observed.readings]
        inputs = self.processor([request.indication for request in requests], steering=steering).to(self.model.device)
        settings = self.model.generation_config
        if (samples := self.model.config.consensus) and not settings.do_sample and (settings.num_beams or 1) == 1:
            sampled = self._sample({**inputs, "image_features": observed.features}, samples)
            decoded = [[*seen.triples, *agreed(own)] for seen, own in zip(observed.readings, sampled, strict=True)]
        else:
            decoded = self.processor.decode_triples(self.model.generate(**inputs, image_features=observed.features))
        return [reconcile(filter(default_lexicon().fits, triples)) for triples in decoded]

    def _sample(self, inputs: Mapping[str, Tensor], samples: int) -> list[list[list[Triple]]]:
        repeated = {name: tensor.repeat_interleave(samples, dim=0) for name, tensor in inputs.items()}
        drawn = self.processor.decode_triples(self.model.generate(**repeated, logits_processor=[EvenSampling(samples)]))
        return [drawn[start : start + samples] for start in range(0, len(drawn), samples)]

    def heat_maps(self, observed: Observed, study: int, film: Image.Image) -> dict[str, list[list[float]]]:
        """Each observation's evidence over the whole of `film`, from 0 to 1, dimmed where it is under its threshold."""
        if observed.maps is None:
            return {}
        maps = dict(zip(self.model.classifier.config.labels, observed.maps[study].float().cpu().numpy(), strict=True))
        classifier = self.processor.classifier
        frame = find_film(film) if classifier and classifier.framing == "find" else None
        heat = {}
        for label, probability in observed.readings[study].observations.items():
            # The evidence against "no finding" is what a reader looks for.
            evidence, probability = (
                (-maps[label], 1 - probability) if label == NO_FINDING else (maps[label], probability)
            )
            grid = np.exp(evidence - evidence.max(), dtype=float)
            grid = _over_whole(grid, frame, film.size) if frame else grid
            strength = min(1.0, probability / self.calibration.assessed[label].threshold)
            heat[label] = (grid * strength / grid.max()).round(3).tolist()
        return heat


def _over_whole(grid: np.ndarray, frame: Frame, size: tuple[int, int]) -> np.ndarray:
    """A grid over `frame` as a finer one over the whole picture, with nothing outside the frame."""
    centres = (np.arange(HEAT_MAP_CELLS) + 0.5) / HEAT_MAP_CELLS
    down = (centres * size[1] - frame.top) / (frame.bottom - frame.top)
    across = (centres * size[0] - frame.left) / (frame.right - frame.left)
    places = np.meshgrid(down * grid.shape[0] - 0.5, across * grid.shape[1] - 0.5, indexing="ij")
    inside = np.outer(np.abs(down - 0.5) <= 0.5, np.abs(across - 0.5) <= 0.5)
    return ndimage.map_coordinates(grid, places, order=1, mode="nearest") * inside
