"""Configuration of the finding classifier."""

import copy
from typing import Any, ClassVar, Self

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

from cxr_report.modeling.common.base import VersionedConfig


class FindingClassifierConfig(VersionedConfig):
    """Attributes:
    labels: What the head scores.
    indication_size: The number of indication words that the head knows.
    fine_width: The width of a head that doubles the maps' resolution and tells zones. 0 for none.
    peer_scales: For each further network that is averaged with the first, the size of its films over the first's.
    calibration: What held-out studies showed of each label, as `Calibration.to_dict` writes it.
    other_calibration: An adapter's `calibration`, with the other `classifier` that it was fitted to.

    `id2label` has `assessed_labels`, since a score of any other label would mean nothing.
    """

    model_type = "cxr-finding-classifier"
    sub_configs_defaults: ClassVar = {"backbone_config": SubConfigSpec(config_class=AutoConfig, model_type="resnet")}
    keys_to_ignore_at_inference: ClassVar = ["raw_logits", "side_logits", "size_logits", "zone_logits", "maps"]

    backbone_config: dict | PreTrainedConfig | None = None
    labels: list[str] | tuple[str, ...] = ()
    indication_size: int = 0
    fine_width: int = 0
    peer_scales: list[float] | tuple[float, ...] = ()
    problem_type: str | None = "multi_label_classification"
    dropout: float = 0.2
    calibration: dict[str, Any] | None = None
    other_calibration: dict[str, Any] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        self.name_labels(self.assessed_labels)

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name == "calibration":
            self.name_labels(self.assessed_labels)

    @property
    def assessed_labels(self) -> list[str]:
        """Those that the calibration has, and all until there is one."""
        return [label for label in self.labels if self.calibration is None or label in self.calibration]

    def of_peer(self, scale: float) -> Self:
        """Shrinking a film hides its grain too, so the blur shrinks with it."""
        peer = copy.deepcopy(self)
        peer.update({"peer_scales": (), "calibration": None})
        backbone: Any = peer.backbone_config
        backbone.input_blur = getattr(backbone, "input_blur", 0) * scale
        return peer
