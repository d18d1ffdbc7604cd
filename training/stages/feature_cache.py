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
from cxr_report.modeling.common.films import film_tensor
from cxr_report.modeling.common.fusion import FusionModel
from cxr_report.training.loop import in_workers

BATCH_SIZE = 16


class FeatureCache:
    """The file's name is a hash of everything that the features depend on, so a stale one is never read."""

    def __init__(self, model: FusionModel, films: Sequence[str], folder: Path, workers: int = 0) -> None:
        backbone, grid, processor = model.backbone, model.config.image_grid, model.own_processor()
        self.size, self.framing = processor.image_size, processor.framing
        self.rows = {path: row for row, path in enumerate(sorted(set(films)))}
        digest = hashlib.sha256(save({key: value.contiguous() for key, value in backbone.state_dict().items()}))
        digest.update(backbone.config.to_json_string().encode())  # It says how films are prepared.
        versions = [(path, Path(path).stat().st_mtime) for path in self.rows]
        digest.update(repr((self.size, self.framing, grid, versions)).encode())
        self.file = folder / f"features-{digest.hexdigest()[:16]}.npy"
        if not self.file.exists():
            with whole(self.file) as new:
                self._compute(folded(backbone), grid, new, workers)

    def __getitem__(self, films: Sequence[str]) -> Tensor:
        """(films, channels, grid, grid)."""
        features = np.load(self.file, mmap_mode="r")  # Not kept, since pickling it would copy the whole file.
        return torch.from_numpy(features[[self.rows[path] for path in films]]).float()

    @torch.no_grad()
    def _compute(self, backbone: PreTrainedModel, grid: int, file: Path, workers: int) -> None:
        paths, starts = list(self.rows), range(0, len(self.rows), BATCH_SIZE)
        shape = (len(paths), feature_width(backbone.config), grid, grid)
        features = np.lib.format.open_memmap(file, mode="w+", dtype=np.float16, shape=shape)
        batches = in_workers(self._pixels, [paths[start : start + BATCH_SIZE] for start in starts], workers)
        for start, pixels in zip(tqdm(starts, desc="image features", leave=False, disable=None), batches, strict=True):
            cells = pooled(feature_map(backbone, pixels.to(backbone.device)), grid)
            features[start : start + BATCH_SIZE] = cells.cpu().numpy()
        features.flush()

    def _pixels(self, paths: Sequence[str]) -> Tensor:
        return film_tensor(list(map(read_film, paths)), self.size, self.framing)
