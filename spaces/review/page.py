"""A reader's way through their screens. A form names its study and position, so its answer cannot land on another."""

from functools import lru_cache
from typing import Any, Literal

import gradio as gr
from pydantic import BaseModel, ConfigDict, NonNegativeInt
from starlette.concurrency import run_in_threadpool

from cxr_report.clinical.errors import InputError
from cxr_report.evaluation.reader_study.store import ReaderStudy
from cxr_report.imaging.files import film_name
from cxr_report.spaces.common.page import Page, Reply
from cxr_report.spaces.common.panels import film_url
from cxr_report.spaces.review.forms import HTML, ErrorForms, PreferenceForms

MAX_NAME_CHARS = 60
SHOWN_SIDE = 1400


class Step(BaseModel):
    """The button that a reader pressed, and where. The other fields are their answer."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, str]

    action: Literal["start", "save", "back", "next", "leave"]
    study: str
    reader: str
    position: NonNegativeInt = 0


class ReviewPage(Page):
    def __init__(self, study: ReaderStudy, forms: type[ErrorForms | PreferenceForms]) -> None:
        self.study, self.forms, self.fingerprint = study, forms, study.design.fingerprint()
        super().__init__(HTML.start(self.fingerprint, MAX_NAME_CHARS))

    async def answer(self, question: Any, request: gr.Request) -> Reply:
        return {"html": await run_in_threadpool(self._take, Step.model_validate(question))}

    def _take(self, step: Step) -> str:
        if step.study != self.fingerprint:
            raise InputError("This tab is from another reader study, so nothing was saved. Reload the page.")
        name = " ".join(step.reader.split())
        if step.action == "leave":
            return HTML.sign_in(step.study, MAX_NAME_CHARS)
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
            return HTML.closing(step.study, name, answered)
        case, questions = forms.screens[position].case, forms.html(position)
        films = list(map(_film, case.films))
        return HTML.screen(step.study, name, forms.noun, position, answered, case.context, films, questions)


def _film(path: str) -> str:
    """The picture, or why there is none. The file's name may hold the study's id, so it is never sent."""
    try:
        return HTML.film(_cached_url(path, SHOWN_SIDE))
    except InputError as error:
        return HTML.no_film(str(error).removeprefix(f"{film_name(path)}: "))


# A case's films come back with each of its drafts.
_cached_url = lru_cache(maxsize=32)(film_url)
