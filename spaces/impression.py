"""The Impression app: a report in, and its impression with the audit's flags."""

from functools import partial

import gradio as gr

from cxr_report.clinical.audit import audit
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.sections import sections_or_findings
from cxr_report.pipelines.impression import ImpressionPipeline
from cxr_report.spaces.models import space_adapters, space_model
from cxr_report.spaces.panels import IN_TURN, Mark, render, report_box
from cxr_report.spaces.serving import header, launch_space, new_app

# Model-written, with the wrong side in its impression for the audit to catch.
EXAMPLE = """INDICATION: Shortness of breath and fever.

FINDINGS: The heart is mildly enlarged. There is a small left pleural effusion with left basilar atelectasis. \
The right lung is clear. No pneumothorax. Degenerative changes of the thoracic spine.

IMPRESSION: Mild cardiomegaly. Small right pleural effusion."""


def build(pipe: ImpressionPipeline) -> gr.Blocks:
    with new_app("Radiology impression") as app:
        header("Radiology impression", "Write the impression of a report's findings, and check the two agree.")
        add_page(pipe)
    return app


def main() -> None:
    launch_space(build(ImpressionPipeline(space_model(), adapter=space_adapters())))


def add_page(pipe: ImpressionPipeline) -> None:
    with gr.Row():
        with gr.Column(scale=5, min_width=280):
            report = report_box()
            adapter = gr.Dropdown(
                [("None (the base model)", ""), *pipe.adapter_names],
                label="Adapter",
                info=None if pipe.adapter_names else "None is loaded. An adapter takes on another modality or style.",
            )
            with gr.Row():
                write = gr.Button("Write the impression", variant="primary", size="md")
                example = gr.Button("Try an example", size="md")
        with gr.Column(scale=7, min_width=280):
            result = gr.HTML(render("empty", "The impression and the audit's flags appear here."))
    write.click(partial(_impression, pipe), [report, adapter], result, **IN_TURN)
    example.click(lambda name: (EXAMPLE, _impression(pipe, EXAMPLE, name)), adapter, [report, result], **IN_TURN)


def _impression(pipe: ImpressionPipeline, report: str, adapter: str) -> str:
    try:
        sections = sections_or_findings(report or "")
        written = pipe(sections, adapter=adapter or False)
    except InputError as error:
        return render("error", error)
    findings, own, text = sections["findings"], sections["impression"], written["impression"]
    marks = [Mark(start, end, "copied", "Copied from the findings") for start, end in written["copied"]]
    return render("impression", text, marks, audit(findings, text), own, own and audit(findings, own))
