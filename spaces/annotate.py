"""The Annotate app: a report in, and its entities, triples and labels. It needs no model."""

from typing import Any

import gradio as gr

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.reports import annotate
from cxr_report.clinical.schema import Category, Status
from cxr_report.spaces.common.page import Page, Reply, ReportForm, in_turn
from cxr_report.spaces.common.panels import Mark, macros
from cxr_report.spaces.serving import header, launch_space, new_app

# Model-written.
EXAMPLE = """INDICATION: Cough. Rule out pneumothorax.

FINDINGS: The heart is normal in size. Patchy opacity in the right lower lobe may represent pneumonia. \
There is a small right pleural effusion. No pneumothorax or pulmonary edema.

IMPRESSION: Possible right lower lobe pneumonia with a small effusion."""


def build() -> gr.Blocks:
    with new_app("Report annotator") as app:
        header("Report annotator", "See the entities, triples and labels that a chest X-ray report states.")
        AnnotatePage()
    return app


def main() -> None:
    launch_space(build())


class AnnotatePage(Page):
    def __init__(self) -> None:
        hint = "The report appears here, with its findings and impression marked."
        super().__init__(macros().report_form("Annotate the report", EXAMPLE, hint))

    async def answer(self, question: Any, request: gr.Request) -> Reply:
        asked = ReportForm.model_validate(question)
        return await in_turn(request, lambda: {"html": _annotation(asked.text())})


def _annotation(text: str) -> str:
    found = annotate(text)
    if not found.sentences:
        raise InputError("The report has no findings or impression.")
    marks = [Mark(each.start, each.end, each.category, f"{each.category}: {each.name}") for each in found.entities]
    labels = {status: sorted(name for name, its in found.labels.items() if its == status) for status in Status}
    sentences = [sentence for sentence in found.sentences if sentence.triples]
    return macros().annotation(text, marks, list(Category), labels, sentences, found.not_understood)
