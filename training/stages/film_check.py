"""Train the film check on chest films alone, and set its thresholds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from PIL import Image
from pydantic import Field, PositiveInt
from torch import Tensor
from torch.nn import functional

from cxr_report.datasets_scripts.study import Study
from cxr_report.imaging.framing import find_film
from cxr_report.imaging.overlay import display_image
from cxr_report.imaging.read import read_film
from cxr_report.modeling.film_check.configuration import FilmCheckConfig
from cxr_report.modeling.film_check.modeling import ELSEWHERE, FilmCheck, View
from cxr_report.training.augment.film_check import FilmVariations
from cxr_report.training.stage import Context
from cxr_report.training.task import Optimisation, Settings, Task

# Large enough that a close-up is not told from a whole film by its blur.
KEPT_SIZE = 224
# A threshold is a low quantile, which needs more films than a validation split has: each is varied this often.
THRESHOLD_DRAWS = 5


class StageSettings(Settings):
    max_films: PositiveInt = 10_000
    """Films are kept in memory, at 50 kB each, so a larger split is sampled."""
    others_share: float = Field(0.5, gt=0, le=1)
    """The images that are no chest, for each film of a batch."""
    refused_share: float = Field(0.005, ge=0, lt=1)
    """Each view's threshold refuses this share of its validation films, varied as in training."""
    min_threshold: float = Field(0.2, gt=0, lt=1)
    """No threshold is lower, however poor the worst films: unrelated images come near this by chance."""
    optimisation: Optimisation = Optimisation()


@dataclass(frozen=True)
class Film:
    pixels: Tensor
    view: int


def load_films(studies: Sequence[Study], limit: int, random: Random) -> list[Film]:
    """The films whose view the data set gives. Laterals are rarer, and may take up to a third of the places."""
    known = [pair for study in studies for pair in zip(study.images, study.views, strict=True)]
    frontal, lateral = ([path for path, seen in known if seen == view] for view in View)
    lateral = random.sample(lateral, min(len(lateral), max(limit // 3, limit - len(frontal))))
    frontal = random.sample(frontal, min(len(frontal), limit - len(lateral)))
    films = [Film(_kept(read_film(path)), view) for view, paths in enumerate((frontal, lateral)) for path in paths]
    return random.sample(films, len(films))


def _kept(picture: Image.Image) -> Tensor:
    film = picture.crop(find_film(picture)).resize((KEPT_SIZE, KEPT_SIZE), Image.Resampling.BILINEAR)
    return torch.from_numpy(np.array(display_image(film)))


class FilmCheckTask(Task[Film]):
    def __init__(self, model: FilmCheck, train: list[Film], validation: list[Film], settings: StageSettings) -> None:
        self.model: FilmCheck = model
        self.train, self.validation, self.settings = train, validation, settings

    def examples(self, epoch: int, random: Random) -> list[Film]:
        return self.train

    def collate(self, examples: Sequence[Film], epoch: int, random: Random) -> Mapping[str, Tensor]:
        return self.batch(examples, max(1, round(len(examples) * self.settings.others_share)), random.getrandbits(63))

    def batch(self, films: Sequence[Film], other_count: int, seed: int) -> dict[str, Tensor]:
        """The films, varied, then `other_count` images that are no chest."""
        variations = FilmVariations(self.model.config.image_size, seed)
        pixels = torch.stack([film.pixels for film in films])[:, None] / 255
        views = torch.tensor([film.view for film in films])
        chests, framings = variations.chests(pixels, lateral=views == list(View).index(View.LATERAL))
        images = torch.cat([chests, variations.others(pixels[:other_count])])
        return {
            "pixel_values": functional.layer_norm(images, images.shape[1:]),
            "labels": functional.pad(views, (0, other_count), value=ELSEWHERE),
            "framings": torch.cat([framings, framings[:other_count]]),
        }

    def predict(self, examples: Sequence[Film], draw: int = 0) -> list[tuple[float, float]]:
        """Each varied film's agreement with its own view, and that of an image that is no chest with any view."""
        batch = self.batch(examples, len(examples), seed=int(examples[0].pixels.sum()) + draw)
        chests, others = self.model.agreement(batch["pixel_values"]).chunk(2)
        return [
            (float(chest[film.view]), float(other.max()))
            for chest, other, film in zip(chests, others, examples, strict=True)
        ]

    def score(self, predictions: Sequence[tuple[float, float]]) -> dict[str, float]:
        """The score is the gap between the least typical chests and the most chest-like other images."""
        chests, others = np.array(predictions).T
        low, high = float(np.quantile(chests, 0.05)), float(np.quantile(others, 0.95))
        return {"score": low - high, "chests_5th_percentile": low, "others_95th_percentile": high}

    def threshold(self, view: int) -> float:
        """A view with no validation film keeps the threshold that it has."""
        films, size = [film for film in self.validation if film.view == view], self.settings.optimisation.batch_size
        agreements = [
            chest
            for draw in range(THRESHOLD_DRAWS)
            for start in range(0, len(films), size)
            for chest, _ in self.predict(films[start : start + size], draw)
        ]
        return float(np.quantile(agreements or self.model.config.thresholds[view], self.settings.refused_share))


def run(settings: StageSettings, context: Context) -> None:
    start = context.start_from
    model = FilmCheck.from_pretrained(start / "film_check") if start else FilmCheck(FilmCheckConfig())
    random = Random(context.seed)
    train, validation = (load_films(split, settings.max_films, random) for split in (context.train, context.validation))
    task = FilmCheckTask(model.to(memory_format=torch.channels_last), train, validation, settings)
    context.fit("film_check", task, settings.optimisation)
    model.config.thresholds = [max(task.threshold(view), settings.min_threshold) for view in range(len(View))]
    context.save("film_check", model.to(memory_format=torch.contiguous_format))
