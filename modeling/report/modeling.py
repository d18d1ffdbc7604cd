"""The report generator."""

import copy
from os import PathLike
from typing import Any, Self

from torch import Tensor
from transformers import PreTrainedModel

from cxr_report.clinical.errors import InputError
from cxr_report.modeling.common.fusion import FusionModel
from cxr_report.modeling.common.hub import ModelOrigin
from cxr_report.modeling.report.configuration import ReportGeneratorConfig
from cxr_report.modeling.report.processing import ReportGeneratorProcessor
from cxr_report.modeling.triples.modeling import TripleExtractor


class ReportGenerator(FusionModel):
    """Image features + [SEP] + triples, decoded to the findings.

    One with no backbone of its own uses that of its suite's extractor, and takes a copy along when it is saved alone.

    Example:
        >>> model = AutoModelForImageTextToText.from_pretrained(BUNDLED / "report")
        >>> inputs = model.processor(images=sample_path(), text="pleural effusion STATUS present")
        >>> model.processor.batch_decode(model.generate(**inputs))
    """

    config_class = ReportGeneratorConfig
    processor_class = ReportGeneratorProcessor
    part = processor_class.part

    def __init__(self, config: ReportGeneratorConfig) -> None:
        super().__init__(config)
        self._shared: tuple[PreTrainedModel, ...] = ()  # In a tuple, so that its weights do not count as this model's.
        self.post_init()

    @property
    def shares_backbone(self) -> bool:
        return self.backbone is None and self.config.image_width > 0

    @property
    def image_backbone(self) -> PreTrainedModel:
        if self.shares_backbone and not self._shared:
            self.share_backbone_of(self.extractor_beside())
        return self._shared[0] if self.shares_backbone else self.backbone

    def share_backbone_of(self, extractor: TripleExtractor) -> None:
        self._shared = (extractor.image_backbone,)

    def extractor_beside(self) -> TripleExtractor:
        name, options = (self.origin or ModelOrigin(self.name_or_path, {})).of_suite(self.part)
        try:
            return TripleExtractor.from_pretrained(name, **options | {"subfolder": TripleExtractor.part})
        except (OSError, ValueError):
            raise InputError(
                "This report generator uses the backbone of its suite's triple extractor, which was not found. "
                "Load it from its suite's folder, or publish it with `cxr-report publish --model SUITE --part report`."
            ) from None

    def image_features(self, pixel_values: Tensor) -> Tensor:
        if self.shares_backbone:
            self.image_backbone.to(pixel_values.device)
        return super().image_features(pixel_values)

    def with_own_backbone(self) -> Self:
        """A copy that runs with no suite."""
        alone = copy.deepcopy(self)
        alone.backbone, alone._shared = self.image_backbone, ()
        alone.config.backbone_config = alone.backbone.config
        return alone

    def save_pretrained(self, save_directory: str | PathLike[str], push_to_hub: bool = False, **options: Any) -> None:
        if not (self.shares_backbone and (self._shared or self.origin)) or self._hf_peft_config_loaded:
            return super().save_pretrained(save_directory, push_to_hub, **options)
        alone = self.with_own_backbone()
        if options.get("state_dict"):
            options["state_dict"] = alone.backbone.state_dict(prefix="backbone.") | options["state_dict"]
        return alone.save_pretrained(save_directory, push_to_hub, **options)
