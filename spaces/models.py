"""The model and adapters that a Space serves, named by its environment."""

import os
from typing import Any

from cxr_report.pipelines.loading import load_pipeline


def space_pipeline(task: str) -> Any:
    """CXR_REPORT_MODEL is a folder or Hub id, and CXR_REPORT_ADAPTERS lists others with commas between them."""
    adapters = [name.strip() for name in os.environ.get("CXR_REPORT_ADAPTERS", "").split(",") if name.strip()]
    return load_pipeline(task, os.environ.get("CXR_REPORT_MODEL"), adapters)
