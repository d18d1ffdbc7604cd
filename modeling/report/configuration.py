"""Configuration of the report generator."""

from cxr_report.modeling.common.fusion import FusionConfig


class ReportGeneratorConfig(FusionConfig):
    model_type = "cxr-report-generator"
