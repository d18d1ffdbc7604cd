"""The reader study's app."""

import gradio as gr

from cxr_report.evaluation.reader_study.design import Protocol
from cxr_report.evaluation.reader_study.store import ReaderStudy
from cxr_report.spaces.review.forms import ErrorForms, PreferenceForms
from cxr_report.spaces.review.page import ReviewPage
from cxr_report.spaces.serving import header, new_app


def review_app(study: ReaderStudy) -> gr.Blocks:
    forms = ErrorForms if study.design.protocol == Protocol.ERRORS else PreferenceForms
    with new_app("Reader study") as app:
        header("Reader study", forms.instruction)
        ReviewPage(study, forms)
    return app
