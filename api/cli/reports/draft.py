"""`cxr-report draft`."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.table import Table as Grid
from rich.text import Text

from cxr_report.cli.inputs import AsJson, BatchSize, Output, Overwrite, Table, finish, given_text
from cxr_report.cli.models import Adapters, Classifier, Model, Strict, Style, load_pipeline, pipeline_job
from cxr_report.cli.output import print_json, print_message, stdout
from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.study import Study
from cxr_report.imaging.sample import sample_path

if TYPE_CHECKING:
    from PIL import Image

HEAT_MAP_EDGE = 640
PRIOR_COLUMNS = ("prior", "prior_report", "previous_report")
_OUT = "Reports for other systems"


def draft(
    images: Annotated[
        list[Path] | None, typer.Argument(metavar="[IMAGE]...", help="One study's films, or a folder of DICOMs.")
    ] = None,
    indication: Annotated[str, typer.Option(help="Why the study was asked for.")] = "",
    prior: Annotated[Path | None, typer.Option(help="The earlier report as text, or as --json printed it.")] = None,
    sample: Annotated[bool, typer.Option("--sample", help="Draft a bundled real chest DICOM.")] = False,
    triples: Annotated[
        Path | None, typer.Option(help="Write from these facts: an edited copy of --json's output.")
    ] = None,
    heat_maps: Annotated[Path | None, typer.Option(help="A new folder for a PNG of each observation.")] = None,
    dicom_sr: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="A folder for a DICOM Structured Report of each study. It carries the patient's identifiers.",
            rich_help_panel=_OUT,
        ),
    ] = None,
    fhir: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A folder for a FHIR DiagnosticReport of each study.", rich_help_panel=_OUT),
    ] = None,
    model: Model = None,
    adapters: Adapters = None,
    classifier: Classifier = None,
    style: Style = None,
    strict: Strict = True,
    ignore_tags: Annotated[
        bool, typer.Option("--ignore-tags", help="Draft a child's study, or a film whose body-part tag is wrong.")
    ] = False,
    as_json: AsJson = False,
    table: Table = None,
    output: Output = None,
    overwrite: Overwrite = False,
    batch_size: BatchSize = 16,
) -> None:
    """Draft the findings and impression of one study, a table of studies or a folder of DICOMs."""
    from cxr_report.bulk.runner import run_bulk
    from cxr_report.bulk.sources import image_source
    from cxr_report.bulk.worklist import COLUMNS, as_worklist
    from cxr_report.interchange.outbox import Outbox

    if bool(images) + sample + bool(table) != 1:
        raise InputError("Pass one of: a study's images, a folder of DICOMs, --table or --sample.")
    outbox = Outbox(dicom_sr, fhir, overwrite)
    outbox.check()
    many = table or (images[0] if images and len(images) == 1 and images[0].is_dir() else None)
    options: dict[str, Any] = {"classifier": classifier, "style": style, "strict": strict, "ignore_tags": ignore_tags}
    if many:
        if indication or prior or triples or heat_maps:
            raise InputError("--indication, --prior, --triples and --heat-maps go with one study.")
        job = pipeline_job(
            "draft", "cxr-report", _request, COLUMNS, model=model, adapters=adapters, batch_size=batch_size, **options
        )
        return finish(
            run_bulk(image_source(many), as_worklist(job, outbox, adapters), output, overwrite=overwrite), output
        )
    if output:
        raise InputError("--output goes with --table or a folder. For one study, redirect standard output.")
    if heat_maps and not overwrite and any(heat_maps.glob("*.png")):
        raise InputError(f"{heat_maps} already holds pictures. Choose another folder, or pass --overwrite.")

    paths = images or [sample_path()]
    study = {
        "images": paths,
        "indication": indication,
        "triples": triples and _read_triples(triples),
        "prior": prior and _earlier(given_text(prior, None, None)),
        "ignore_tags": ignore_tags,
    }
    pipeline = load_pipeline("cxr-report", model, adapters, classifier=classifier, style=style)
    (request,) = pipeline.preprocess([study])
    result = pipeline(request, strict=strict, heat_maps=bool(heat_maps))
    if heat_maps:
        pictures = {film.position: film.picture for film in request.frontals}
        films = {label: pictures[position] for label, position in result.pop("heat_map_films").items()}
        _save_heat_maps(films, result.pop("heat_maps"), heat_maps)
        del result["main_film"]
    (print_json if as_json else _show)(result)
    saved = outbox.save(result, paths, indication).values()
    for path in saved:
        if isinstance(path, Path):
            print_message(f"Saved {path}.")
    if refusal := next((error for error in saved if isinstance(error, InputError)), None):
        raise refusal


def _request(study: Study) -> dict[str, Any]:
    from cxr_report.evaluation.drafting import report_request

    return report_request(study) | {"prior": _earlier(next(filter(None, map(study.columns.get, PRIOR_COLUMNS)), None))}


def _earlier(text: str | None) -> object:
    """An earlier report's text as it is, or the draft that it holds as JSON."""
    try:
        return json.loads(text) if text and text.lstrip().startswith("{") else text
    except ValueError:
        raise InputError("The earlier report begins as JSON does, but is not valid JSON.") from None


def _save_heat_maps(films: Mapping[str, "Image.Image"], grids: Mapping[str, list[list[float]]], folder: Path) -> None:
    from cxr_report.imaging.overlay import heat_map_overlay

    folder.mkdir(parents=True, exist_ok=True)
    for label, grid in grids.items():
        films[label].thumbnail((HEAT_MAP_EDGE, HEAT_MAP_EDGE))
        heat_map_overlay(films[label], grid).save(folder / f"{'-'.join(re.findall('[a-z0-9]+', label))}.png")
    print_message(f"Saved the heat maps in {folder}.")


def _read_triples(path: Path) -> object:
    try:
        content = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is not JSON: {error}.") from None
    return (content.get("triples") if isinstance(content, dict) else content) or []


def _show(result: Mapping[str, Any]) -> None:
    from cxr_report.pipelines.draft import NOTICE, draft_sections

    for title, text in draft_sections(result).items():
        stdout.print(Text.assemble((f"{title}: ", "bold"), text), end="\n\n")
    if len(result["films"]) > 1:
        films = Grid("Film", "View", "Used", box=None, pad_edge=False)
        for film in result["films"]:
            films.add_row(film["name"], film["view"], "yes" if film["used"] else f"no: {film['reason']}")
        stdout.print(films, end="\n\n")
    facts = Grid("Sentence", "Facts", box=None, pad_edge=False)
    for sentence in result["sentences"]:
        facts.add_row(sentence["text"], "\n".join(" ".join(triple) for triple in sentence["triples"]))
    observations = Grid("Observation", "Probability", "Stated from", box=None, pad_edge=False)
    for label, probability in sorted(result["observations"].items(), key=lambda item: -item[1]):
        threshold = result["thresholds"][label]
        observations.add_row(
            label, f"{probability:.0%}", f"{threshold:.0%}", style="bold" if probability >= threshold else "dim"
        )
    stdout.print(facts, "", observations, "", Text(NOTICE, style="italic"), sep="\n")
