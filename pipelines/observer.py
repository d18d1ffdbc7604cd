"""Films and indications, or a caller's own probabilities, to a reading of each study."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import ndimage
from torch import Tensor

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.facts import on_side
from cxr_report.clinical.lexicon import NO_FINDING
from cxr_report.clinical.schema import LEFT, RIGHT
from cxr_report.imaging.framing import Frame, find_film
from cxr_report.modeling.backbones.features import folded
from cxr_report.modeling.classifier.calibration import (
    LIKELY,
    Calibration,
    LabelCalibration,
    Reading,
    Scores,
    Thresholds,
)
from cxr_report.modeling.classifier.modeling import FindingClassifier
from cxr_report.pipelines.adapters.info import OtherClassifier
from cxr_report.pipelines.classifiers import Classifier, Observations, scores_of
from cxr_report.pipelines.evidence import within
from cxr_report.pipelines.request import Request

HEAT_MAP_CELLS = 32
GIVEN = "given with the study"


@dataclass(frozen=True)
class Observed:
    """One study as a classifier sees it.

    Attributes:
        source: Whose probabilities they are, where they are not the checkpoint's.
        unmapped: The probabilities whose names the lexicon has no place for.
        maps: For each label, the frontal film that gave its score, and the (rows, columns) evidence on it.
        framed: The maps cover the film within its borders, not the whole picture.
    """

    reading: Reading = field(default_factory=Reading)
    source: str = ""
    unmapped: dict[str, float] = field(default_factory=dict)
    maps: dict[str, tuple[int, Tensor]] = field(default_factory=dict)
    framed: bool = False

    def heat_maps(self, request: Request) -> dict[str, list[list[float]]]:
        """Each observation's evidence over its whole film, from 0 to 1, dimmed where it is under its threshold."""
        frames = [find_film(film.usual) if self.framed else None for film in request.frontals]
        heat = {}
        for label, probability in self.reading.observations.items() if self.maps else ():
            at, evidence = self.maps[label]
            if label == NO_FINDING:  # The evidence against it is what a reader looks for.
                evidence, probability = -evidence, 1 - probability
            grid = (evidence - evidence.max()).double().exp().cpu().numpy()
            grid = _over_whole(grid, frame, request.frontals[at].picture.size) if (frame := frames[at]) else grid
            grid = np.fliplr(grid) if request.frontals[at].mirrored else grid
            threshold = self.reading.thresholds[label]
            strength = 1 if probability >= threshold else probability / threshold
            heat[label] = (grid * strength / grid.max()).round(3).tolist()
        return heat


class Observer:
    """`model` is None for the paper's suite, which has no classifier. It has a `name` if it is not the suite's."""

    def __init__(self, model: FindingClassifier | None, name: str = "") -> None:
        self.model, self.name = model, name
        self.faster: Any = model and folded(model)
        self.calibration = Calibration.from_dict(model and model.config.calibration)
        other = (model and model.config.other_calibration) or {}
        self.other = OtherClassifier(**other["classifier"]) if other else None
        self.other_calibration = Calibration.from_dict(other.get("calibration"))

    def observe(
        self, requests: Sequence[Request], classifier: Classifier | None = None, thresholds: Thresholds | None = None
    ) -> list[Observed]:
        """A study's own `observations` come first, then `classifier`, and then the checkpoint's classifier."""
        if self.other and not all(request.observations for request in requests):
            _check_fitted(self.other, classifier)
        if classifier and classifier.model:  # One of this package's, which tells places and has its calibration.
            return _observer_of(classifier, self).observe(requests, None, thresholds)
        own = iter(self._classify([r for r in requests if not (r.observations or classifier)], thresholds))
        observed = []
        for request in requests:
            if request.observations:
                seen = self._taken([request.observations], GIVEN, thresholds)
            elif classifier:
                films = [classifier(film.usual) for film in request.frontals]
                seen = self._taken(films, classifier.name, thresholds)
            else:
                seen = next(own)
            unknown = (thresholds or {}).keys() - seen.reading.observations.keys()
            if unknown and not request.observations:  # Those may have other labels from study to study.
                raise InputError(f"There is a threshold for {min(unknown)}, which the classifier does not assess.")
            observed.append(replace(seen, reading=within(seen.reading, request.regions)))
        return observed

    def _taken(self, films: Sequence[Observations], source: str, thresholds: Thresholds | None) -> Observed:
        """Probabilities as they are, unless a calibration was fitted to them.

        A likely finding that has no place in the lexicon still makes the study abnormal.
        """
        labels = list(films[0].labels)
        scores, assessed = scores_of(films, labels, source), dict.fromkeys(labels, LabelCalibration())
        if self.other:
            if foreign := {*labels}.difference(self.other.labels):
                raise InputError(f"The calibration was fitted to {self.other.name}, which has no {min(foreign)}.")
            assessed = {label: shown for label, shown in self.other_calibration.assessed.items() if label in labels}
            if not assessed:
                raise InputError(f"The calibration of {self.other.name} assesses none of these labels.")
            if source == GIVEN or not self.other.fingerprint:  # There are no weights to tell whose they are.
                source = f"{source}, assumed to be what the calibration of {self.other.name} was fitted to"
        reading = Calibration(assessed).read(labels, scores, thresholds)
        unmapped = {name: max(film.unmapped.get(name, 0) for film in films) for name in films[0].unmapped}
        abnormal = reading.abnormal or any(chance >= LIKELY for name, chance in unmapped.items() if name.strip())
        return Observed(replace(reading, abnormal=abnormal), source, unmapped)

    def _classify(self, requests: Sequence[Request], thresholds: Thresholds | None) -> list[Observed]:
        if self.model is None or not requests:
            return [Observed()] * len(requests)
        films = [(film.usual, request.lateral, request.indication) for request in requests for film in request.frontals]
        processor = self.model.own_processor()
        output = self.faster(**processor.encode(*zip(*films, strict=True)).to(self.model.device))
        labels, scores, start, observed = self.model.config.labels, Scores.of_each(output), 0, []
        for request in requests:
            worst, chosen = Scores.worst(scores[start : start + len(request.frontals)], labels)
            reading = self.calibration.read(labels, worst, thresholds)
            film_of = dict(zip(labels, chosen, strict=True))
            unsided = {label for label, at in film_of.items() if request.frontals[at].mirrored is None}
            facts = (on_side(f, None) if f.name in unsided and f.side in (LEFT, RIGHT) else f for f in reading.facts)
            maps = {label: (at, output.maps[start + at, labels.index(label)]) for label, at in film_of.items()}
            reading = replace(reading, facts=tuple(facts))
            observed.append(Observed(reading, self.name, maps=maps, framed=processor.framing == "find"))
            start += len(request.frontals)
        return observed


@lru_cache(maxsize=1)  # Once for a call, not for each of its batches.
def _observer_of(classifier: Classifier, own: Observer) -> Observer:
    return own if classifier.equals(own.model) else Observer(classifier.model, classifier.name)


def _check_fitted(fitted: OtherClassifier, given: Classifier | None) -> None:
    if not given or (given.fingerprint or given.name) != (fitted.fingerprint or fitted.name):
        raise InputError(
            f"The calibration was fitted to the classifier {fitted.name}, and this is another or has other weights. "
            "Pass that one as the classifier, or calibrate this one."
        )


def _over_whole(grid: np.ndarray, frame: Frame, size: tuple[int, int]) -> np.ndarray:
    """A grid over `frame` as a finer one over the whole picture, with nothing outside the frame."""
    centres = (np.arange(HEAT_MAP_CELLS) + 0.5) / HEAT_MAP_CELLS
    down = (centres * size[1] - frame.top) / (frame.bottom - frame.top)
    across = (centres * size[0] - frame.left) / (frame.right - frame.left)
    places = np.meshgrid(down * grid.shape[0] - 0.5, across * grid.shape[1] - 0.5, indexing="ij")
    inside = np.outer(np.abs(down - 0.5) <= 0.5, np.abs(across - 0.5) <= 0.5)
    return ndimage.map_coordinates(grid, places, order=1, mode="nearest") * inside
