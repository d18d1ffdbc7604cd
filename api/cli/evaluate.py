"""`cxr-report evaluate`: score a table of reports, or a model, against references."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from cxr_report.checkpoints import BUNDLED
from cxr_report.cli.inputs import AsJson
from cxr_report.cli.output import print_json, print_message, stdout
from cxr_report.clinical.errors import InputError
from cxr_report.evaluation.choices import FieldScore, Split, Tokenisation, Uncertain


def _option(panel: str, text: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel=panel, **settings)


_REPORTS, _MODEL, _LABELS, _MORE = "Score a table of reports", "Score a model", "Clinical labels", "Analysis"


def evaluate(
    predictions: Annotated[Path | None, _option(_REPORTS, "A table of id and findings, impression or report.")] = None,
    references: Annotated[Path | None, _option(_REPORTS, "Such a table, or a prepared folder.")] = None,
    model: Annotated[str | None, _option(_MODEL, "A folder or Hub id. Without it, the bundled model.")] = None,
    data: Annotated[Path | None, _option(_MODEL, "A prepared folder or a table of studies to draft.")] = None,
    adapter: Annotated[list[str] | None, _option(_MODEL, "An adapter to load on the model. Repeatable.")] = None,
    strict: Annotated[bool, _option(_MODEL, "--no-strict scores the decoders' unchecked text.")] = True,
    split: Annotated[Split, typer.Option(help="Which split of a prepared folder to score.")] = Split.TEST,
    labels: Annotated[
        Literal["annotator", "dataset"],
        _option(_LABELS, "Label the references with our annotator or the data set's own codes."),
    ] = "annotator",
    reference_labels: Annotated[Path | None, _option(_LABELS, "A CheXpert or CheXbert CSV of the references.")] = None,
    predicted_labels: Annotated[Path | None, _option(_LABELS, "The same, of the predictions.")] = None,
    compare_labels: Annotated[Path | None, _option(_LABELS, "The same, of the system in --compare.")] = None,
    uncertain: Annotated[Uncertain, _option(_LABELS, "How a suspected finding counts.")] = Uncertain.POSITIVE,
    by: Annotated[list[str] | None, _option(_MORE, "Break the scores down by this column. Repeatable.")] = None,
    train: Annotated[Path | None, _option(_MORE, "Training studies for the baselines, if not in the folder.")] = None,
    compare: Annotated[Path | None, _option(_MORE, "A second system's predictions, for a paired test.")] = None,
    score: Annotated[list[str] | None, _option(_MORE, "A column of the predictions to average. Repeatable.")] = None,
    radeval: Annotated[list[FieldScore] | None, _option(_MORE, "Add one of RadEval's scores. Repeatable.")] = None,
    tokens: Annotated[Tokenisation, _option(_MORE, "How findings are split into tokens.")] = Tokenisation.R2GEN,
    resamples: Annotated[int, _option(_MORE, "Bootstrap resamples.", min=100, max=100_000)] = 1000,
    seed: Annotated[int, _option(_MORE, "The bootstrap's seed.", min=0)] = 0,
    html: Annotated[Path | None, typer.Option(help="Also write a page with plots and the worst cases.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an existing page.")] = False,
    as_json: AsJson = False,
) -> None:
    """Score reports for clinical accuracy and word overlap, with intervals and baselines."""
    source = references or data
    if source is None or (references and data) or bool(predictions) != bool(references):
        raise InputError("Pass --predictions and --references, or --model and --data.")
    misplaced = {
        "--model, --adapter and --no-strict go with --data.": predictions and (model or adapter or not strict),
        "Pass --labels dataset or --reference-labels, not both.": reference_labels and labels == "dataset",
        "--predicted-labels and --score go with --predictions.": (predicted_labels or score) and not predictions,
        "--compare-labels goes with --compare.": compare_labels and not compare,
    }
    if problem := next((message for message, given in misplaced.items() if given), None):
        raise InputError(problem)
    if html and html.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{html}: the name of the page must end in .html.")
    check_new_file(html, overwrite)

    from cxr_report.cli.score_tables import print_grids
    from cxr_report.evaluation.display import section_grids, settings_line
    from cxr_report.evaluation.drafting import run_model
    from cxr_report.evaluation.html_report import render_html
    from cxr_report.evaluation.labelling import codes_labeller, table_labeller
    from cxr_report.evaluation.metrics.field import radeval_scorer
    from cxr_report.evaluation.scorecard import Settings, group_studies, score_system
    from cxr_report.evaluation.systems import read_references, read_system, read_training_studies

    # Everything is read before a model runs, so that a wrong file costs no drafting.
    studies = read_references(source, split)
    of_references, of_predictions, of_other = (
        table_labeller(path) if path else None for path in (reference_labels, predicted_labels, compare_labels)
    )
    labeller = codes_labeller(studies) if labels == "dataset" else of_references
    other = read_system(compare, of_other) if compare else None
    training = read_training_studies(train or source) if train or source.is_dir() else []
    with redirect_stdout(sys.stderr):  # RadEval prints as it works, and standard output is for the results.
        scorers = list(map(radeval_scorer, dict.fromkeys(radeval or ())))
    if predictions:
        system = read_system(predictions, of_predictions)
    else:
        for column in by or ():
            group_studies(column, studies)
        if other:
            other.check_ids(studies)
        validation = split == Split.VALIDATION
        system, studies = run_model(
            model or str(BUNDLED), studies, adapters=adapter or (), allow_validation=validation, strict=strict
        )
        other = other and other.only(studies)
    if source.is_dir():
        system.notes.insert(0, f"The references are the {split} split.")

    settings = Settings(uncertain, tokens, resamples, seed)
    analysis: dict[str, Any] = {"by": by or (), "scorers": scorers, "score_columns": score or (), "settings": settings}
    with redirect_stdout(sys.stderr):
        card = score_system(system, studies, labeller=labeller, train=training, other=other, **analysis)
    if as_json:
        print_json(card.as_json())
    else:
        print_grids(grid for name, result in card.sections.items() for grid in section_grids(name, result).values())
        stdout.print(settings_line(settings), style="dim")
    for note in card.notes:
        print_message(note)
    if html:
        html.write_text(render_html(card), encoding="utf-8")
        print_message(f"Wrote {html}.")


def check_new_file(path: Path | None, overwrite: bool) -> None:
    """Refuse, before any work, an output that could not be written or would replace something."""
    if path and (path.is_dir() or not path.absolute().parent.is_dir()):
        raise InputError(f"{path} must be a file in a folder that exists.")
    if path and path.exists() and not overwrite:
        raise InputError(f"{path} exists. Pass --overwrite to replace it.")
