"""A model of what a chest radiograph looks like.

Each patch of a thumbnail says which view it is from and where in the chest it lies. The convolutions have no padding,
so a patch knows its place only from the anatomy in it. Any image may have a few patches that look like a chest, but
only in a chest film do most of them fit together as one.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional
from transformers.utils import ModelOutput

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.framing import find_film
from cxr_report.imaging.study import ChestFilm, View, choose_films, verdict
from cxr_report.modeling.common.base import PartModel
from cxr_report.modeling.common.films import film_tensor
from cxr_report.modeling.film_check.configuration import FilmCheckConfig

# The class after the views: a patch of no upright chest film.
ELSEWHERE = len(View)
# How a chest may be framed: the range of the scale along each axis, the most shear or rotation, the most shift.
MIN_SCALE, MAX_SCALE, MAX_SHEAR, MAX_SHIFT = 0.6, 1.5, 0.4, 0.3
PLACE_LOSS_WEIGHT = 4.0
# The least pixels along a film's shorter side, which is most of the 224 that a classifier reads.
MIN_SIDE = 160


@dataclass
class FilmCheckOutput(ModelOutput):
    """`logits` (batch, patches, 3) are over the views and elsewhere. `places` (batch, patches, 2) are x and y."""

    loss: Tensor | None = None
    logits: Tensor | None = None
    places: Tensor | None = None


class FilmCheck(PartModel):
    config_class = FilmCheckConfig
    part = "film_check"
    main_input_name = "pixel_values"

    def __init__(self, config: FilmCheckConfig) -> None:
        super().__init__(config)
        layers: list[nn.Module] = []
        shapes = zip((1, *config.channels[:-1]), config.channels, config.kernels, config.strides, strict=True)
        for before, after, kernel, stride in shapes:
            layers += [nn.Conv2d(before, after, kernel, stride, bias=False), nn.BatchNorm2d(after), nn.ReLU(True)]
        self.features = nn.Sequential(*layers)
        self.view_head = nn.Linear(config.channels[-1], ELSEWHERE + 1)
        self.place_head = nn.Linear(config.channels[-1], 2)
        self.post_init()

    def forward(
        self, pixel_values: Tensor, labels: Tensor | None = None, framings: Tensor | None = None
    ) -> FilmCheckOutput:
        """Read each patch of `pixel_values` (batch, 1, size, size).

        For training, `labels` (batch) are classes, and `framings` (batch, 2, 3) take a thumbnail's coordinates to
        those of the film that it was cut from.
        """
        patches = self.features(pixel_values).flatten(2).transpose(1, 2)
        logits, places = self.view_head(patches).float(), self.place_head(patches).float()
        if labels is None or framings is None:
            return FilmCheckOutput(logits=logits, places=places)
        labels = labels[:, None].expand(-1, logits.shape[1])
        true_places = functional.pad(self.patch_centres(), (0, 1), value=1) @ framings.mT
        distances = functional.smooth_l1_loss(places, true_places, reduction="none", beta=0.05).sum(dim=-1)
        # Smoothing, because data sets have a few films under the wrong view.
        loss = functional.cross_entropy(logits.mT, labels, label_smoothing=0.02)
        return FilmCheckOutput(loss + PLACE_LOSS_WEIGHT * (distances * (labels != ELSEWHERE)).mean(), logits, places)

    def patch_centres(self) -> Tensor:
        """(patches, 2): x and y, where the thumbnail runs from -1 to 1."""
        size = self.config.image_size
        centres = (torch.arange(size, device=self.device) + 0.5) * 2 / size - 1
        for kernel, stride in zip(self.config.kernels, self.config.strides, strict=True):
            centres = centres.unfold(0, kernel, stride).mean(dim=1)
        return torch.cartesian_prod(centres, centres).flip(1)

    @torch.no_grad()
    def agreement(self, pixel_values: Tensor) -> Tensor:
        """(batch, views): the share of patches that show the view and lie where they claim to, from 0 to 1."""
        output = self(pixel_values.to(self.device, self.dtype))
        shown = output.logits.softmax(dim=-1)[..., :ELSEWHERE]
        misfits = misplacement(self.patch_centres(), output.places, shown.sum(dim=-1))
        in_place = torch.exp(-0.5 * (misfits / self.config.tolerance) ** 2)
        return (shown * in_place[..., None]).mean(dim=1).cpu()

    def thumbnails(self, films: Sequence[Image.Image]) -> Tensor:
        """(batch, 1, size, size) from films as `read_film` returns them."""
        return film_tensor(films, self.config.image_size, "find")

    def views(self, films: Sequence[Image.Image]) -> list[View | None]:
        """Each film's view, or None where it is not a chest radiograph."""
        return [self._view(scores) for scores in self.agreement(self.thumbnails(films))] if films else []

    def judge(self, picture: Image.Image) -> ChestFilm:
        """One picture's view. Alone, so that not even rounding depends on the others.

        Raises:
            InputError: The film in it is too small to read, or is not a chest radiograph.
        """
        film = picture.crop(find_film(picture))
        if min(film.size) < MIN_SIDE:
            raise InputError(
                f"the film is too small to read: {film.width} x {film.height} pixels within its borders, "
                f"and the least is {MIN_SIDE} a side"
            )
        scores = self.agreement(film_tensor([film], self.config.image_size))[0]
        if (view := self._view(scores)) is None:
            raise InputError("not a chest radiograph, judged from its pixels. A film must be upright, with bone white")
        return ChestFilm(picture, view, float(scores.max()))

    def pick_views(self, films: Sequence[Image.Image], names: Sequence[str]) -> tuple[Image.Image, Image.Image | None]:
        """The most typical frontal film, and lateral film if any, whatever their order. Other pictures are left out.

        Raises:
            InputError: No film is frontal. The message calls each by its entry in `names`.
        """
        chosen = choose_films([verdict(self.judge, film) for film in films], names)
        return chosen.frontals[0], chosen.lateral

    def _view(self, scores: Tensor) -> View | None:
        best = int(scores.argmax())
        return list(View)[best] if scores[best] >= self.config.thresholds[best] else None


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
