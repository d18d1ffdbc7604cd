"""A rectangle within a picture."""

from typing import NamedTuple

import numpy as np


class Frame(NamedTuple):
    """In pixels, as `Image.crop` takes it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def size(self) -> tuple[int, int]:
        return self.right - self.left, self.bottom - self.top

    def within(self, pixels: np.ndarray) -> np.ndarray:
        return pixels[self.top : self.bottom, self.left : self.right]

    def part(self, inner: "Frame") -> "Frame":
        """`inner`, which is measured from this frame's corner, in the picture's own pixels."""
        return Frame(self.left + inner.left, self.top + inner.top, self.left + inner.right, self.top + inner.bottom)
