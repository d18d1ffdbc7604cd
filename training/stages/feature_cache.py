"""A frozen backbone's features, computed once and read from disk."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save
from torch import Tensor
from tqdm.auto import tqdm
from transformers import PreTrainedModel

from cxr_report.clinical.saving import whole
from cxr_report.imaging.read import read_film
from cxr_report.modeling.backbones.features import feature_map, feature_width, folded, pooled
from cxr_report.modeling.common.films import Framing, film_tensor

BATCH_SIZE = 16


class FeatureCache:
    """The file's name is a hash of everything that the features depend on, so a stale one is never read."""

    def __init__(
        self, backbone: PreTrainedModel, films: Sequence[str], *, size: int, framing: Framing, grid: int, folder: Path
    ) -> None:
        self.rows = {path: row for row, path in enumerate(sorted(set(films)))}
        digest = hashlib.sha256(save({key: value.contiguous() for key, value in backbone.state_dict().items()}))
        digest.update(backbone.config.to_json_string().encode())  # It says how films are prepared.
        digest.update(repr((size, framing, grid, [(path, Path(path).stat().st_mtime) for path in self.rows])).encode())
        self.file = folder / f"features-{digest.hexdigest()[:16]}.npy"
        if not self.file.exists():
            with whole(self.file) as new:
                self._compute(folded(backbone), size, framing, grid, new)

    def __getitem__(self, films: Sequence[str]) -> Tensor:
        """(films, channels, grid, grid)."""
        features = np.load(self.file, mmap_mode="r")  # Not kept, since pickling it would copy the whole file.
        return torch.from_numpy(features[[self.rows[path] for path in films]]).float()

    @torch.no_grad()
    def _compute(self, backbone: PreTrainedModel, size: int, framing: Framing, grid: int, file: Path) -> None:
        paths = list(self.rows)
        shape = (len(paths), feature_width(backbone.config), grid, grid)
        features = np.lib.format.open_memmap(file, mode="w+", dtype=np.float16, shape=shape)
        for start in tqdm(range(0, len(paths), BATCH_SIZE), desc="image features", leave=False, disable=None):
            pixels = film_tensor([read_film(path) for path in paths[start : start + BATCH_SIZE]], size, framing)
            cells = pooled(feature_map(backbone, pixels.to(backbone.device)), grid)
            features[start : start + BATCH_SIZE] = cells.cpu().numpy()
        features.flush()
