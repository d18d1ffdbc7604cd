"""The Impression app: a report in, and its impression with the audit's flags."""

from typing import Any

import gradio as gr

from cxr_report.clinical.audit import audit_report
from cxr_report.clinical.sections import read_report
from cxr_report.pipelines.impression import ImpressionPipeline
from cxr_report.pipelines.loading import IMPRESSION_TASK
from cxr_report.spaces.common.page import Page, Reply, ReportForm, in_turn
from cxr_report.spaces.common.panels import Mark, macros
from cxr_report.spaces.models import space_pipeline
from cxr_report.spaces.serving import header, launch_space, new_app

# Model-written, with the wrong side in its impression for the audit to catch.
EXAMPLE = """INDICATION: Shortness of breath and fever.

FINDINGS: The heart is mildly enlarged. There is a small left pleural effusion with left basilar atelectasis. \
The right lung is clear. No pneumothorax. Degenerative changes of the thoracic spine.

IMPRESSION: Mild cardiomegaly. Small right pleural effusion."""


def build(pipe: ImpressionPipeline) -> gr.Blocks:
    with new_app("Radiology impression") as app:
        header("Radiology impression", "Write the impression of a report's findings, and check the two agree.")
        ImpressionPage(pipe)
    return app


def main() -> None:
    launch_space(build(space_pipeline(IMPRESSION_TASK)))


class ImpressionPage(Page):
    def __init__(self, pipe: ImpressionPipeline) -> None:
        self.pipe = pipe
        hint = "The impression and its audit appear here."
        super().__init__(macros().report_form("Write the impression", EXAMPLE, hint, pipe.adapter_names))

    async def answer(self, question: Any, request: gr.Request) -> Reply:
        asked = ReportForm.model_validate(question)
        return await in_turn(request, lambda: {"html": self._impression(asked)})

    def _impression(self, asked: ReportForm) -> str:
        written, read = self.pipe(asked.text(), adapter=asked.adapter or False), read_report(asked.report)
        findings, own, text = read.findings, read.impression, written["impression"]
        marks = [Mark(start, end, "copied", "Copied from the findings") for start, end in written["copied"]]
        return macros().impression(text, marks, audit_report(findings, text), own, own and audit_report(findings, own))
