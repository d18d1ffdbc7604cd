"""A model of what a chest radiograph looks like.

Each patch of a thumbnail says which view it is from and where in the chest it lies. The convolutions have no padding,
so a patch knows its place only from the anatomy in it. Any image may have a few patches that look like a chest, but
only in a chest film do most of them fit together as one.

All patches together then tell whether a frontal film is a child's, which way round it is, and where its lungs lie.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional
from transformers.utils import ModelOutput

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.framing import find_film
from cxr_report.imaging.study import ChestFilm, Region, View, choose_films, verdict
from cxr_report.modeling.common.base import PartModel
from cxr_report.modeling.common.films import film_tensor
from cxr_report.modeling.film_check.configuration import FilmCheckConfig

# The class after the views: a patch of no upright chest film.
ELSEWHERE = len(View)
# How a chest may be framed: the range of the scale along each axis, the most shear or rotation, the most shift.
MIN_SCALE, MAX_SCALE, MAX_SHEAR, MAX_SHIFT = 0.6, 1.5, 0.4, 0.3
PLACE_LOSS_WEIGHT, LUNGS_LOSS_WEIGHT, TRAIT_LOSS_WEIGHT = 4.0, 2.0, 1.0
# The least pixels along a film's shorter side, which is most of the 224 that a classifier reads.
MIN_SIDE = 160
# What must be in the picture for each region, as x and y where the box around both lungs runs from -1 to 1.
# That box ends at the domes of the diaphragm, and the costophrenic angles lie lower.
LANDMARKS = {
    Region.RIGHT_APEX: [(-0.4, -0.97)],
    Region.LEFT_APEX: [(0.4, -0.97)],
    Region.RIGHT_BASE: [(-0.92, 1.15)],
    Region.LEFT_BASE: [(0.92, 1.15)],
    Region.HEART: [(-0.4, 1.15), (0.6, 1.15)],
}
# The least share of that box in the picture. One whole lung is a half.
MIN_SHOWN = 0.45


@dataclass
class FilmCheckOutput(ModelOutput):
    """Attributes:
    logits: (batch, patches, 3), over the views and elsewhere.
    places: (batch, patches, 2), x and y.
    traits: (batch, 2), the log-odds that a frontal film is a child's, and that it is mirrored.
    lungs: (batch, 2, 3), the affine map from the box around its lungs to the thumbnail. Both run from -1 to 1.
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    places: Tensor | None = None
    traits: Tensor | None = None
    lungs: Tensor | None = None


class FilmCheck(PartModel):
    config_class = FilmCheckConfig
    part = "film_check"
    main_input_name = "pixel_values"

    def __init__(self, config: FilmCheckConfig) -> None:
        super().__init__(config)
        self.features = _convolutions((1, *config.channels), config.kernels, config.strides)
        self.view_head = nn.Linear(config.channels[-1], ELSEWHERE + 1)
        self.place_head = nn.Linear(config.channels[-1], 2)
        if config.whole_channels:
            self.whole_features = _convolutions((config.channels[-1], *config.whole_channels), (3, 3), (2, 1))
            self.trait_head = nn.Linear(config.whole_channels[-1], 2)
            self.lungs_head = nn.Linear(config.whole_channels[-1], 6)
        self.post_init()

    def forward(
        self,
        pixel_values: Tensor,
        labels: Tensor | None = None,
        framings: Tensor | None = None,
        traits: Tensor | None = None,
        lungs: Tensor | None = None,
    ) -> FilmCheckOutput:
        """Read each patch of `pixel_values` (batch, 1, size, size).

        For training, `labels` (batch) are classes, and `framings` (batch, 2, 3) take a thumbnail's coordinates to
        those of the film that it was cut from. `traits` (0 or 1) and `lungs` are as in the output, or NaN if unknown.
        """
        features = self.features(pixel_values)
        patches = features.flatten(2).transpose(1, 2)
        read = {"logits": self.view_head(patches).float(), "places": self.place_head(patches).float()}
        if self.config.whole_channels:
            whole = self.whole_features(features).mean(dim=(2, 3))
            read |= {"traits": self.trait_head(whole).float(), "lungs": self.lungs_head(whole).float().view(-1, 2, 3)}
        if labels is None or framings is None:
            return FilmCheckOutput(**read)
        loss = self.patch_loss(read["logits"], read["places"], labels, framings)
        if traits is not None and lungs is not None:
            loss += TRAIT_LOSS_WEIGHT * _known_loss(functional.binary_cross_entropy_with_logits, read["traits"], traits)
            loss += LUNGS_LOSS_WEIGHT * _known_loss(functional.l1_loss, read["lungs"], lungs)
        return FilmCheckOutput(loss, **read)

    def patch_loss(self, logits: Tensor, places: Tensor, labels: Tensor, framings: Tensor) -> Tensor:
        """Every patch must name its picture's class and, in a chest film, its own place."""
        labels = labels[:, None].expand(-1, logits.shape[1])
        true_places = _mapped(self.patch_centres(), framings)
        distances = functional.smooth_l1_loss(places, true_places, reduction="none", beta=0.05).sum(dim=-1)
        # Smoothing, because data sets have a few films under the wrong view.
        loss = functional.cross_entropy(logits.mT, labels, label_smoothing=0.02)
        return loss + PLACE_LOSS_WEIGHT * (distances * (labels != ELSEWHERE)).mean()

    def patch_centres(self) -> Tensor:
        """(patches, 2): x and y, where the thumbnail runs from -1 to 1."""
        size = self.config.image_size
        centres = (torch.arange(size, device=self.device) + 0.5) * 2 / size - 1
        for kernel, stride in zip(self.config.kernels, self.config.strides, strict=True):
            centres = centres.unfold(0, kernel, stride).mean(dim=1)
        return torch.cartesian_prod(centres, centres).flip(1)

    @torch.no_grad()
    def read(self, pixel_values: Tensor) -> FilmCheckOutput:
        """The output for thumbnails, with `traits` and `lungs` averaged over each and its mirror image.

        So a film and its mirror image get the same answers, but for the sides.
        """
        output = self(torch.cat([pixel_values, pixel_values.flip(-1)]).to(self.device, self.dtype))
        read = {name: values[: len(pixel_values)] for name, values in output.items()}
        # A mirror changes the sign of being mirrored, and of x both in the lungs' box and in the thumbnail.
        for name, signs in (("traits", [1, -1]), ("lungs", [[1, -1, -1], [-1, 1, 1]])):
            if name in read:
                read[name] = (read[name] + output[name][len(pixel_values) :] * read[name].new_tensor(signs)) / 2
        return FilmCheckOutput(**read)

    def agreement(self, output: FilmCheckOutput) -> Tensor:
        """(batch, views): the share of patches that show the view and lie where they claim to, from 0 to 1."""
        shown = output["logits"].softmax(dim=-1)[..., :ELSEWHERE]
        misfits = misplacement(self.patch_centres(), output["places"], shown.sum(dim=-1))
        in_place = torch.exp(-0.5 * (misfits / self.config.tolerance) ** 2)
        return (shown * in_place[..., None]).mean(dim=1).cpu()

    def views(self, films: Sequence[Image.Image]) -> list[View | None]:
        """Each film's view, however few its pixels, or None where it is not a chest radiograph or too little of one."""
        judged = (verdict(partial(self.judge, min_side=0), film) for film in films)
        return [film.view if isinstance(film, ChestFilm) else None for film in judged]

    def judge(self, picture: Image.Image, min_side: int = MIN_SIDE) -> ChestFilm:
        """One picture's view, and what a frontal film shows. Alone, so that not even rounding depends on the others.

        Raises:
            InputError: The film in it is too small to read, is not a chest radiograph, or shows too little of one.
        """
        film = picture.crop(find_film(picture))
        if min(film.size) < min_side:
            raise InputError(
                f"the film is too small to read: {film.width} x {film.height} pixels within its borders, "
                f"and the least is {min_side} a side"
            )
        output = self.read(film_tensor([film], self.config.image_size))
        score, best = self.agreement(output)[0].max(dim=0)
        if not score >= self.config.thresholds[best]:
            raise InputError(
                "not a chest radiograph, judged from its pixels. "
                "A film must show most of the chest, upright and with bone white"
            )
        chest = ChestFilm(picture, list(View)[best], float(score))
        if chest.view != View.FRONTAL or output.traits is None or output.lungs is None:
            return chest
        lungs, grid = output.lungs[0].cpu(), torch.linspace(-0.95, 0.95, 20)
        if _in_picture(torch.cartesian_prod(grid, grid), lungs).float().mean() < MIN_SHOWN:
            raise InputError("the film shows too little of the chest, judged from its pixels: less than half")
        child_odds, mirror_odds = output.traits[0].tolist()
        child = self.config.child_threshold is not None and child_odds > self.config.child_threshold
        mirrored = mirror_odds > 0 if abs(mirror_odds) > self.config.mirror_threshold else None
        return chest._replace(child=child, mirrored=mirrored, regions=regions_shown(lungs, mirrored))

    def pick_views(self, films: Sequence[Image.Image], names: Sequence[str]) -> tuple[Image.Image, Image.Image | None]:
        """The most typical frontal film, and lateral film if any, whatever their order. Other pictures are left out.

        Raises:
            InputError: No film is frontal. The message calls each by its entry in `names`.
        """
        chosen = choose_films([verdict(self.judge, film) for film in films], names)
        return chosen.frontals[0], chosen.lateral


def regions_shown(lungs: Tensor, mirrored: bool | None) -> frozenset[Region]:
    """The regions whose landmarks the map `lungs` (2, 3) puts in the picture: either way round, if that is unknown."""
    signs = {False: [1], True: [-1], None: [1, -1]}[mirrored]
    return frozenset(
        region
        for region, points in LANDMARKS.items()
        if _in_picture(torch.tensor([(sign * x, y) for x, y in points for sign in signs]), lungs).all()
    )


def misplacement(centres: Tensor, places: Tensor, weights: Tensor) -> Tensor:
    """(batch, patches): how far each claimed place is from the plausible framing that fits the claims best.

    The framing is a weighted least-squares affine map from `centres` (patches, 2) to `places` (batch, patches, 2).
    """
    weights = functional.normalize(weights + 1e-3, p=1, dim=1)[..., None]
    seen_mean, claimed_mean = ((weights * points).sum(dim=1, keepdim=True) for points in (centres, places))
    seen, claimed = centres - seen_mean, places - claimed_mean
    linear = torch.linalg.solve((weights * seen).mT @ seen, (weights * seen).mT @ claimed)
    diagonal = torch.eye(2, dtype=torch.bool, device=linear.device)
    linear = torch.where(diagonal, linear.clamp(MIN_SCALE, MAX_SCALE), linear.clamp(-MAX_SHEAR, MAX_SHEAR))
    shift = (claimed_mean - seen_mean @ linear).clamp(-MAX_SHIFT, MAX_SHIFT)
    return (places - centres @ linear - shift).norm(dim=-1)


def _convolutions(channels: Sequence[int], kernels: Sequence[int], strides: Sequence[int]) -> nn.Sequential:
    layers: list[nn.Module] = []
    for (before, after), kernel, stride in zip(pairwise(channels), kernels, strides, strict=True):
        layers += [nn.Conv2d(before, after, kernel, stride, bias=False), nn.BatchNorm2d(after), nn.ReLU(True)]
    return nn.Sequential(*layers)


def _known_loss(loss: Callable[..., Tensor], guesses: Tensor, targets: Tensor) -> Tensor:
    """The mean over the batch of each row's summed loss, to which a target that is NaN adds nothing."""
    known = ~targets.isnan()
    return loss(guesses[known], targets[known], reduction="sum") / len(targets)


def _mapped(points: Tensor, maps: Tensor) -> Tensor:
    """(..., points, 2): where affine `maps` (..., 2, 3) take `points` (points, 2)."""
    return functional.pad(points, (0, 1), value=1) @ maps.mT


def _in_picture(points: Tensor, lungs: Tensor) -> Tensor:
    return _mapped(points, lungs).abs().amax(dim=-1) <= 1
