"""The three apps as the tabs of one."""

from collections.abc import Sequence

import gradio as gr
from transformers import PreTrainedModel

from cxr_report.modeling.suite.modeling import CxrReportModel
from cxr_report.pipelines.adapters.info import AdapterInfo, Stage
from cxr_report.pipelines.adapters.merging import Location, adapter_folder
from cxr_report.pipelines.impression import ImpressionPipeline
from cxr_report.pipelines.report import CxrReportPipeline
from cxr_report.spaces import annotate, impression
from cxr_report.spaces.report import ReportPage
from cxr_report.spaces.serving import header, new_app


def build(model: PreTrainedModel, adapters: Sequence[Location] = ()) -> gr.Blocks:
    """The tabs share the model's weights. An impression model alone gets no Report tab."""
    drafting = None
    if isinstance(model, CxrReportModel):
        drafting = CxrReportPipeline(model, adapter=adapters)
        adapters = [name for name in adapters if AdapterInfo.read(adapter_folder(name)).stage == Stage.IMPRESSION]
    writing = ImpressionPipeline(model, adapter=adapters)
    with new_app("cxr-report") as app:
        header("cxr-report", "Draft a chest X-ray report, and see the facts behind each sentence.")
        with gr.Tabs():
            if drafting is not None:
                with gr.Tab("Report"):
                    ReportPage(drafting)
            with gr.Tab("Impression"):
                impression.add_page(writing)
            with gr.Tab("Annotate"):
                annotate.add_page()
    return app
