"""`cxr-report draft`."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.table import Table as Grid
from rich.text import Text

from cxr_report.bulk.runner import run_bulk
from cxr_report.bulk.sources import image_source
from cxr_report.cli.inputs import AsJson, BatchSize, Output, Overwrite, Table, finish
from cxr_report.cli.models import Adapters, Model, Strict, load_pipeline, pipeline_job
from cxr_report.cli.output import print_json, print_message, stdout
from cxr_report.clinical.errors import InputError
from cxr_report.evaluation.drafting import REPORT_TASK, report_request
from cxr_report.imaging.overlay import heat_map_overlay
from cxr_report.imaging.read import read_film
from cxr_report.imaging.sample import sample_path
from cxr_report.pipelines.draft import NOTICE, draft_sections

HEAT_MAP_EDGE = 640
COLUMNS = ("findings", "impression", "not_assessed", "observations", "triples")


def draft(
    images: Annotated[
        list[Path] | None, typer.Argument(metavar="[IMAGE]...", help="One study's films, or a folder of DICOMs.")
    ] = None,
    indication: Annotated[str, typer.Option(help="Why the study was asked for.")] = "",
    sample: Annotated[bool, typer.Option("--sample", help="Draft a bundled real chest DICOM.")] = False,
    triples: Annotated[
        Path | None, typer.Option(help="Write from these facts: an edited copy of --json's output.")
    ] = None,
    heat_maps: Annotated[Path | None, typer.Option(help="A new folder for a PNG of each observation.")] = None,
    model: Model = None,
    adapters: Adapters = None,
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
    if bool(images) + sample + bool(table) != 1:
        raise InputError("Pass one of: a study's images, a folder of DICOMs, --table or --sample.")
    many = table or (images[0] if images and len(images) == 1 and images[0].is_dir() else None)
    if many:
        if indication or triples or heat_maps:
            raise InputError("--indication, --triples and --heat-maps go with one study.")
        job = pipeline_job(
            "draft",
            REPORT_TASK,
            report_request,
            COLUMNS,
            model=model,
            adapters=adapters,
            strict=strict,
            batch_size=batch_size,
            ignore_tags=ignore_tags,
        )
        return finish(run_bulk(image_source(many), job, output, overwrite=overwrite), output)
    if output:
        raise InputError("--output goes with --table or a folder. For one study, redirect standard output.")
    if heat_maps and not overwrite and any(heat_maps.glob("*.png")):
        raise InputError(f"{heat_maps} already holds pictures. Choose another folder, or pass --overwrite.")

    paths = images or [sample_path()]
    study = {
        "images": paths,
        "indication": indication,
        "triples": triples and _read_triples(triples),
    }
    pipeline = load_pipeline(REPORT_TASK, model, adapters)
    result = pipeline(study, strict=strict, heat_maps=bool(heat_maps), ignore_tags=ignore_tags)
    if heat_maps:
        film = read_film(paths[result.pop("main_film")], ignore_tags=ignore_tags)
        film.thumbnail((HEAT_MAP_EDGE, HEAT_MAP_EDGE))
        heat_maps.mkdir(parents=True, exist_ok=True)
        for label, grid in result.pop("heat_maps").items():
            heat_map_overlay(film, grid).save(heat_maps / f"{'-'.join(re.findall('[a-z0-9]+', label))}.png")
        print_message(f"Saved the heat maps in {heat_maps}.")
    return print_json(result) if as_json else _show(result)


def _read_triples(path: Path) -> object:
    try:
        content = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(f"{path} is not JSON: {error}.") from None
    return (content.get("triples") if isinstance(content, dict) else content) or []


def _show(result: Mapping[str, Any]) -> None:
    for title, text in draft_sections(result).items():
        stdout.print(Text.assemble((f"{title}: ", "bold"), text), end="\n\n")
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
