"""What the film check learns from: one hospital's films made to look like any hospital's, and images that are none.

Images are (batch, 1, size, size) in 0..1. Every random choice comes from the generator.
"""

import math

import torch
from torch import Tensor
from torch.nn import functional

WHITE_OUT_SHARE = 0.25
# For x and y: the share of frontal films that are cut, and the most that goes from the far and the near edge.
# Little may go from the top, since what is left is soon an abdomen.
CUT_SHARES, FAR_CUTS, NEAR_CUTS = torch.tensor([[0.2, 0.4], [0.62, 0.68], [0.62, 0.33]])


class FilmVariations:
    def __init__(self, size: int, seed: int) -> None:
        self.size, self.generator = size, torch.Generator().manual_seed(seed)

    def uniform(self, low: float, high: float, *shape: int) -> Tensor:
        return low + (high - low) * torch.rand(shape, generator=self.generator)

    def each(self, images: Tensor, low: float, high: float, share: float = 1.0) -> Tensor:
        """A number for each image, which is 0 for all but `share` of them."""
        shape = (len(images), 1, 1, 1)
        return self.uniform(low, high, *shape) * (self.uniform(0, 1, *shape) < share)

    def chests(self, films: Tensor, lateral: Tensor) -> tuple[Tensor, Tensor]:
        """Films that are still upright chests, or a good part of one, with the (batch, 2, 3) framing of each."""
        count = len(films)
        spans = self.uniform(0.78, 1.15, count, 1) * self.uniform(0.85, 1.15, count, 2)
        angles = self.uniform(-0.15, 0.15, count) + self.uniform(-0.1, 0.1, count)
        angles = torch.where(lateral, 2 * angles, angles)  # a patient on a stretcher leans back
        is_cut = ~lateral[:, None] & (self.uniform(0, 1, count, 2) < CUT_SHARES)
        cuts = is_cut * (self.uniform(0, 1, count, 2) * (FAR_CUTS + NEAR_CUTS) - FAR_CUTS)
        shifts = self.uniform(-0.17, 0.17, count, 2) * (1 - cuts.abs()) + spans * cuts
        sick = ~lateral & (self.uniform(0, 1, count) < WHITE_OUT_SHARE)
        films = films.index_put((sick,), self.whited_out(films[sick]))
        images, framings = self.framed(films, spans * (1 - cuts.abs()), angles, shifts)
        return self.exposed(self.diseased(images)), framings

    def others(self, films: Tensor) -> tuple[Tensor, Tensor]:
        """Negatives, turned films, close-ups of a part, and drawn patterns. Only an upright close-up has a framing."""
        count = len(films)
        kinds = torch.multinomial(torch.tensor([0.15, 0.3, 0.35, 0.2]), count, True, generator=self.generator)
        negative, turned, close, drawn = (kinds == kind for kind in range(4))
        spans = self.uniform(0.7, 1.2, count, 2)
        spans[close] *= self.uniform(0.25, 0.42, count, 1)[close]
        shifts = self.uniform(-1, 1, count, 2) * (1 - spans).clamp(min=0.15)
        abdomen = close & (self.uniform(0, 1, count) < 0.5)  # the film's whole width, at the bottom
        spans[abdomen, 0], spans[abdomen, 1] = self.uniform(0.7, 1.1, count)[abdomen], 1.15 * spans[abdomen, 1]
        shifts[abdomen, 0], shifts[abdomen, 1] = 0, 1 - spans[abdomen, 1]
        angles = self.uniform(-0.2, 0.2, count)
        turned |= close & ~abdomen & (self.uniform(0, 1, count) < 0.4)
        angles[abdomen] /= 4
        angles += turned * torch.randint(1, 4, (count,), generator=self.generator) * math.pi / 2
        images, framings = self.framed(films, spans, angles, shifts)
        negative |= turned & (self.uniform(0, 1, count) < 0.3)
        images[negative] = 1 - images[negative]
        if drawn.any():
            images[drawn] = self.patterns(images[drawn])
        framings[turned | ~close] = math.nan
        return self.exposed(self.diseased(_stretched(images))), framings

    def framed(self, films: Tensor, spans: Tensor, angles: Tensor, shifts: Tensor) -> tuple[Tensor, Tensor]:
        """Cut a frame from each film. It is sampled finely and then reduced, or its blur would give away its span."""
        rotations = torch.stack([angles.cos(), -angles.sin(), angles.sin(), angles.cos()], dim=1).view(-1, 2, 2)
        framings = torch.cat([rotations * spans[:, None], shifts[..., None]], dim=2)
        axis = (torch.arange(2 * self.size) + 0.5) / self.size - 1
        across, down, centre = framings[..., None, None].unbind(dim=2)
        grid = (across * axis + (down * axis[:, None] + centre)).permute(0, 2, 3, 1)  # `affine_grid` is far slower
        # Beyond the film lies more of the body, or else collimation or a border, mostly black.
        padding, beyond = "border" if self.uniform(0, 1, 1) < 0.5 else "zeros", self.each(films, 0, 1, share=0.4)
        images = functional.grid_sample(films - beyond, grid, padding_mode=padding, align_corners=False)
        return functional.avg_pool2d(images, 2) + beyond, framings

    def whited_out(self, films: Tensor) -> Tensor:
        """Frontal films with one lung filled to the grey of the heart, and at times part of the other."""
        size = films.shape[-1]
        x = torch.linspace(-1, 1, size)
        y, side = x[:, None], self.each(films, -1, 1).sign()
        heart = films[..., size // 2 : 3 * size // 4, 2 * size // 5 : 3 * size // 5].mean(dim=(2, 3), keepdim=True)
        # The chest thins towards its apex and its wall.
        tissue = heart * self.each(films, 0.85, 1.1) * (1 + self.each(films, 0, 0.25) * (y.clamp(max=0) - x**2))
        for sign, opacity in ((side, self.each(films, 0.7, 1)), (-side, self.each(films, 0.2, 0.75, share=0.35))):
            across, down = (sign * x - self.each(films, 0.3, 0.4)) / self.each(films, 0.45, 0.6), y / 0.95
            lung = (3 * (1 - across**4 - down**4)).clamp(0, 1)
            fluid = (4 * (y - self.each(films, -1.8, -0.1) + 0.4 * x**2)).clamp(0, 1)
            films = films + opacity * lung * fluid * (tissue - films).clamp(min=0)
        return films

    def diseased(self, images: Tensor) -> Tensor:
        """Whiten regions as effusions, consolidation and masses do."""
        for cells, edge, share in ((3, 2.0, 0.5), (7, 2.0, 0.3), (14, 2.5, 0.15)):
            region = (edge * (self.field(images, cells) - self.each(images, -0.1, 0.5))).clamp(0, 1)
            tissue = self.each(images, 0.55, 0.9)
            images = images + self.each(images, 0.3, 0.9, share) * region * (tissue - images).clamp(min=0)
        return images

    def exposed(self, images: Tensor) -> Tensor:
        """Other detectors and processing: tone curves, local contrast, sharpness, uneven exposure, labels and noise."""
        images = (images.clamp(min=1e-4).log() * self.each(images, -0.8, 0.8).exp()).exp()
        images = images + self.each(images, -0.1, 0.1) * torch.sin(2 * math.pi * images)
        images = images - self.each(images, 0, 0.75, share=0.5) * (self.blurred(images, 6) - 0.5)
        images = images + self.each(images, -0.5, 1.2, share=0.6) * (images - self.blurred(images, self.size // 3))
        images = _stretched(images + self.each(images, 0, 0.2, share=0.5) * self.field(images, 2))
        images = _stretched(images.clamp(self.each(images, 0, 0.2, 0.3), 1 - self.each(images, 0, 0.2, 0.3)))
        for width, height in ((0.15, 0.12), (1.0, 0.015)):  # a label or a pacemaker, then a lead
            opacity = self.each(images, 0.3, 1, share=0.3) * self.ellipse(images, width, height)
            images = images.lerp(self.each(images, 0.9, 1, share=0.8), opacity)
        return images + self.each(images, 0, 0.04, share=0.3) * self.uniform(-1, 1, *images.shape)

    def patterns(self, textures: Tensor) -> Tensor:
        """Clouds of random roughness under overlapping shapes, some of them filled with `textures`."""
        roughness = self.each(textures, -1.8, 0)
        clouds = _stretched(
            torch.stack([self.field(textures, 2**k) * 2 ** (k * roughness) for k in range(1, 7)]).sum(0)
        )
        images = clouds * self.each(textures, 0, 1, share=0.7)
        for extent in (1.2, 1.0, 0.8, 0.6, 0.4, 0.3, 0.2):
            filling = self.each(images, 0, 0.8) + self.each(images, -0.6, 0.6) * clouds
            filling = filling + self.each(images, -0.6, 0.6, share=0.4) * textures.mT
            images = images.lerp(filling, self.each(images, 0.4, 1, 0.7) * self.ellipse(images, 1.5 * extent, extent))
        return images

    def ellipse(self, images: Tensor, width: float, height: float) -> Tensor:
        """A mask of at most these half axes, anywhere and at any angle."""
        axis = torch.linspace(-1, 1, self.size)
        x, y = axis - self.each(images, -0.8, 0.8), axis[:, None] - self.each(images, -0.8, 0.8)
        angle = self.each(images, 0, math.pi)
        along = (x * angle.cos() + y * angle.sin()) / self.each(images, width / 4, width)
        across = (y * angle.cos() - x * angle.sin()) / self.each(images, height / 4, height)
        return ((1 - along**2 - across**2) * self.each(images, 1, 10)).clamp(0, 1)

    def field(self, images: Tensor, cells: int) -> Tensor:
        """Smooth noise in -1..1 with `cells` values along a side."""
        return self._enlarged(self.uniform(-1, 1, len(images), 1, cells, cells))

    def blurred(self, images: Tensor, cells: int) -> Tensor:
        return self._enlarged(functional.adaptive_avg_pool2d(images, cells))

    def _enlarged(self, images: Tensor) -> Tensor:
        """Bilinear, as two matrix products, which is several times as fast as `interpolate` on one channel."""
        weights = functional.interpolate(torch.eye(images.shape[-1])[None], self.size, mode="linear")[0]
        return weights.T @ images @ weights


def _stretched(images: Tensor) -> Tensor:
    low, high = images.amin(dim=(2, 3), keepdim=True), images.amax(dim=(2, 3), keepdim=True)
    return (images - low) / (high - low).clamp(min=1e-6)
