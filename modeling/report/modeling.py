"""The report generator."""

from cxr_report.modeling.common.fusion import FusionModel
from cxr_report.modeling.report.configuration import ReportGeneratorConfig
from cxr_report.modeling.report.processing import ReportGeneratorProcessor


class ReportGenerator(FusionModel):
    """Image features + [SEP] + triples, decoded to the findings. The paper's triples-only variant ignores any film.

    Example:
        >>> model = AutoModelForImageTextToText.from_pretrained(BUNDLED / "report")
        >>> inputs = model.processor(images=sample_path(), text="pleural effusion STATUS present")
        >>> model.processor.batch_decode(model.generate(**inputs))
    """

    config_class = ReportGeneratorConfig
    processor_class = ReportGeneratorProcessor
    part = processor_class.part
