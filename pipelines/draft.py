"""A draft as the pipeline returns it, and as a person reads it."""

from collections.abc import Mapping
from html import escape
from typing import Any, TypedDict

from cxr_report.imaging.study import FilmEntry

NOTICE = "Drafted by a research model. Not for clinical use."
NOT_EXCLUDED, NOT_ASSESSED = "Not excluded", "Not assessed"


class SentenceEntry(TypedDict):
    text: str
    triples: list[list[str]]
    source: str


class Authors(TypedDict, total=False):
    """`classifier` is there only where the probabilities are not the checkpoint's."""

    checkpoint: str
    adapters: list[str]
    classifier: str


class Draft(TypedDict, total=False):
    """The keys from `edited` on come only where they apply. With `on_error="return"`, a refusal has only `error`."""

    findings: str
    impression: str
    triples: list[list[str]]
    observations: dict[str, float]
    thresholds: dict[str, float]
    not_excluded: list[str]
    not_assessed: list[str]
    priority: float | None
    sentences: list[SentenceEntry]
    films: list[FilmEntry]
    notes: list[str]
    model: Authors
    edited: list[list[str]]
    unmapped: dict[str, float]
    house_advice: list[str]
    heat_maps: dict[str, list[list[float]]]
    heat_map_films: dict[str, int]
    main_film: int
    adapters: list[str]
    error: str


def not_assessed_line(draft: Mapping[str, Any]) -> str:
    """Every form that a person reads carries this, so that silence on a finding cannot pass for a negative."""
    return ", ".join(draft["not_assessed"]) or "none"


def draft_sections(draft: Mapping[str, Any]) -> dict[str, str]:
    sections = {"Findings": draft["findings"], "Impression": draft["impression"]}
    # A strict impression ends with this line itself.
    if draft["not_excluded"] and f"{NOT_EXCLUDED}:" not in draft["impression"]:
        sections[NOT_EXCLUDED] = ", ".join(draft["not_excluded"])
    sections[NOT_ASSESSED] = not_assessed_line(draft)
    # By position, since a report is passed on and a file may be named after its patient.
    films = enumerate(draft.get("films", ()), 1)
    if unused := [f"Image {number}: {film['reason']}." for number, film in films if not film["used"]]:
        sections["Set aside"] = " ".join(unused)
    if notes := draft.get("notes"):
        sections["Notes"] = " ".join(notes)
    return sections


def draft_text(draft: Mapping[str, Any]) -> str:
    """The draft to print, copy or download."""
    return "\n\n".join([*(f"{title}: {text}" for title, text in draft_sections(draft).items()), NOTICE])


class NotebookDraft(dict[str, Any]):
    """A `Draft` as the pipeline returns it: a plain, JSON-serialisable dict that a notebook shows as a report."""

    def _repr_html_(self) -> str:
        sections = "".join(
            f'<p style="white-space: pre-line"><b>{title}:</b> {escape(text)}</p>'
            for title, text in draft_sections(self).items()
        )
        sentences = "".join(
            _row(sentence["text"], "; ".join(" ".join(triple) for triple in sentence["triples"]))
            for sentence in self["sentences"]
        )
        observations = "".join(
            _row(label, f"{probability:.0%}", f"stated from {self['thresholds'][label]:.0%}")
            for label, probability in sorted(self["observations"].items(), key=lambda item: -item[1])
        )
        return (
            f"{sections}<details open><summary>Facts</summary><table>{sentences}</table></details>"
            f"<details><summary>Observations</summary><table>{observations}</table></details>"
            f"<p><small>{NOTICE}</small></p>"
        )


def _row(*cells: str) -> str:
    return "<tr>" + "".join(f'<td style="text-align: left">{escape(cell)}</td>' for cell in cells) + "</tr>"
