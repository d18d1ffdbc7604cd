"""Train the film check on chest films alone, and set its thresholds."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from random import Random
from typing import Annotated, NamedTuple

import numpy as np
import torch
from PIL import Image
from pydantic import Field, PositiveInt
from torch import Tensor
from torch.nn import functional

from cxr_report.clinical.errors import tell
from cxr_report.datasets_scripts.study import Study
from cxr_report.imaging.framing import find_film
from cxr_report.imaging.overlay import display_image
from cxr_report.imaging.read import read_film
from cxr_report.modeling.film_check.configuration import FilmCheckConfig
from cxr_report.modeling.film_check.modeling import ELSEWHERE, FilmCheck, View
from cxr_report.training.augment.film_check import FilmVariations
from cxr_report.training.augment.lungs import find_lungs
from cxr_report.training.stage import Context
from cxr_report.training.task import Optimisation, Settings, Task

# Large enough that a close-up is not told from a whole film by its blur.
KEPT_SIZE = 224
# A threshold is a low quantile, which needs more films than a validation split has: each is varied this often.
THRESHOLD_DRAWS = 5
# A check that starts from one without these convolutions gains them.
WHOLE_CHANNELS = (64, 128)
FRONTAL, LATERAL = range(len(View))
_MIRRORED_MAP = np.array([[1, -1, -1], [-1, 1, 1], [-1, 1, 1]], np.float32)

Share = Annotated[float, Field(gt=0, lt=1)]


class StageSettings(Settings):
    max_films: PositiveInt = 10_000
    """Films are kept in memory, at 50 kB each, so a larger split's adults are sampled."""
    others_share: float = Field(0.5, gt=0, le=1)
    """The images that are no chest, for each film of a batch."""
    children_share: float = Field(0.12, gt=0, le=1)
    """The children's films for each adult's, drawn equally from each collection so that none stands for childhood."""
    refused_share: float = Field(0.005, ge=0, lt=1)
    """Each view's threshold refuses this share of its validation films, varied as in training."""
    min_threshold: Share | tuple[Share, Share] = 0.2
    """For both views or each. None is lower, however poor the worst films: unrelated images come near it by chance."""
    adults_refused_share: float = Field(0.002, ge=0, lt=1)
    """The threshold for children takes this share of the adults' varied validation films for theirs."""
    optimisation: Optimisation = Optimisation()


@dataclass(frozen=True)
class Film:
    """`lungs` (3, 3) is the affine map from the box around both lungs to the film, or NaN where none were found."""

    # Arrays, since each tensor would take a file descriptor on its way to a loader worker.
    pixels: np.ndarray
    view: int
    lungs: np.ndarray
    child: bool
    collection: str

    def mirrored(self) -> "Film":
        return replace(self, pixels=self.pixels[:, ::-1], lungs=self.lungs * _MIRRORED_MAP)


class Prediction(NamedTuple):
    """A varied film's agreement with its view, that of an image that is no chest, and the log-odds of a child."""

    chest: float
    other: float
    child_odds: float


def load_films(studies: Sequence[Study], limit: int, random: Random) -> list[Film]:
    """The films whose view the data set gives. Laterals are rarer, and may take up to a third of the places."""
    known = [(study, *pair) for study in studies for pair in zip(study.images, study.views, strict=True)]
    children = [film for film in known if film[0].is_child and film[2] == View.FRONTAL]
    frontal, lateral = ([film for film in known if film[2] == view and not film[0].is_child] for view in View)
    lateral = random.sample(lateral, min(len(lateral), max(limit // 3, limit - len(frontal))))
    frontal = random.sample(frontal, min(len(frontal), limit - len(lateral)))
    films = [_film(*film) for film in (*frontal, *lateral, *children)]
    return random.sample(films, len(films))


def _film(study: Study, path: str, view: str) -> Film:
    film, lungs = _kept(path), torch.full((3, 3), math.nan)
    if view == View.FRONTAL and (fields := find_lungs(film)):
        # One box for both, since a breast or an effusion hides one base more often than two.
        rows, columns = np.nonzero(np.logical_or(*fields))
        (top, bottom), (left, right) = ((at.min(), at.max() + 1) for at in (rows, columns))
        box = torch.tensor([[right - left, 0, right + left], [0, bottom - top, bottom + top]]) / len(fields[0])
        lungs = _square(box - torch.tensor([0, 0, 1]))
    return Film(np.array(film), list(View).index(View(view)), lungs.numpy(), study.is_child, study.collection)


def _kept(path: str) -> Image.Image:
    picture = read_film(path)
    return display_image(picture.crop(find_film(picture)).resize((KEPT_SIZE, KEPT_SIZE), Image.Resampling.BILINEAR))


def _square(maps: Tensor) -> Tensor:
    """Affine maps (..., 2, 3) as (..., 3, 3), in which form they can be inverted and chained."""
    return functional.pad(maps, (0, 0, 0, 1)) + torch.diag(torch.tensor([0, 0, 1]))


class FilmCheckTask(Task[Film]):
    def __init__(self, model: FilmCheck, train: list[Film], validation: list[Film], settings: StageSettings) -> None:
        self.model: FilmCheck = model
        self.adults, self.children = ([film for film in train if film.child == child] for child in (False, True))
        self.validation, self.settings = validation, settings

    def examples(self, epoch: int, random: Random) -> list[Film]:
        if not self.children:
            return self.adults
        sizes = Counter(film.collection for film in self.children)
        weights = [1 / sizes[film.collection] for film in self.children]
        count = math.ceil(len(self.adults) * self.settings.children_share)
        return self.adults + random.choices(self.children, weights, k=count)

    def collate(self, examples: Sequence[Film], epoch: int, random: Random) -> Mapping[str, Tensor]:
        return self.batch(examples, max(1, round(len(examples) * self.settings.others_share)), random.getrandbits(63))

    def batch(self, films: Sequence[Film], other_count: int, seed: int) -> dict[str, Tensor]:
        """The films, varied, then `other_count` images that are no chest."""
        variations = FilmVariations(self.model.config.image_size, seed)
        # A lateral may face either way, and so may a heart.
        flips = (variations.uniform(0, 1, len(films)) < 0.5).tolist()
        films = [film.mirrored() if flip else film for film, flip in zip(films, flips, strict=True)]
        pixels = torch.from_numpy(np.stack([film.pixels for film in films]))[:, None] / 255
        views = torch.tensor([film.view for film in films])
        chests, framings = variations.chests(pixels, lateral=views == LATERAL)
        others, close_ups = variations.others(pixels[:other_count])
        images, framings = torch.cat([chests, others]), torch.cat([framings, close_ups])
        traits = torch.tensor([[film.child for film in films], flips]).T.where(views[:, None] == FRONTAL, math.nan)
        lungs = torch.from_numpy(np.stack([film.lungs for film in (*films, *films[:other_count])]))
        return {
            "pixel_values": functional.layer_norm(images, images.shape[1:]),
            "labels": functional.pad(views, (0, other_count), value=ELSEWHERE),
            "framings": framings.nan_to_num(),
            "traits": functional.pad(traits, (0, 0, 0, other_count), value=math.nan),
            "lungs": torch.linalg.solve_ex(_square(framings), lungs).result[:, :2],
        }

    def predict(self, examples: Sequence[Film], draw: int = 0) -> list[Prediction]:
        batch = self.batch(examples, len(examples), seed=int(examples[0].pixels.sum()) + draw)
        output = self.model.read(batch["pixel_values"])
        chests, others = self.model.agreement(output).chunk(2)
        return [
            Prediction(float(chests[at, film.view]), float(others[at].max()), float(output["traits"][at, 0]))
            for at, film in enumerate(examples)
        ]

    def score(self, predictions: Sequence[Prediction]) -> dict[str, float]:
        """The score is the gap between the least typical chests and the most chest-like other images."""
        chests, others, _ = np.array(predictions).T
        low, high = float(np.quantile(chests, 0.05)), float(np.quantile(others, 0.95))
        return {"score": low - high, "chests_5th_percentile": low, "others_95th_percentile": high}

    def set_thresholds(self) -> None:
        """From the adults' validation films. A view that has none keeps its threshold."""
        config, settings, size = self.model.config, self.settings, self.settings.optimisation.batch_size
        config.thresholds, config.child_threshold = list(config.thresholds), None
        for view, least in enumerate(np.broadcast_to(settings.min_threshold, len(View))):
            films = [film for film in self.validation if film.view == view and not film.child]
            draws = product(range(THRESHOLD_DRAWS), range(0, len(films), size))
            if predictions := [one for draw, at in draws for one in self.predict(films[at : at + size], draw)]:
                chests, _, child_odds = np.array(predictions).T
                config.thresholds[view] = float(max(np.quantile(chests, settings.refused_share), least))
                if view == FRONTAL and self.children:
                    config.child_threshold = float(np.quantile(child_odds, 1 - settings.adults_refused_share))


def run(settings: StageSettings, context: Context) -> None:
    if start := context.start_from:
        model = FilmCheck.from_pretrained(start / "film_check", whole_channels=WHOLE_CHANNELS)
    else:
        model = FilmCheck(FilmCheckConfig(whole_channels=WHOLE_CHANNELS))
    random = Random(context.seed)
    train, validation = (load_films(split, settings.max_films, random) for split in (context.train, context.validation))
    task = FilmCheckTask(model.to(memory_format=torch.channels_last), train, validation, settings)
    if not task.children:
        tell("The data has no frontal film with a child's age, so this film check will not refuse children's films.")
    context.fit("film_check", task, settings.optimisation)
    task.set_thresholds()
    context.save("film_check", model.to(memory_format=torch.contiguous_format))
