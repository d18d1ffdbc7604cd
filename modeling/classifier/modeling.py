"""A backbone whose feature map is scored, cell by cell, for each finding."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel
from transformers import initialization as init
from transformers.utils import ModelOutput

from cxr_report.modeling.backbones.features import feature_map, feature_maps, feature_width, feature_widths
from cxr_report.modeling.classifier.configuration import FindingClassifierConfig
from cxr_report.modeling.classifier.processing import FindingClassifierProcessor
from cxr_report.modeling.common.base import PartModel

SIDES = ("left", "right", "bilateral")
SIZES = ("mild", "moderate", "severe")
ZONES = ("upper zone", "mid zone", "base")
UNKNOWN = -100
ATTRIBUTE_LOSS_WEIGHT = 0.5
CONSISTENCY_LOSS_WEIGHT = 3.0


@dataclass
class FindingClassifierOutput(ModelOutput):
    """Attributes:
    logits: (batch, assessed labels), as in `id2label`. Their sigmoids are the calibrated probabilities.
    raw_logits: (batch, labels), before calibration.
    side_logits: (batch, labels, 3), over `SIDES`, given that the finding is there.
    size_logits: (batch, labels, 3), over `SIZES`, likewise.
    zone_logits: (batch, labels, 3), over `ZONES`, likewise. All 0 without a fine head.
    maps: (batch, labels, rows, columns), the evidence in each cell of the frontal film.
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    raw_logits: Tensor | None = None
    side_logits: Tensor | None = None
    size_logits: Tensor | None = None
    zone_logits: Tensor | None = None
    maps: Tensor | None = None


class Evidence(NamedTuple):
    """One network's part of `FindingClassifierOutput`."""

    logits: Tensor
    side_logits: Tensor
    size_logits: Tensor
    zone_logits: Tensor
    maps: Tensor


def shrunk(pixels: Tensor, scale: float) -> Tensor:
    size = [round(edge * scale) for edge in pixels.shape[-2:]]
    return functional.interpolate(pixels.float(), size, mode="bilinear", antialias=True)


def pool(maps: Tensor) -> Tensor:
    """Log of the mean odds over the cells, so that one strong cell counts. (..., rows, columns) to (...)."""
    return maps.logsumexp(dim=(-2, -1)) - math.log(maps.shape[-2] * maps.shape[-1])


def region_loss(maps: Tensor, regions: Tensor) -> Tensor:
    """Minus the log of the share of each map's odds that lies in its region, summed over the maps that have one."""
    known = regions.flatten(2).any(dim=2)
    inside = functional.interpolate(regions[known][:, None], maps.shape[-2:], mode="bilinear", antialias=True).flatten(
        1
    )
    weights = (inside / inside.amax(dim=1, keepdim=True)).clamp(min=1e-6)
    return -(maps[known].flatten(1).log_softmax(dim=1) + weights.log()).logsumexp(dim=1).sum()


def consistency_loss(first: Tensor, second: Tensor) -> Tensor:
    """The symmetric Kullback-Leibler divergence between two sets of logits, summed."""
    return ((first.sigmoid() - second.sigmoid()) * (first - second)).sum()


class FineHead(nn.Module):
    """Reads the backbone's last stage but one, in the light of the last. Small lesions are lost in the last alone."""

    def __init__(self, config: FindingClassifierConfig) -> None:
        super().__init__()
        fine, coarse = feature_widths(config.backbone_config)
        self.detail = nn.Conv2d(fine, config.fine_width, kernel_size=1)
        self.context = nn.Conv2d(coarse, config.fine_width, kernel_size=1)
        self.evidence = nn.Conv2d(config.fine_width, len(config.labels), kernel_size=1, bias=False)
        self.zones = nn.Conv2d(config.fine_width, len(ZONES), kernel_size=1)

    def forward(self, fine: Tensor, coarse: Tensor, maps: Tensor) -> tuple[Tensor, Tensor]:
        """The finer maps, and (batch, labels, 3) zone logits: each cell's zone, weighted by its evidence."""

        def enlarged(grid: Tensor) -> Tensor:
            return functional.interpolate(grid, fine.shape[-2:], mode="bilinear")

        cells = functional.relu(self.detail(fine) + enlarged(self.context(coarse)))
        maps = enlarged(maps) + self.evidence(cells).float()
        return maps, maps.flatten(2).softmax(dim=2) @ self.zones(cells).float().flatten(2).mT


class FindingClassifier(PartModel):
    """The frontal film, the lateral film and the indication each add to a finding's log-odds.

    Either of the last two may be missing, and then adds nothing. `peers` are more such networks, trained apart on
    smaller films. They err differently, so the mean of all is better than any.

    Example:
        >>> model = AutoModelForImageClassification.from_pretrained(BUNDLED / "classifier")
        >>> probabilities = model(**model.processor(images=sample_path(), text="Cough")).logits.sigmoid()
        >>> dict(zip(model.config.id2label.values(), probabilities[0].tolist()))
    """

    config_class = FindingClassifierConfig
    processor_class = FindingClassifierProcessor
    part = processor_class.part
    task_class = "AutoModelForImageClassification"
    main_input_name = "pixel_values"
    supports_gradient_checkpointing = False
    _supports_sdpa = True

    def __init__(self, config: FindingClassifierConfig) -> None:
        if (named := [config.id2label[at] for at in range(config.num_labels)]) != config.assessed_labels:
            config.update({"labels": named, "calibration": None})  # `from_pretrained` was given a new `id2label`.
        super().__init__(config)
        width, labels = feature_width(config.backbone_config), len(config.labels)
        self.backbone = AutoModel.from_config(config.backbone_config)
        self.dropout = nn.Dropout2d(config.dropout)
        self.frontal_head = nn.Conv2d(width, labels, kernel_size=1)
        self.fine_head = FineHead(config) if config.fine_width else None
        self.lateral_head = nn.Conv2d(width, labels, kernel_size=1)
        self.indication_head = nn.Linear(config.indication_size + 1, labels, bias=False)
        self.attribute_head = nn.Linear(width, labels * (len(SIDES) + len(SIZES)))
        self.peers: Any = nn.ModuleList(FindingClassifier(config.of_peer(scale)) for scale in config.peer_scales)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        super()._init_weights(module)
        if module in (self.lateral_head, self.indication_head, self.attribute_head):
            init.zeros_(module.weight)

    def forward(
        self,
        pixel_values: Tensor,
        lateral_values: Tensor | None = None,
        has_lateral: Tensor | None = None,
        indication_words: Tensor | None = None,
        labels: Tensor | None = None,
        sides: Tensor | None = None,
        sizes: Tensor | None = None,
        zones: Tensor | None = None,
        regions: Tensor | None = None,
        twins: Tensor | None = None,
    ) -> FindingClassifierOutput:
        """Args:
        pixel_values: (batch, 1, height, width).
        lateral_values: (laterals, 1, height, width), for the studies where `has_lateral` (batch,) is true.
        indication_words: (batch, indication_size + 1), 1 for each word that the indication has.
        labels: (batch, assessed labels), 0, 1 or `UNKNOWN`.
        sides, sizes, zones: (batch, labels), indices into `SIDES`, `SIZES` and `ZONES`, or `UNKNOWN`.
        regions: (batch, labels, any rows, any columns), 1 where a finding is. All 0 where that is not known.
        twins: (2, pairs), rows that show one film processed in two ways, and so should score alike.
        """
        own = self.evidence(pixel_values, lateral_values, has_lateral, indication_words)
        members = [own]
        for peer, scale in zip(self.peers, self.config.peer_scales, strict=True):
            laterals = None if lateral_values is None else shrunk(lateral_values, scale)
            seen = peer.evidence(shrunk(pixel_values, scale), laterals, has_lateral, indication_words)
            members.append(seen._replace(maps=functional.interpolate(seen.maps, own.maps.shape[-2:], mode="bilinear")))
        raw_logits, side_logits, size_logits, zone_logits, maps = (
            torch.stack(parts).mean(dim=0) for parts in zip(*members, strict=True)
        )

        logits, loss = self.calibrated(raw_logits), None
        if labels is not None:
            known = labels != UNKNOWN
            loss = functional.binary_cross_entropy_with_logits(logits[known], labels[known].to(logits), reduction="sum")
            if regions is not None and regions.any():
                loss = loss + ATTRIBUTE_LOSS_WEIGHT * region_loss(maps, regions)
            if twins is not None:
                loss = loss + CONSISTENCY_LOSS_WEIGHT * consistency_loss(*pool(maps)[twins])
            for scores, targets in ((side_logits, sides), (size_logits, sizes), (zone_logits, zones)):
                if targets is not None:
                    errors = functional.cross_entropy(scores.flatten(0, 1), targets.flatten(), reduction="sum")
                    loss = loss + ATTRIBUTE_LOSS_WEIGHT * errors
            loss = loss / len(labels)
        return FindingClassifierOutput(loss, logits, raw_logits, side_logits, size_logits, zone_logits, maps)

    def calibrated(self, raw_logits: Tensor) -> Tensor:
        """(batch, labels) to (batch, assessed labels), by each label's Platt scaling."""
        if (fitted := self.config.calibration) is None:
            return raw_logits
        assessed = self.config.assessed_labels
        slopes, intercepts = (
            raw_logits.new_tensor([fitted[label][name] for label in assessed]) for name in ("slope", "intercept")
        )
        return slopes * raw_logits[:, list(map(self.config.labels.index, assessed))] + intercepts

    def evidence(
        self,
        pixel_values: Tensor,
        lateral_values: Tensor | None,
        has_lateral: Tensor | None,
        indication_words: Tensor | None,
    ) -> Evidence:
        """That of this network without its peers."""
        *finer, features = feature_maps(self.backbone, pixel_values)
        kept = self.dropout(features)
        maps = self.frontal_head(kept).float()
        zone_logits = maps.new_zeros(*maps.shape[:2], len(ZONES))
        if self.fine_head is not None:
            maps, zone_logits = self.fine_head(finer[-1], kept, maps)
        logits = pool(maps)
        if lateral_values is not None and has_lateral is not None:
            logits = logits.index_add(0, has_lateral.nonzero()[:, 0], self.lateral_evidence(lateral_values))
        if indication_words is not None:
            logits = logits + self.indication_head(indication_words.to(self.indication_head.weight.dtype))
        attributes = self.attribute_head(kept.mean(dim=(2, 3))).float().unflatten(1, (len(self.config.labels), -1))
        side_logits = attributes[..., : len(SIDES)] + self.side_evidence(maps)
        size_logits = attributes[..., len(SIDES) :]
        return Evidence(logits, side_logits, size_logits, zone_logits, maps)

    def lateral_evidence(self, lateral_values: Tensor) -> Tensor:
        """(laterals, labels). BatchNorm keeps the frontal films' statistics, which are those that it is saved with."""
        learning = [
            module for module in self.backbone.modules() if isinstance(module, nn.BatchNorm2d) and module.training
        ]
        for norm in learning:
            norm.eval()
        features = feature_map(self.backbone, lateral_values)
        for norm in learning:
            norm.train()
        return pool(self.lateral_head(self.dropout(features)).float())

    @staticmethod
    def side_evidence(maps: Tensor) -> Tensor:
        """(batch, labels, 3): which half of the map holds the finding. The patient's left is the picture's right."""
        half = math.ceil(maps.shape[-1] / 2)
        leftness = pool(maps[..., -half:]) - pool(maps[..., :half])
        return torch.stack([leftness, -leftness, torch.zeros_like(leftness)], dim=-1)
