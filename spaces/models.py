"""The model and adapters that a Space serves, named by its environment."""

import os

from transformers import PreTrainedModel

from cxr_report.modeling.common.loading import load_model


def space_model() -> PreTrainedModel:
    """The folder or Hub id in CXR_REPORT_MODEL, or else the bundled model."""
    return load_model(os.environ.get("CXR_REPORT_MODEL"))


def space_adapters() -> list[str]:
    """The folders or Hub ids in CXR_REPORT_ADAPTERS, with commas between them."""
    return [name.strip() for name in os.environ.get("CXR_REPORT_ADAPTERS", "").split(",") if name.strip()]
