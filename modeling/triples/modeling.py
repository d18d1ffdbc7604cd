"""The triple extractor."""

from cxr_report.modeling.common.fusion import FusionModel
from cxr_report.modeling.triples.configuration import TripleExtractorConfig
from cxr_report.modeling.triples.processing import TripleExtractorProcessor


class TripleExtractor(FusionModel):
    """Image features + [SEP] + indication, decoded to a sequence of triples.

    On little data the decoder alone tends to the commonest report. So any classifier's findings may follow the
    indication in the input, and steer it: see the processor's `steering`.

    Example:
        >>> model = AutoModelForImageTextToText.from_pretrained(BUNDLED / "triples")
        >>> inputs = model.processor(images=sample_path(), text="Cough", steering=[["lung lesion"]])
        >>> model.processor.batch_decode(model.generate(**inputs))
    """

    config_class = TripleExtractorConfig
    processor_class = TripleExtractorProcessor
    part = processor_class.part
