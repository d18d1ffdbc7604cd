"""Configuration of the film check."""

from typing import ClassVar

from cxr_report.imaging.study import View
from cxr_report.modeling.common.base import VersionedConfig


class FilmCheckConfig(VersionedConfig):
    """Attributes:
    image_size: The side of the thumbnail. The default gives 7 x 7 patches of 33 pixels, 8 apart.
    channels, kernels, strides: One entry for each convolution.
    tolerance: How far a patch may be from the place that it claims, where a film runs from -1 to 1.
    thresholds: The least agreement of a frontal and of a lateral film. Training sets them.
    whole_channels: The two convolutions that read all patches together, for a frontal film's age, handedness and
        regions. A check without them takes every film for an adult's whole chest.
    child_threshold: The log-odds above which a film is a child's. Training sets it if it has children's films.
    mirror_threshold: The least log-odds at which a film is said to be mirrored, or not to be.
    """

    model_type = "cxr-film-check"
    labels: ClassVar = (*map(str, View), "elsewhere")

    image_size: int = 81
    channels: list[int] | tuple[int, ...] = (16, 32, 64, 128, 128)
    kernels: list[int] | tuple[int, ...] = (5, 3, 3, 3, 1)
    strides: list[int] | tuple[int, ...] = (2, 2, 2, 1, 1)
    tolerance: float = 0.12
    thresholds: list[float] | tuple[float, ...] = (0.5, 0.5)
    whole_channels: list[int] | tuple[int, ...] = ()
    child_threshold: float | None = None
    mirror_threshold: float = 3.0
