"""A pipeline from the names that a user gives. The classes are the installed ones, so no remote code runs."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import torch

from cxr_report.clinical.errors import InputError
from cxr_report.modeling.common.hub import saved_config
from cxr_report.modeling.common.loading import load_model
from cxr_report.modeling.impression.configuration import ImpressionGeneratorConfig
from cxr_report.pipelines.adapters.routing import AdaptablePipeline
from cxr_report.pipelines.impression import ImpressionPipeline
from cxr_report.pipelines.report import CxrReportPipeline

REPORT_TASK, IMPRESSION_TASK = "cxr-report", "radiology-impression"
PIPELINES: dict[str, Any] = {REPORT_TASK: CxrReportPipeline, IMPRESSION_TASK: ImpressionPipeline}


def load_pipeline(
    task: str, model: str | PathLike[str] | None = None, adapters: Sequence[str] | None = None, **options: Any
) -> AdaptablePipeline:
    """On this process's GPU, if it has one. `model` is a folder or a Hub id, and by default the bundled model."""
    device = torch.cuda.current_device() if torch.cuda.is_available() else "cpu"
    return PIPELINES[task](load_model(model), task=task, adapter=adapters, device=device, dtype="auto", **options)


def task_of(model: str) -> str:
    """The pipeline that a folder or Hub repository is for."""
    if not Path(model).exists() and model.count("/") != 1:
        raise InputError(f"{model}: no such model folder.")
    writes_impressions = saved_config(model, {}).get("model_type") == ImpressionGeneratorConfig.model_type
    return IMPRESSION_TASK if writes_impressions else REPORT_TASK
