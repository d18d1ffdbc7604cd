"""`cxr-report adapt`, `cxr-report calibrate` and `cxr-report merge`."""

from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from rich.text import Text

import cxr_report
from cxr_report.cli.inputs import AsJson
from cxr_report.cli.models import Classifier, Model
from cxr_report.cli.output import print_json, print_message, stdout
from cxr_report.clinical.errors import InputError

if TYPE_CHECKING:
    from cxr_report.training.adapters.adapt import Adaptation

StageName = Literal["impression", "report", "triples", "classifier"]
NewFolder = Annotated[Path, typer.Option("--output", "-o", help="A new folder.")]


def _rows(text: str, **settings: Any) -> Any:
    return typer.Option(help=f"{text} Repeatable.", rich_help_panel="Choose rows", **settings)


def _training(text: str) -> Any:
    return typer.Option(help=text, rich_help_panel="Training")


def adapt(
    stage: Annotated[StageName, typer.Argument(help="The model to adapt.", case_sensitive=False)],
    table: Annotated[Path, typer.Argument(help="Your studies in CSV, TSV, JSON Lines, Parquet or xlsx.")],
    output: NewFolder,
    model: Model = None,
    calibrate_only: Annotated[
        bool, typer.Option("--calibrate-only", help="For the classifier: do what `calibrate` does, on the chosen rows.")
    ] = False,
    boxes: Annotated[
        Path | None, typer.Option(help="For the classifier: a table of image, label, x, y, width and height.")
    ] = None,
    modality: Annotated[list[str] | None, _rows("Only rows of this modality.")] = None,
    institution: Annotated[list[str] | None, _rows("Only rows of this institution.")] = None,
    where: Annotated[list[str] | None, _rows("Only rows with this value.", metavar="COLUMN=VALUE")] = None,
    rank: Annotated[int | None, _training("LoRA's rank.")] = None,
    epochs: Annotated[int | None, _training("The most epochs. It stops once they no longer help.")] = None,
    learning_rate: Annotated[float | None, _training("The peak learning rate.")] = None,
    batch_size: Annotated[int | None, _training("Studies a step.")] = None,
    seed: Annotated[int, _training("Chooses the held-out patients and the first weights.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Fit one model to your own reports with LoRA, and measure on held-out patients whether that helped."""
    wanted = defaultdict(list, {k: list(v) for k, v in (("modality", modality), ("institution", institution)) if v})
    for condition in where or ():
        column, _, value = condition.partition("=")
        if not (column.strip() and value.strip()):
            raise InputError("--where must read COLUMN=VALUE, as in --where radiologist=R12.")
        wanted[column].append(value)
    training = {"rank": rank, "epochs": epochs, "learning_rate": learning_rate, "batch_size": batch_size, "seed": seed}
    result = cxr_report.adapt(
        stage, table, output, model=model, where=wanted, boxes=boxes, calibrate_only=calibrate_only, **training
    )
    _report(result, output, as_json)


def calibrate(
    table: Annotated[Path, typer.Argument(help="Your films, with their labels or reports.")],
    output: NewFolder,
    model: Model = None,
    classifier: Classifier = None,
    sensitivity: Annotated[
        float | None, typer.Option(help="The share of a finding's cases that must not be denied, such as 0.95.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Fit a classifier's probabilities and thresholds to your own labelled films, and measure each finding."""
    options: dict[str, Any] = {"model": model, "classifier": classifier, "sensitivity": sensitivity}
    _report(cxr_report.adapt("classifier", table, output, calibrate_only=True, **options), output, as_json)


def merge(
    adapters: Annotated[list[str], typer.Argument(metavar="ADAPTER...", help="At most one for each model.")],
    output: NewFolder,
    model: Model = None,
) -> None:
    """Save a model with adapters merged in, to load with --model."""
    cxr_report.merge_adapters(adapters, output, model=model)
    print_message(f"Saved the merged model in {output}.")


def _report(result: "Adaptation", output: Path, as_json: bool) -> None:
    if as_json:
        print_json(
            result.info.model_dump(include={"stage", "studies", "scores", "notes"})
            | {"helped": result.info.helped, "verdict": result.info.verdict}
            | {"examples": [example._asdict() for example in result.examples]}
            | {
                grid.title.lower(): [dict(zip(grid.header, row, strict=True)) for row in grid.rows]
                for grid in result.grids
            }
        )
    else:
        show_adaptation(result)
    print_message(f"Saved the adapter in {output}. Load it with --adapter.")
    for page in output.glob("*.html"):
        print_message(f"Its curves are in {page}.")


def show_adaptation(result: "Adaptation") -> None:
    from cxr_report.cli.score_tables import print_grids
    from cxr_report.training.adapters.adapt import score_grid

    for example in result.examples:
        stdout.print(f"Study {example.id}", style="bold")
        for title, text in zip(("Radiologist", "Before", "After"), example[1:], strict=True):
            stdout.print(Text.assemble((f"  {title}: ", "dim"), text))
    stdout.print()
    info = result.info
    print_grids([*result.grids, score_grid(info)])
    for note in info.notes:
        stdout.print(note)
    stdout.print(info.verdict, style="bold green" if info.helped else "bold yellow", soft_wrap=True)
