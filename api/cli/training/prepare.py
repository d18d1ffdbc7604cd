"""`cxr-report prepare`: a collection of studies to the folder that training reads."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cxr_report.cli.output import print_json, stdout
from cxr_report.clinical.errors import InputError

if TYPE_CHECKING:
    from cxr_report.datasets_scripts.prepared import Manifest
    from cxr_report.datasets_scripts.source import Source


class Collection(StrEnum):
    OPENI = "openi"
    NIH = "nih"
    MIMIC = "mimic"
    TABLE = "table"


def prepare(
    kind: Annotated[Collection, typer.Argument(help="What SOURCE is.")],
    source: Annotated[Path, typer.Argument(help="The download's folder, or your table.")],
    output: Annotated[Path, typer.Option(help="The folder to write.")],
    splits: Annotated[
        Path | None, typer.Option(help="openi, nih, mimic: a table of study_id and split, or R2Gen's annotation.json.")
    ] = None,
    views: Annotated[Path | None, typer.Option(help="openi: a table of image_id and view.")] = None,
    reports: Annotated[Path | None, typer.Option(help="mimic: the reports' zip or folder, if not in SOURCE.")] = None,
    boxes: Annotated[Path | None, typer.Option(help="table: a table of image, label, x, y, width and height.")] = None,
    radgraph: Annotated[Path | None, typer.Option(help="Take triples from this RadGraph JSON and scispaCy.")] = None,
    scispacy_model: Annotated[str | None, typer.Option(help="The scispaCy model to use with --radgraph.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace prepared data in the folder.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the counts as JSON.")] = False,
) -> None:
    """Annotate and split Open-i, NIH ChestX-ray14, MIMIC-CXR or your own table, for training."""
    misplaced = {
        "--splits is for openi, nih and mimic. Give a table a `split` column.": splits and kind == Collection.TABLE,
        "--views is for openi. Give a table a `view` column.": views and kind != Collection.OPENI,
        "--boxes is for table.": boxes and kind != Collection.TABLE,
        "--reports is for mimic.": reports and kind != Collection.MIMIC,
        "--scispacy-model needs --radgraph.": scispacy_model and not radgraph,
    }
    for message, given in misplaced.items():
        if given:
            raise InputError(message)

    from cxr_report.datasets_scripts.preparing import prepare as prepare_source

    annotator = None
    if radgraph:
        from cxr_report.clinical.radgraph import DEFAULT_SCISPACY_MODEL, RadGraphAnnotator

        annotator = RadGraphAnnotator(radgraph, scispacy_model=scispacy_model or DEFAULT_SCISPACY_MODEL)
    studies = _open(kind, source, splits, views, reports, boxes)
    manifest = prepare_source(studies, output, annotator=annotator, overwrite=overwrite)
    if as_json:
        print_json(manifest.model_dump())
    else:
        _print_counts(manifest, output)


def _open(
    kind: Collection, source: Path, splits: Path | None, views: Path | None, reports: Path | None, boxes: Path | None
) -> "Source":
    from cxr_report.datasets_scripts.mimic import MimicCxr
    from cxr_report.datasets_scripts.nih import Nih
    from cxr_report.datasets_scripts.openi import OpenI
    from cxr_report.datasets_scripts.own_table import OwnTable

    match kind:
        case Collection.OPENI:
            return OpenI(source, splits, views)
        case Collection.NIH:
            return Nih(source, splits)
        case Collection.MIMIC:
            return MimicCxr(source, reports, splits)
        case Collection.TABLE:
            return OwnTable(source, boxes)


def _print_counts(manifest: "Manifest", output: Path) -> None:
    kept = sum(manifest.studies.values())
    groups = {
        f"Prepared {kept:,} studies in {output}, split by {manifest.split_by}": manifest.studies,
        f"Left out {sum(manifest.left_out.values()):,}": manifest.left_out,
    }
    if manifest.incomplete:
        groups["Kept, though incomplete"] = manifest.incomplete
    for title, counts in groups.items():
        stdout.print(title, style="bold", soft_wrap=True)
        for name, count in counts.items():
            stdout.print(f"{count:>9,}  {name}")
