"""Configuration of the report generator."""

from cxr_report.modeling.fusion import FusionConfig


class ReportGeneratorConfig(FusionConfig):
    """Attributes:
    min_output_tokens: Plain decoding does not stop before this. Greedy decoding writes less than radiologists do.
    """

    model_type = "cxr-report-generator"

    min_output_tokens: int = 0
