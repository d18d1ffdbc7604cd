"""The three apps as the tabs of one."""

from collections.abc import Sequence

import gradio as gr

from cxr_report.pipelines.adapters.info import Stage
from cxr_report.pipelines.impression import ImpressionPipeline
from cxr_report.pipelines.loading import REPORT_TASK, load_pipeline, task_of
from cxr_report.pipelines.report import CxrReportPipeline
from cxr_report.spaces.annotate import AnnotatePage
from cxr_report.spaces.impression import ImpressionPage
from cxr_report.spaces.report.page import ReportPage
from cxr_report.spaces.serving import header, new_app


def build(model: str | None = None, adapters: Sequence[str] = ()) -> gr.Blocks:
    """The tabs share the model's weights. An impression model alone gets no Report tab."""
    pipe = load_pipeline(task_of(model) if model else REPORT_TASK, model, adapters)
    stages = (info.stage for info in pipe.adapters.values())
    writing = [source for source, stage in zip(adapters, stages, strict=True) if stage == Stage.IMPRESSION]
    with new_app("cxr-report") as app:
        header("cxr-report", "Draft a chest X-ray report, and see the facts behind each sentence.")
        with gr.Tabs():
            if isinstance(pipe, CxrReportPipeline):
                with gr.Tab("Report"):
                    ReportPage(pipe, app)
            with gr.Tab("Impression"):
                if not isinstance(pipe, ImpressionPipeline):
                    pipe = ImpressionPipeline(pipe.model, adapter=writing, device=pipe.device)
                ImpressionPage(pipe)
            with gr.Tab("Annotate"):
                AnnotatePage()
    return app
