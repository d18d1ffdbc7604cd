"""The Report app: films in, and a draft whose facts can be edited."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import gradio as gr
from PIL import Image, ImageOps

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.facts import SIDES
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.clinical.schema import Status
from cxr_report.imaging.overlay import display_image, heat_map_overlay
from cxr_report.imaging.read import read_film
from cxr_report.imaging.sample import sample_path
from cxr_report.pipelines.draft import Draft, draft_sections, draft_text
from cxr_report.pipelines.report import CxrReportPipeline
from cxr_report.spaces.fact_editing import fact_lines, read_fact_lines, with_finding
from cxr_report.spaces.guard import delete_upload
from cxr_report.spaces.models import space_adapters, space_model
from cxr_report.spaces.panels import IN_TURN, render
from cxr_report.spaces.serving import header, launch_space, new_app

SHOWN_SIZE = (896, 896)
STUDY_LIFETIME_SECONDS = 3600

# Gradio patches the HTML in place, which leaves a clicked radio button checked when the next study arrives.
_CHOOSE = """element.addEventListener('change', event => trigger('select', {label: event.target.value}));
new MutationObserver(() => element.querySelectorAll('input').forEach(input => input.checked = input.defaultChecked))
  .observe(element, {subtree: true, attributeFilter: ['checked', 'value']});"""
_COPY = """element.addEventListener('click', async ({target}) => {
  if (!target.dataset.copy) return;
  try {
    await navigator.clipboard.writeText(target.dataset.copy);
    target.textContent = 'Copied';
  } catch {  // Browsers give the clipboard only to localhost and HTTPS.
    getSelection().selectAllChildren(target.closest('.draft'));
    target.textContent = 'Press Ctrl-C';
  }
});"""

Updates = dict[Any, Any]


@dataclass(frozen=True)
class OpenStudy:
    """What the server remembers of one visitor, in memory only. The first film is the frontal one."""

    films: list[Image.Image]
    names: list[str]
    draft: Draft | None = None


class Score(NamedTuple):
    label: str
    probability: float
    threshold: float

    @property
    def over(self) -> bool:
        return self.label != NO_FINDING and self.probability >= self.threshold


def build(pipe: CxrReportPipeline) -> gr.Blocks:
    with new_app("Chest X-ray report") as app:
        header("Chest X-ray report", "Draft a report from a study's films, and see the facts behind each sentence.")
        ReportPage(pipe)
    return app


def main() -> None:
    launch_space(build(CxrReportPipeline(space_model(), adapter=space_adapters())))


class ReportPage:
    def __init__(self, pipe: CxrReportPipeline) -> None:
        self.pipe = pipe
        self.study = gr.State(time_to_live=STUDY_LIFETIME_SECONDS)
        with gr.Row(equal_height=True):
            with gr.Column(scale=4, min_width=280):
                self.files = gr.File(label="Films", file_count="multiple", height=90, elem_classes="drop")
            with gr.Column(scale=6, min_width=280), gr.Row():
                indication = gr.Textbox(label="Indication", placeholder="Optional, as in: Cough and fever", scale=2)
                names = pipe.adapter_names
                adapters = gr.Dropdown(names, value=[], multiselect=True, label="Adapters", visible=bool(names))
            with gr.Column(scale=2, min_width=180):
                again = gr.Button("Draft report", variant="primary", size="md")
                sample = gr.Button("Try the sample film", size="md")
        self.message = gr.HTML(render("empty", "Drop in one study: a frontal film, and its lateral if there is one."))
        with gr.Column(visible=False) as self.results:
            with gr.Row():
                self.film, self.scores, self.text = _panel(4), _panel(4, _CHOOSE), _panel(4, _COPY)
            with gr.Row():
                self.sentences = _panel(6)
                with gr.Column(scale=6, min_width=280):
                    self._add_editor([self.study, indication, adapters])

        shown = [self.study, self.film, self.scores, self.text, self.sentences, self.facts, self.edit_message]
        page = {"outputs": [*shown, self.files, self.message, self.results], "show_progress_on": self.files} | IN_TURN
        # Gradio's own preprocessing leaves a temporary file behind for each upload.
        self.files.upload(self._open_uploads, [self.files, indication, adapters], preprocess=False, **page)
        sample.click(lambda *context: self._open([sample_path()], *context), [indication, adapters], **page)
        gr.on([again.click, indication.submit, adapters.input], self._draft, [self.study, indication, adapters], **page)
        self.scores.select(
            self._choose,
            self.study,
            [self.film, self.scores],
            **IN_TURN,
            trigger_mode="always_last",
            show_progress_on=self.film,
        )

    def _add_editor(self, context: list[Any]) -> None:
        lexicon = default_lexicon()
        findings = sorted(name for name, entry in lexicon.findings.items() if not entry.only_denied)
        statuses = [status.value for status in Status if status != Status.NORMAL]
        self.facts = gr.Textbox(label="Edit the facts", info="One a line. Add, change or delete any.", lines=4)
        self.edit_message = gr.HTML()
        rewrite = gr.Button("Rewrite the report", variant="primary", size="md")
        with gr.Row():
            choice = [
                gr.Dropdown(findings, value=None, label="Finding", scale=2, min_width=140),
                gr.Dropdown(statuses, label="Status", min_width=140),
                gr.Dropdown([("any", ""), *SIDES], label="Side", min_width=130),
                gr.Dropdown([("any", ""), *lexicon.file.degrees], label="Size", min_width=130),
            ]
        add = gr.Button("Set this finding and rewrite", size="md")
        written = [self.text, self.sentences, self.facts, self.edit_message]
        rewrite.click(self._rewrite, [*context, self.facts], written, **IN_TURN)
        add.click(self._rewrite, [*context, self.facts, *choice], written, **IN_TURN)

    def _open_uploads(self, files: list[dict[str, Any]] | None, indication: str, adapters: list[str]) -> Updates:
        paths = [Path(file["path"]) for file in files or ()]
        try:
            return self._open(paths, indication, adapters) | {self.files: None}
        finally:
            for path in paths:
                delete_upload(path)

    def _open(self, paths: Sequence[Path], indication: str, adapters: list[str]) -> Updates:
        names = [path.name for path in paths]
        try:
            views = self.pipe.model.film_check.pick_views(list(map(read_film, paths)), names)
        except InputError as error:
            return self._refuse(error) | {self.study: None}
        return self._draft(OpenStudy(list(filter(None, views)), names), indication, adapters)

    def _draft(self, study: OpenStudy | None, indication: str, adapters: list[str]) -> Updates:
        try:
            draft = self._run(study, {"indication": indication}, adapter=adapters, heat_maps=True)
        except InputError as error:
            return self._refuse(error) | {self.study: study}
        assert study is not None
        study = replace(study, draft=draft)
        chosen = next((score.label for score in _scores(draft) if score.over), "")
        return self._written(draft, edited=False) | {
            self.study: study,
            self.film: _film(study, chosen),
            self.scores: render("observations", _scores(draft), chosen),
            self.message: "",
            self.results: gr.update(visible=True),
        }

    def _rewrite(
        self, study: OpenStudy | None, indication: str, adapters: list[str], facts: str, *choice: str
    ) -> Updates:
        try:
            triples = list(read_fact_lines(facts))
            if choice:
                finding, status, side, size = choice
                if not finding:
                    raise InputError("Choose a finding first.")
                triples = with_finding(triples, finding, Status(status), side, size)
            if not triples:
                raise InputError("Give at least one fact, or press Draft report to get the model's back.")
            draft = self._run(study, {"indication": indication, "triples": triples}, adapter=adapters)
        except InputError as error:
            return {self.edit_message: render("error", error)}
        return self._written(draft, edited=True)

    def _choose(self, study: OpenStudy | None, event: gr.EventData) -> Updates:
        if study is None or study.draft is None:
            return {self.film: render("error", "This study has expired. Drop it in again.")}
        return {
            self.film: _film(study, event.label),
            self.scores: render("observations", _scores(study.draft), event.label),
        }

    def _run(self, study: OpenStudy | None, fields: dict[str, Any], **options: Any) -> Draft:
        if study is None:
            raise InputError("Drop in a film first, or try the sample.")
        return self.pipe({"images": study.films, **fields}, **options)

    def _written(self, draft: Draft, edited: bool) -> Updates:
        sentences = [(sentence["text"], sentence["triples"]) for sentence in draft["sentences"]]
        return {
            self.text: render("draft", draft_sections(draft), draft_text(draft), edited, draft.get("adapters")),
            self.sentences: render("facts", sentences),
            self.facts: fact_lines(draft["triples"]),
            self.edit_message: "",
        }

    def _refuse(self, error: InputError) -> Updates:
        """The last draft goes too, so that it cannot be taken for the refused study's."""
        return {self.message: render("error", error), self.results: gr.update(visible=False)}


def _scores(draft: Draft) -> list[Score]:
    """The stated findings first, and the likelier before the less likely."""
    scores = (Score(label, chance, draft["thresholds"][label]) for label, chance in draft["observations"].items())
    return sorted(scores, key=lambda score: (score.label == NO_FINDING, not score.over, -score.probability))


def _panel(scale: int, script: str | None = None) -> gr.HTML:
    with gr.Column(scale=scale, min_width=280):
        return gr.HTML(js_on_load=script)


def _film(study: OpenStudy, label: str) -> str:
    """The picture travels inside the page, so the server writes no copy of it."""
    film = ImageOps.contain(study.films[0], SHOWN_SIZE, Image.Resampling.BILINEAR)
    grid = study.draft and study.draft["heat_maps"].get(label)
    jpeg = BytesIO()
    (heat_map_overlay(film, grid) if grid else display_image(film)).save(jpeg, "JPEG", quality=90)
    return render("film", b64encode(jpeg.getvalue()).decode(), grid and label, study.names)
