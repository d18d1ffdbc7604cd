"""Makes the models and pipelines known to `transformers`."""

from typing import Any

from transformers import AutoConfig, AutoModel, AutoProcessor
from transformers.pipelines import PIPELINE_REGISTRY

from cxr_report.checkpoints import BUNDLED
from cxr_report.modeling.classifier.modeling import FindingClassifier
from cxr_report.modeling.common.base import PublishableModel
from cxr_report.modeling.suite.modeling import PART_MODELS, CxrReportModel
from cxr_report.modeling.suite.processing import PART_PROCESSORS, CxrReportProcessor
from cxr_report.pipelines.impression import ImpressionPipeline
from cxr_report.pipelines.report import CxrReportPipeline

PIPELINES = {"cxr-report": CxrReportPipeline, "radiology-impression": ImpressionPipeline}


def _push_model(model: PublishableModel, repo_id: str, **options: Any) -> str:
    from cxr_report.model_cards.publishing import push_model  # Too slow to import for every use of the package.

    return push_model(model, repo_id, **options)


def _register() -> None:
    PublishableModel.publisher = _push_model
    for model in (CxrReportModel, FindingClassifier, *PART_MODELS.values()):
        AutoConfig.register(model.config_class.model_type, model.config_class, exist_ok=True)
        AutoModel.register(model.config_class, model, exist_ok=True)
    AutoProcessor.register(CxrReportModel.config_class, CxrReportProcessor, exist_ok=True)
    for part, processor in PART_PROCESSORS.items():
        AutoProcessor.register(PART_MODELS[part].config_class, processor, exist_ok=True)
    for task, pipeline in PIPELINES.items():
        default = {"model": (str(BUNDLED), "main")}
        PIPELINE_REGISTRY.register_pipeline(task, pipeline_class=pipeline, pt_model=AutoModel, default=default)


_register()
