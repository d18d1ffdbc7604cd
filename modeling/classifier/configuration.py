"""Configuration of the finding classifier."""

from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

from cxr_report.modeling.common.base import VersionedConfig


class FindingClassifierConfig(VersionedConfig):
    """Attributes:
    labels: What the head scores.
    indication_size: The number of indication words that the head knows.
    fine_width: The width of a head that doubles the maps' resolution and tells zones. 0 for none.
    calibration: What held-out studies showed of each label, as `Calibration.to_dict` writes it.
    """

    model_type = "cxr-finding-classifier"
    sub_configs_defaults: ClassVar = {"backbone_config": SubConfigSpec(config_class=AutoConfig, model_type="resnet")}

    backbone_config: dict | PreTrainedConfig | None = None
    labels: list[str] | tuple[str, ...] = ()
    indication_size: int = 0
    fine_width: int = 0
    problem_type: str | None = "multi_label_classification"
    dropout: float = 0.2
    calibration: dict[str, Any] | None = None
