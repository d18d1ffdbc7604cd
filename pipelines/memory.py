"""Remembers what a generator wrote. Drafts from films state few distinct sets of facts, so most come again."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Generic, TypeVar

import torch

Key = TypeVar("Key", bound=Hashable)
Written = TypeVar("Written")
MOST_REMEMBERED = 2048


class Memory(Generic[Key, Written]):
    """Forgets everything when the model's weights or settings change, and holds nothing that was sampled."""

    def __init__(self, model: Any) -> None:
        self.model = model
        self._state: object = None
        self._written: dict[Key, Written] = {}

    def recall(self, keys: Sequence[Key], write: Callable[[list[Key]], Sequence[Written]]) -> list[Written]:
        """`write(keys)`, but it is given only the keys that are new, each once."""
        settings = self.model.generation_config
        if settings.do_sample or self.model.training:
            return list(write(list(keys)))
        sums = torch.stack([weight.sum(dtype=torch.float32) for weight in self.model.parameters()]).tolist()
        if (state := (sums, dict(vars(settings)))) != self._state or len(self._written) > MOST_REMEMBERED:
            self._state, self._written = state, {}
        written = self._written
        if new := [key for key in dict.fromkeys(keys) if key not in written]:
            written.update(zip(new, write(new), strict=True))
        return [written[key] for key in keys]
