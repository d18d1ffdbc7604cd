"""Configuration of the composite model."""

from cxr_report.modeling.common.base import VersionedConfig
from cxr_report.modeling.common.hub import SUITE_TYPE

PARTS = ("film_check", "triples", "report", "impression")


class CxrReportConfig(VersionedConfig):
    """`parts` names the subfolders. Each is an ordinary model folder, so it can be trained or loaded alone."""

    model_type = SUITE_TYPE

    parts: list[str] | tuple[str, ...] = PARTS
