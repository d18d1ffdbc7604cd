"""Configuration of the composite model."""

from typing import Any

from cxr_report.modeling.base import VersionedConfig

PARTS = ("film_check", "triples", "report", "impression")
_HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "revision", "token")


class CxrReportConfig(VersionedConfig):
    """`parts` names the subfolders. Each is an ordinary model folder, so it can be trained or loaded alone."""

    model_type = "cxr-report"

    parts: list[str] | tuple[str, ...] = PARTS


def hub_options(options: dict[str, Any]) -> dict[str, Any]:
    """Those of `from_pretrained`'s options that say where files come from."""
    return {key: options[key] for key in _HUB_OPTIONS if options.get(key) is not None}
