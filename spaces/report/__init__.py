"""The Report app: films in, and a draft whose facts can be edited."""

import gradio as gr

from cxr_report.pipelines.loading import REPORT_TASK
from cxr_report.pipelines.report import CxrReportPipeline
from cxr_report.spaces.models import space_pipeline
from cxr_report.spaces.report.page import ReportPage
from cxr_report.spaces.serving import header, launch_space, new_app


def build(pipe: CxrReportPipeline) -> gr.Blocks:
    with new_app("Chest X-ray report") as app:
        header("Chest X-ray report", "Draft a report from a study's films, and see the facts behind each sentence.")
        ReportPage(pipe, app)
    return app


def main() -> None:
    launch_space(build(space_pipeline(REPORT_TASK)))
