"""Studies to the classifier's training batches: films moved and drawn on, with targets that follow."""

from collections.abc import Sequence
from random import Random

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.datasets_scripts.study import Study
from cxr_report.modeling.classifier.modeling import SIDES, SIZES, UNKNOWN, ZONES
from cxr_report.modeling.common.films import film_tensor
from cxr_report.training.augment.drawing import Drawing, Drawn
from cxr_report.training.augment.films import FilmAugmentation
from cxr_report.training.classifier.targets import FindingTargets, finding_targets
from cxr_report.training.film_cache import FilmCache

REGION_GRID = 32
_MIRRORED_SIDES = torch.tensor([SIDES.index({"left": "right", "right": "left"}.get(side, side)) for side in SIDES])


class FilmExamples:
    def __init__(
        self, labels: Sequence[str], cache: FilmCache, augmentation: FilmAugmentation, drawing: Drawing
    ) -> None:
        self.labels, self.cache, self.augmentation, self.drawing = list(labels), cache, augmentation, drawing

    def lateral(self, path: str, size: int, random: Random) -> Tensor:
        return film_tensor([self.augmentation(self.cache[path].at(size), random)], size)

    def frontals(
        self, studies: Sequence[Study], size: int, random: Random, twins: int = 0
    ) -> tuple[Tensor, dict[str, Tensor]]:
        """The pixel values, and the targets by the names that `FindingClassifier.forward` gives them.

        The first `twins` studies come again at the end, with the same drawings but processed and moved anew.
        """
        targets = finding_targets(studies, self.labels)
        drawn = [
            self._drawn_on(study, size, FindingTargets(*(part[row] for part in targets)), random)
            for row, study in enumerate(studies)
        ]
        rows = [*range(len(studies)), *range(twins)]
        targets = FindingTargets(*(part[rows] for part in targets))
        regions, films = torch.zeros(len(rows), len(self.labels), REGION_GRID, REGION_GRID), []
        for row, (film, marks) in enumerate(drawn + drawn[:twins]):
            movement = self.augmentation.movement((size, size), random)
            films.append(self.augmentation.shown(self.augmentation.degraded(film, random), movement, random))
            for label, mark in marks.items():
                moved = movement(Image.fromarray(mark.astype(np.float32)))
                grid = np.asarray(moved.resize((REGION_GRID, REGION_GRID), Image.Resampling.BOX))
                regions[row, self.labels.index(label)] = torch.from_numpy(grid.clip(0, 1))
            if movement.mirrored:
                sided = targets.sides[row] != UNKNOWN
                targets.sides[row, sided] = _MIRRORED_SIDES[targets.sides[row, sided]]
        pairs = torch.arange(twins) + torch.tensor([[0], [len(studies)]])
        return film_tensor(films, size), targets._asdict() | {"regions": regions, "twins": pairs}

    def _drawn_on(
        self, study: Study, size: int, targets: FindingTargets, random: Random
    ) -> tuple[Image.Image, dict[str, np.ndarray]]:
        """The frontal film with any drawings, and the region of each label that has one. Updates `targets`."""
        framed = self.cache[str(study.image("frontal"))]
        marks = {
            label: framed.region([box for box in study.boxes if box.label == label], size)
            for label in {box.label for box in study.boxes}.intersection(self.labels)
        }
        pixels, lungs = np.array(framed.at(size)), framed.lungs
        for drawn in self.drawing(pixels, lungs, random) if lungs else ():
            marks.pop(drawn.label, None)
            if self._add(drawn, targets):
                marks[drawn.label] = drawn.region
        return Image.fromarray(pixels.clip(0, 1)), marks

    def _add(self, drawn: Drawn, targets: FindingTargets) -> bool:
        """Put a drawn finding in one study's targets. False if the film has a real one too, whose place is unknown."""
        column = self.labels.index(drawn.label)
        alone = bool(targets.labels[column] != 1)
        targets.labels[column] = UNKNOWN if drawn.faint and alone else 1
        targets.sides[column] = SIDES.index(drawn.side) if alone and drawn.side else UNKNOWN
        targets.zones[column] = ZONES.index(drawn.zone) if alone and drawn.zone else UNKNOWN
        targets.sizes[column] = SIZES.index(drawn.size) if alone and drawn.size else UNKNOWN
        if default_lexicon().is_abnormal(drawn.label):
            targets.labels[self.labels.index(NO_FINDING)] = UNKNOWN if drawn.faint else 0
        for like in map(self.labels.index, drawn.likes):
            if targets.labels[like] != 1:
                targets.labels[like] = UNKNOWN
        return alone
