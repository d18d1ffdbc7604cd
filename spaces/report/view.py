"""A drafted study as HTML. Its pictures and downloads travel inside it, so the server writes no copy of any."""

import json
from collections.abc import Sequence
from io import BytesIO
from typing import Any, NamedTuple

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.lexicon import NO_FINDING
from cxr_report.imaging.overlay import heat_layer
from cxr_report.interchange.dicom_sr import to_dicom_sr
from cxr_report.interchange.fhir import to_fhir
from cxr_report.pipelines.draft import NOT_EXCLUDED, Draft, draft_sections, draft_text
from cxr_report.spaces.common.panels import data_url, film_url, image_url, macros
from cxr_report.spaces.report.editing import Edited, addable

SHOWN_SIDE = 896
HEAT_SIZE = (56, 56)  # The browser stretches it over the film.
HTML = macros("report/panels.html")

Film = dict[str, Any]
"""A file's `bytes`, and its name as `path`: the form in which the pipeline takes a named image from memory."""


class ScoreBar(NamedTuple):
    """`verdict` is "stated", "open" for a finding that is not excluded, or ""."""

    label: str
    probability: float
    threshold: float
    verdict: str


class Download(NamedTuple):
    """With no `url`, `missing` says why."""

    title: str
    name: str
    url: str = ""
    missing: str = ""


def study_html(draft: Draft, films: Sequence[Film], indication: str, edited: Edited) -> str:
    pictures = {at: film_url(film, SHOWN_SIDE) for at, film in enumerate(films) if draft["films"][at]["used"]}
    layers = {label: image_url(heat_layer(grid, HEAT_SIZE), "png") for label, grid in draft["heat_maps"].items()}
    report = HTML.report(draft, _sections(draft, indication), draft_text(draft), _downloads(draft, films, indication))
    return HTML.study(draft, edited, pictures, layers, _scores(draft), report, addable())


def _sections(draft: Draft, indication: str) -> dict[str, str]:
    """What is not excluded gets a box, in place of the impression's last line. The films have their own panel."""
    lines = [line for line in draft["impression"].splitlines() if not line.startswith(f"{NOT_EXCLUDED}:")]
    sections = draft_sections(draft | {"impression": "\n".join(lines), "films": ()})
    return {title: text for title, text in ({"Indication": indication.strip()} | sections).items() if text}


def _scores(draft: Draft) -> list[ScoreBar]:
    """The stated findings first, then the open ones, and the likelier before the less likely."""
    scores = []
    for label, probability in draft["observations"].items():
        threshold = draft["thresholds"][label]
        stated = label != NO_FINDING and probability >= threshold
        verdict = "stated" if stated else "open" if label in draft["not_excluded"] else ""
        scores.append(ScoreBar(label, probability, threshold, verdict))
    return sorted(scores, key=lambda s: (s.label == NO_FINDING, s.verdict != "stated", not s.verdict, -s.probability))


def _downloads(draft: Draft, films: Sequence[Film], indication: str) -> list[Download]:
    def structured_report() -> bytes:
        to_dicom_sr(draft, contents, indication=indication).save_as(file := BytesIO())
        return file.getvalue()

    contents, downloads = [film["bytes"] for film in films], []
    for title, name, media_type, write in (
        ("Download", "report.txt", "text/plain", lambda: draft_text(draft).encode()),
        ("DICOM SR", "report.dcm", "application/dicom", structured_report),
        ("FHIR", "report.json", "application/fhir+json", lambda: json.dumps(to_fhir(draft, contents)).encode()),
    ):
        try:
            downloads.append(Download(title, name, data_url(write(), media_type)))
        except InputError as error:
            downloads.append(Download(title, name, missing=str(error)))
    return downloads
