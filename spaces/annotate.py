"""The Annotate app: a report in, and its entities, triples and labels. It needs no model."""

import gradio as gr

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.schema import Category, Status
from cxr_report.clinical.sections import reported_text
from cxr_report.spaces.panels import IN_TURN, Mark, render, report_box
from cxr_report.spaces.serving import header, launch_space, new_app

# Model-written.
EXAMPLE = """INDICATION: Cough. Rule out pneumothorax.

FINDINGS: The heart is normal in size. Patchy opacity in the right lower lobe may represent pneumonia. \
There is a small right pleural effusion. No pneumothorax or pulmonary edema.

IMPRESSION: Possible right lower lobe pneumonia with a small effusion."""


def build() -> gr.Blocks:
    with new_app("Report annotator") as app:
        header("Report annotator", "See the entities, triples and labels that a chest X-ray report states.")
        add_page()
    return app


def main() -> None:
    launch_space(build())


def add_page() -> None:
    with gr.Row():
        with gr.Column(scale=5, min_width=280):
            report = report_box()
            with gr.Row():
                read = gr.Button("Annotate the report", variant="primary", size="md")
                example = gr.Button("Try an example", size="md")
        with gr.Column(scale=7, min_width=280):
            result = gr.HTML(render("empty", "The findings and impression appear here, marked. History is left out."))
    read.click(_annotation, report, result, **IN_TURN)
    example.click(lambda: (EXAMPLE, _annotation(EXAMPLE)), outputs=[report, result], **IN_TURN)


def _annotation(report: str) -> str:
    try:
        text = reported_text(report or "")
        found = annotate(text)
    except InputError as error:
        return render("error", error)
    if not text.strip():
        return render("error", "Paste a report first, or try the example.")
    marks = [Mark(each.start, each.end, each.category, f"{each.category}: {each.name}") for each in found.entities]
    labels = {status: sorted(name for name, its in found.labels.items() if its == status) for status in Status}
    sentences = [(sentence.text, sentence.triples) for sentence in found.sentences if sentence.triples]
    return render("annotation", text, marks, list(Category), labels, sentences)
