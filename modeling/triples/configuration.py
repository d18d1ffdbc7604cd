"""Configuration of the triple extractor."""

from cxr_report.modeling.common.fusion import FusionConfig


class TripleExtractorConfig(FusionConfig):
    """With `consensus`, a pipeline draws so many samples and keeps the triples that they agree on. 0 decodes once."""

    model_type = "cxr-triple-extractor"

    consensus: int = 0
