"""`cxr-report review`: run a blinded reader study and summarise it."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Column, Table

from cxr_report.cli.inputs import Host, Port
from cxr_report.cli.output import print_json, stdout
from cxr_report.clinical.errors import InputError
from cxr_report.evaluation.reader_study.design import Protocol, design_study
from cxr_report.evaluation.reader_study.store import ReaderStudy
from cxr_report.evaluation.reader_study.summary import ErrorSummary, PreferenceSummary, summarise


def review(
    file: Annotated[Path, typer.Argument(help="The file that keeps the study. Name it alone to resume.")],
    references: Annotated[Path | None, typer.Option(help="To start: a table of the original reports.")] = None,
    predictions: Annotated[
        list[Path] | None, typer.Option(help="To start: a system's table. Repeat for each, the baseline first.")
    ] = None,
    protocol: Annotated[
        Protocol | None, typer.Option(help="To start: count errors (the default) or vote on impressions.")
    ] = None,
    sample: Annotated[int | None, typer.Option(min=1, help="To start: draw this many studies.")] = None,
    seed: Annotated[int | None, typer.Option(help="To start: seeds the draw and the shuffling.")] = None,
    summary: Annotated[bool, typer.Option("--summary", help="Print the summary without serving.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary and every answer as JSON.")] = False,
    host: Host = "127.0.0.1",
    port: Port = None,
) -> None:
    """Serve blinded pairs to readers until Ctrl-C, then print the summary and their agreement."""
    if references and predictions:
        from cxr_report.datasets_scripts.tables import read_studies

        same_names = len({path.stem for path in predictions}) < len(predictions)
        systems = {str(path) if same_names else path.stem: list(read_studies(path)) for path in predictions}
        design = design_study(list(read_studies(references)), systems, protocol or Protocol.ERRORS, sample, seed or 0)
        study = ReaderStudy.start(file, design)
    elif references or predictions or protocol or sample or seed is not None:
        raise InputError("To start a study, give both --references and --predictions. To resume, name its file alone.")
    else:
        study = ReaderStudy(file)

    if not summary:
        from cxr_report.spaces.review import review_app
        from cxr_report.spaces.serving import launch

        launch(review_app(study), host, port)
    _print_summary(study, as_json)


def _print_summary(study: ReaderStudy, as_json: bool) -> None:
    readings = study.readings()
    result = summarise(study.design, readings)
    if as_json:
        answers = [reading.as_dict() for reading in readings]
        print_json({"protocol": study.design.protocol, **asdict(result), "answers": answers})
        return
    if not readings:
        stdout.print("No answers yet.")
        return
    for reader, count in Counter(reading.reader for reading in readings).items():
        stdout.print(f"{reader}: {count} of {len(study.design.pairs(reader))} pairs")
    stdout.print(_error_table(result) if isinstance(result, ErrorSummary) else _vote_table(result))
    if result.ac1 is None:
        stdout.print("Gwet's AC1 needs pairs that two readers have read.")
    else:
        stdout.print(f"Gwet's AC1: {result.ac1:.2f}, on the {result.shared_pairs} pairs with two or more readers.")


def _table(title: str, first: str, *others: str) -> Table:
    return Table(first, *(Column(name, justify="right") for name in others), title=title)


def _error_table(result: ErrorSummary) -> Table:
    changes = result.relative_change
    table = _table(f"Errors in {result.studies} studies", "Type", *result.errors, *(f"Change, {s}" for s in changes))
    for row in next(iter(result.errors.values())):
        counts = (f"{round(column[row], 1):g}" for column in result.errors.values())
        table.add_row(row, *counts, *(_percent(column[row], "+") for column in changes.values()))
    return table


def _vote_table(result: PreferenceSummary) -> Table:
    table = _table("Against the original", "System", "Better", "Equal", "Worse", "Disputed", "At least as good")
    for system, tally in result.votes.items():
        counts = (tally.better, tally.equal, tally.worse, tally.disputed)
        table.add_row(system, *map(str, counts), _percent(tally.at_least_as_good))
    return table


def _percent(share: float | None, sign: str = "") -> str:
    return "n/a" if share is None else f"{share:{sign}.0%}"
