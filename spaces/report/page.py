"""The Report page's server. Each reply holds a study's films and their draft together, so the two cannot part."""

from collections.abc import Sequence
from typing import Any

import gradio as gr
from pydantic import BaseModel, Field

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.schema import Triple
from cxr_report.imaging.dicom.header import OVERRULE
from cxr_report.imaging.sample import sample_path
from cxr_report.imaging.study import ONLY_LATERAL, is_one_study
from cxr_report.pipelines.draft import Draft
from cxr_report.pipelines.report import CxrReportPipeline
from cxr_report.pipelines.request import MAX_TRIPLES
from cxr_report.spaces.common.guard import MAX_UPLOAD_FILES, MAX_UPLOAD_MB
from cxr_report.spaces.common.page import Page, Reply, in_turn
from cxr_report.spaces.report.editing import Fact, apply_edits
from cxr_report.spaces.report.uploads import SAMPLE, Uploads
from cxr_report.spaces.report.view import HTML, Film, study_html

OVERRULE_BOX = "Overrule the DICOM tags"


class Sent(BaseModel):
    name: str = Field(max_length=1000)
    path: str


class Question(BaseModel):
    """Attributes:
    edits: By finding or anatomy: what the reader says of it, or None where they removed it.
    drafted: The model's own triples for this very study, from an earlier reply. They save drafting it twice.
    previous: The films of the study that this one replaced.
    """

    films: list[Sent] = Field(min_length=1, max_length=MAX_UPLOAD_FILES)
    indication: str = ""
    prior: str = ""
    adapters: list[str] = []
    ignore_tags: bool = False
    edits: dict[str, Fact | None] = Field({}, max_length=MAX_TRIPLES)
    drafted: list[Triple] | None = Field(None, max_length=MAX_TRIPLES)
    previous: list[Sent] = Field([], max_length=MAX_UPLOAD_FILES)


class ReportPage(Page):
    def __init__(self, pipe: CxrReportPipeline, app: gr.Blocks) -> None:
        self.pipe = pipe
        self.uploads = Uploads(app.upload_file_set)
        sample = Sent(name=sample_path().name, path=SAMPLE)
        html = HTML.start(pipe.adapter_names, sample, MAX_UPLOAD_FILES, MAX_UPLOAD_MB, OVERRULE_BOX)
        super().__init__(html, "report/study.js")

    async def answer(self, question: Any, request: gr.Request) -> Reply:
        """The reply may also say that the films have `expired`, lack all but a `lateral`, or `belong` with the last."""
        asked = Question.model_validate(question)
        films, previous = self._films(asked.films), self._films(asked.previous)
        if len(films) < len(asked.films):
            return {"expired": True}

        def work() -> Reply:
            belong = bool(previous) and is_one_study([*previous, *films])
            try:
                return self._reply(asked, films) | {"belong": belong}
            except InputError as error:
                plain = str(error).replace(OVERRULE, f'If that is wrong, tick "{OVERRULE_BOX}"')
                return {"error": plain, "belong": belong, "lateral": ONLY_LATERAL in plain}

        return await in_turn(request, work)

    def _films(self, sent: Sequence[Sent]) -> list[Film]:
        found = ((film.name, self.uploads.get(film.path)) for film in sent)
        return [{"path": name, "bytes": content} for name, content in found if content is not None]

    def _reply(self, asked: Question, films: list[Film]) -> Reply:
        def run(**more: Any) -> Draft:
            study = {"images": films} | asked.model_dump(include={"indication", "prior", "ignore_tags"})
            return self.pipe(study | more, adapter=asked.adapters, heat_maps=True)

        own, drafted = None, asked.drafted
        if drafted is None:
            own = run()
            drafted = list(map(Triple.from_list, own["triples"]))
        edited = apply_edits(drafted, asked.edits)
        draft = run(triples=edited.request) if edited.changed and edited.triples else own or run()
        return {"html": study_html(draft, films, asked.indication, edited), "drafted": drafted}
