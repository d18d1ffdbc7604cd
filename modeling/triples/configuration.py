"""Configuration of the triple extractor."""

from typing import Any, ClassVar

from transformers.configuration_utils import SubConfigSpec

from cxr_report.modeling.classifier.configuration import FindingClassifierConfig
from cxr_report.modeling.common.fusion import FusionConfig


class TripleExtractorConfig(FusionConfig):
    """Give `classifier_config` for an extractor steered by a finding classifier, whose backbone it shares,
    or `backbone_config` for the paper's plain one.

    With `consensus`, a pipeline draws so many samples and keeps the triples that they agree on. 0 decodes once.
    `other_calibration` is an adapter's `calibration` with the other `classifier` that it was fitted to.
    """

    model_type = "cxr-triple-extractor"
    sub_configs_defaults: ClassVar = {
        **FusionConfig.sub_configs_defaults,
        "classifier_config": SubConfigSpec(config_class=FindingClassifierConfig, optional=True),
    }

    classifier_config: Any = None
    consensus: int = 0
    other_calibration: dict[str, Any] | None = None

    @property
    def labels(self) -> list[str]:
        """Those of the classifier, for `id2label`."""
        return list(self.classifier_config.labels) if self.classifier_config else []
