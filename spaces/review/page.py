"""A reader's way through their screens. A form carries its own position, so its answer cannot land on another."""

from typing import Any, Literal

import gradio as gr
from pydantic import BaseModel, ConfigDict, NonNegativeInt
from starlette.concurrency import run_in_threadpool

from cxr_report.clinical.errors import InputError
from cxr_report.evaluation.reader_study.store import ReaderStudy
from cxr_report.spaces.common.page import Page, Reply
from cxr_report.spaces.review.forms import HTML, ErrorForms, PreferenceForms

MAX_NAME_CHARS = 60


class Step(BaseModel):
    """The button that a reader pressed, and where. The other fields are their answer."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, str]

    action: Literal["start", "save", "back", "next", "leave"]
    reader: str
    position: NonNegativeInt = 0


class ReviewPage(Page):
    def __init__(self, study: ReaderStudy, forms: type[ErrorForms | PreferenceForms]) -> None:
        self.study, self.forms = study, forms
        super().__init__(HTML.start(MAX_NAME_CHARS))

    async def answer(self, question: Any, request: gr.Request) -> Reply:
        return {"html": await run_in_threadpool(self._take, Step.model_validate(question))}

    def _take(self, step: Step) -> str:
        name = " ".join(step.reader.split())
        if step.action == "leave":
            return HTML.sign_in(MAX_NAME_CHARS)
        if not 0 < len(name) <= MAX_NAME_CHARS:
            raise InputError("Enter your name first.")
        forms = self.forms(self.study, name.casefold())
        total = len(forms.screens)
        if step.action == "save" and step.position < total:
            forms.save(step.position, step.model_extra or {})
        answered = forms.answered()
        # One past the last screen is the closing page.
        if step.action in ("back", "next"):
            position = min(max(step.position + (1 if step.action == "next" else -1), 0), total)
        else:
            onwards = [*range(step.position, total), *range(min(step.position, total))]
            position = next((at for at in onwards if not answered[at]), total)
        if position == total:
            return HTML.closing(name, answered)
        context = forms.screens[position].case.context
        return HTML.screen(name, forms.noun, position, answered, context, forms.html(position))
