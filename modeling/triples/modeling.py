"""The triple extractor."""

from typing import Any, Self

import torch
from torch import Tensor
from transformers import PreTrainedModel
from transformers.modeling_outputs import Seq2SeqLMOutput

from cxr_report.modeling.classifier.calibration import Calibration, Scores
from cxr_report.modeling.classifier.modeling import FindingClassifier
from cxr_report.modeling.common.fusion import FusionModel
from cxr_report.modeling.tokenization.special_tokens import PAD_ID
from cxr_report.modeling.tokenization.words import stacked
from cxr_report.modeling.triples.configuration import TripleExtractorConfig
from cxr_report.modeling.triples.processing import TripleExtractorProcessor

_STEERING_INPUTS = (
    "attention_mask",
    "pixel_values",
    "image_features",
    "lateral_values",
    "has_lateral",
    "indication_words",
    "steered",
)


class TripleExtractor(FusionModel):
    """Image features + [SEP] + indication, decoded to a sequence of triples.

    On little data the decoder alone collapses to the commonest report. So the findings of `classifier`, where there
    is one, follow the indication in the input and steer it. Given `pixel_values`, the model adds them itself, unless
    the processor was given `steering`. Its loss does not train the classifier, whose calibration would no longer hold.

    Example:
        >>> model = AutoModelForImageTextToText.from_pretrained(BUNDLED / "triples")
        >>> inputs = model.processor(images=sample_path(), text="Cough")
        >>> model.processor.batch_decode(model.generate(**inputs))
    """

    config_class = TripleExtractorConfig
    processor_class = TripleExtractorProcessor
    part = processor_class.part

    def __init__(self, config: TripleExtractorConfig) -> None:
        super().__init__(config)
        self.classifier: Any = config.classifier_config and FindingClassifier(config.classifier_config).eval()
        self.post_init()

    @property
    def image_backbone(self) -> PreTrainedModel:
        """The one that the decoders see. Once an adapter has changed the classifier's, the original stays here."""
        return self.classifier.backbone if self.backbone is None else self.backbone

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        if self.classifier is not None:
            self.classifier.eval()
            self.image_backbone.eval()
        return self

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        pixel_values: Tensor | None = None,
        image_features: Tensor | None = None,
        labels: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        lateral_values: Tensor | None = None,
        has_lateral: Tensor | None = None,
        indication_words: Tensor | None = None,
        steered: Tensor | None = None,
        **kwargs: Any,
    ) -> Seq2SeqLMOutput:
        inputs = self.steer(
            input_ids,
            attention_mask,
            pixel_values,
            image_features,
            lateral_values,
            has_lateral,
            indication_words,
            steered,
        )
        return super().forward(*inputs, labels, decoder_input_ids, **kwargs)

    def generate(self, input_ids: Tensor, *arguments: Any, **options: Any) -> Tensor:
        given = dict(zip(_STEERING_INPUTS, arguments, strict=False))
        inputs = self.steer(input_ids, *[options.pop(name, given.get(name)) for name in _STEERING_INPUTS])
        return super().generate(*inputs, **options)

    @torch.no_grad()
    def steer(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None,
        pixel_values: Tensor | None,
        image_features: Tensor | None,
        lateral_values: Tensor | None,
        has_lateral: Tensor | None,
        indication_words: Tensor | None,
        steered: Tensor | None,
    ) -> tuple[Tensor, Tensor | None, Tensor | None, Tensor | None]:
        """`fuse`'s arguments, with the classifier's findings after each indication."""
        if self.classifier is None or pixel_values is None or steered is not None:
            return input_ids, attention_mask, pixel_values, image_features
        processor, rows = self.own_processor(), [row[row != PAD_ID].tolist() for row in input_ids]
        if indication_words is None:  # From a tokenizer and an image processor, used apart.
            indications = processor.batch_decode(rows)
            indication_words = processor.classifier.batch(pixel_values, (), indications)["indication_words"]
        inputs = {"pixel_values": pixel_values, "indication_words": indication_words.to(pixel_values.device)}
        if lateral_values is not None and has_lateral is not None and has_lateral.any():
            inputs |= {"lateral_values": lateral_values[has_lateral.bool()], "has_lateral": has_lateral.bool()}
        output, config = self.classifier(**inputs), self.classifier.config
        calibration = Calibration.from_dict(config.calibration)
        for row, scores in zip(rows, Scores.of_each(output), strict=True):
            findings = calibration.read(config.labels, scores).stated
            row += processor.tokenizer.convert_tokens_to_ids(processor.tokenizer.steering_words(findings))
        if image_features is None:
            image_features = output.image_features if self.backbone is None else self.image_features(pixel_values)
        return stacked(rows, PAD_ID).to(input_ids.device), None, pixel_values, image_features
