"""The triple extractor."""

from typing import Any

from torch import Tensor
from transformers import PreTrainedModel

from cxr_report.modeling.classifier.modeling import FindingClassifier
from cxr_report.modeling.common.backbone import feature_map
from cxr_report.modeling.common.fusion import FusionModel
from cxr_report.modeling.triples.configuration import TripleExtractorConfig
from cxr_report.modeling.triples.processing import TripleExtractorProcessor


class TripleExtractor(FusionModel):
    """Image features + [SEP] + indication, decoded to a sequence of triples.

    On little data the decoder alone collapses to the commonest report. So the findings of `classifier`, where there
    is one, follow the indication in the input and steer it.

    Example:
        >>> model = TripleExtractor.from_pretrained(BUNDLED)
        >>> processor = TripleExtractorProcessor.from_pretrained(BUNDLED)
        >>> inputs = processor(["Cough"], films=[read_film(sample_path())], steering=[["lung opacity"]])
        >>> processor.batch_decode(model.generate(**inputs))
    """

    config_class = TripleExtractorConfig
    processor_class = TripleExtractorProcessor
    part = processor_class.part

    def __init__(self, config: TripleExtractorConfig) -> None:
        super().__init__(config)
        self.classifier: Any = config.classifier_config and FindingClassifier(config.classifier_config)
        self.post_init()

    @property
    def image_backbone(self) -> PreTrainedModel:
        """The one that the decoders see. Once an adapter has changed the classifier's, the original stays here."""
        return self.classifier.backbone if self.backbone is None else self.backbone

    def image_features(self, pixel_values: Tensor) -> Tensor:
        return feature_map(self.image_backbone, pixel_values)
