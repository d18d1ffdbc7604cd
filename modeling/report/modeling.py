"""The report generator."""

from cxr_report.modeling.common.fusion import FusionModel
from cxr_report.modeling.report.configuration import ReportGeneratorConfig
from cxr_report.modeling.report.processing import ReportGeneratorProcessor


class ReportGenerator(FusionModel):
    """Image features + [SEP] + triples, decoded to the findings.

    Example:
        >>> suite, processor = CxrReportModel.from_pretrained(BUNDLED), CxrReportProcessor.from_pretrained(BUNDLED)
        >>> inputs = processor.report([annotate("Small left effusion.").triples], films=[read_film(sample_path())])
        >>> features = suite.triples.image_features(inputs.pop("pixel_values"))
        >>> processor.report.batch_decode(suite.report.generate(**inputs, image_features=features))
    """

    config_class = ReportGeneratorConfig
    processor_class = ReportGeneratorProcessor
    part = processor_class.part

    def __init__(self, config: ReportGeneratorConfig) -> None:
        super().__init__(config)
        self.post_init()
