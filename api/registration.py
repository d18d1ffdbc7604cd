"""Makes the models and pipelines known to `transformers`."""

import logging
from typing import Any

import transformers
from transformers import (
    AutoConfig,
    AutoImageProcessor,
    AutoModel,
    AutoProcessor,
    AutoTokenizer,
)
from transformers.pipelines import PIPELINE_REGISTRY

from cxr_report.checkpoints import BUNDLED
from cxr_report.modeling.classifier.modeling import FindingClassifier
from cxr_report.modeling.common.base import PublishableModel
from cxr_report.modeling.common.image_processing import FilmImageProcessor
from cxr_report.modeling.report.modeling import ReportGenerator
from cxr_report.modeling.suite.modeling import PART_MODELS, CxrReportModel
from cxr_report.modeling.suite.processing import StudyImageProcessor
from cxr_report.modeling.triples.modeling import TripleExtractor
from cxr_report.pipelines.adapters.merging import attach_adapter
from cxr_report.pipelines.draft import draft_text
from cxr_report.pipelines.impression import ImpressionPipeline
from cxr_report.pipelines.loading import PIPELINES
from cxr_report.pipelines.report import CxrReportPipeline

__all__ = ["CxrReportPipeline", "ImpressionPipeline"]  # Published repositories import them from here.

_IMAGE_PROCESSORS: dict[Any, type] = {
    CxrReportModel: StudyImageProcessor,
    FindingClassifier: FilmImageProcessor,
    TripleExtractor: FilmImageProcessor,
    ReportGenerator: FilmImageProcessor,
}


def _push_model(model: PublishableModel, repo_id: str, **options: Any) -> str:
    from cxr_report.model_cards.repositories.publishing import (
        push_model,
    )  # Too slow to import for every use of the package.

    return push_model(model, repo_id, **options)


def _draft_texts(suite: CxrReportModel, studies: list[Any], **options: Any) -> list[str]:
    return list(
        map(draft_text, CxrReportPipeline(suite, device=suite.device)(studies, batch_size=len(studies), **options))
    )


def _register() -> None:
    PublishableModel.publisher, PublishableModel.adapter_loader = _push_model, attach_adapter
    CxrReportModel.drafter = _draft_texts
    for model in (CxrReportModel, *PART_MODELS.values()):
        AutoConfig.register(model.config_class.model_type, model.config_class, exist_ok=True)
        AutoModel.register(model.config_class, model, exist_ok=True)
        if task_class := getattr(model, "task_class", None):
            getattr(transformers, task_class).register(model.config_class, model, exist_ok=True)
        if processor := getattr(model, "processor_class", None):
            AutoProcessor.register(model.config_class, processor, exist_ok=True)
        if tokenizer := getattr(processor, "tokenizer_type", None):
            AutoTokenizer.register(model.config_class, tokenizer, exist_ok=True)
    for model, image_processor in _IMAGE_PROCESSORS.items():
        backends = dict.fromkeys(("pil", "torchvision"), image_processor)
        AutoImageProcessor.register(model.config_class, image_processor_classes=backends, exist_ok=True)
    for task, pipeline in PIPELINES.items():
        default = {"model": (str(BUNDLED), "main")}
        PIPELINE_REGISTRY.register_pipeline(task, pipeline_class=pipeline, pt_model=AutoModel, default=default)
    # `pipeline` warns that a default model may change on the Hub. Ours comes with the package.
    logging.getLogger("transformers.pipelines").addFilter(
        lambda record: not record.getMessage().startswith(f"No model was supplied, defaulted to {BUNDLED} ")
    )


_register()
