"""The reader study's app. The server keeps the key to the blinding: a browser gets only texts and a position."""

from html import escape
from typing import Any, NamedTuple

import gradio as gr

from cxr_report.clinical.errors import InputError
from cxr_report.evaluation.reader_study.design import Pair, Protocol
from cxr_report.evaluation.reader_study.store import ReaderStudy
from cxr_report.spaces.review_forms import ErrorForm, PreferenceForm
from cxr_report.spaces.serving import header, new_app

FORMS: dict[Protocol, type[ErrorForm | PreferenceForm]] = {
    Protocol.ERRORS: ErrorForm,
    Protocol.PREFERENCE: PreferenceForm,
}
MAX_NAME_CHARS = 60


class Place(NamedTuple):
    """Where a reader is. One past their last pair is the closing page."""

    reader: str
    position: int


def review_app(study: ReaderStudy) -> gr.Blocks:
    with new_app("Reader study") as app:
        _ReviewPage(study)
    return app


class _ReviewPage:
    def __init__(self, study: ReaderStudy) -> None:
        self.study = study
        form = FORMS[study.design.protocol]
        header("Reader study", form.instruction)
        self.place = gr.State()
        with gr.Column() as self.sign_in:
            name = gr.Textbox(label="Your name", info="Use the same name to carry on later.", max_length=MAX_NAME_CHARS)
            start = gr.Button("Start", variant="primary")
        self.texts = gr.HTML()
        with gr.Column(visible=False) as self.questions:
            self.form = form()
        with gr.Row():
            self.back = gr.Button("Back", visible=False, scale=1)
            self.save = gr.Button("Save and continue", variant="primary", visible=False, scale=3)

        page = [self.place, self.sign_in, self.texts, self.questions, self.back, self.save, *self.form.fields]
        shared = {"outputs": page, "api_visibility": "private", "show_progress": "hidden"}
        gr.on([start.click, name.submit], self._start, name, **shared)
        self.save.click(self._save, [self.place, *self.form.fields], **shared)
        self.back.click(self._back, self.place, **shared)

    def _start(self, name: str) -> dict[Any, Any]:
        reader = " ".join(name.casefold().split())
        if not 0 < len(reader) <= MAX_NAME_CHARS:
            return self._refuse("Enter your name first.")
        return self._show_next(reader)

    def _save(self, place: Place | None, *values: Any) -> dict[Any, Any]:
        if place is None:
            return self._signed_out()
        pairs = self.study.design.pairs(place.reader)
        if place.position < len(pairs):
            pair = pairs[place.position]
            try:
                self.study.save(place.reader, pair, self.form.answer(pair, values))
            except InputError as error:
                return self._refuse(str(error))
        return self._show_next(place.reader)

    def _back(self, place: Place | None) -> dict[Any, Any]:
        return self._show(Place(place.reader, max(place.position - 1, 0))) if place else self._signed_out()

    def _refuse(self, message: str) -> dict[Any, Any]:
        """A warning leaves the form as it is, where `gr.Error` would cover each field."""
        gr.Warning(message, title="Not saved")
        return {self.place: gr.skip()}

    def _signed_out(self) -> dict[Any, Any]:
        return self._refuse("The server was restarted. Reload the page: your earlier answers are kept.")

    def _show_next(self, reader: str) -> dict[Any, Any]:
        answers = [answer for _, answer in self.study.progress(reader)]
        return self._show(Place(reader, [*answers, None].index(None)))

    def _show(self, place: Place) -> dict[Any, Any]:
        progress = self.study.progress(place.reader)
        reading = place.position < len(progress)
        page = {
            self.place: place,
            self.sign_in: gr.update(visible=False),
            self.questions: gr.update(visible=reading),
            self.back: gr.update(visible=True, interactive=place.position > 0),
            self.save: gr.update(visible=reading),
        }
        if not reading:
            closing = _card("Finished", f"All {len(progress)} answers are saved. Thank you.")
            return page | {self.texts: f'<div class="cards">{closing}</div>'}
        pair, answer = progress[place.position]
        values = dict(zip(self.form.fields, self.form.values(pair, answer), strict=True))
        return page | values | {self.texts: self._pair_html(pair, place.position, len(progress))}

    def _pair_html(self, pair: Pair, position: int, total: int) -> str:
        cards = [_card("Study", pair.case.context, "card wide")] if pair.case.context else []
        cards += [_card(title, text) for title, text in self.form.texts(pair).items()]
        return (
            f'<div class="progress-line"><span>Pair {position + 1} of {total}</span>'
            f'<progress value="{position}" max="{total}"></progress></div><div class="cards">{"".join(cards)}</div>'
        )


def _card(title: str, text: str, classes: str = "card") -> str:
    return f'<section class="{classes}"><h2>{title}</h2><p>{escape(text)}</p></section>'
