"""`cxr-report review`: run a blinded reader study and summarise it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.table import Column, Table

from cxr_report.cli.inputs import Host, Port
from cxr_report.cli.output import print_json, stdout
from cxr_report.clinical.errors import InputError, tell

if TYPE_CHECKING:
    from cxr_report.evaluation.reader_study.store import ReaderStudy
    from cxr_report.evaluation.reader_study.summary import ErrorSummary, PreferenceSummary


def review(
    file: Annotated[Path, typer.Argument(help="The file that keeps the study. Name it alone to resume.")],
    references: Annotated[Path | None, typer.Option(help="To start: a table of the original reports.")] = None,
    predictions: Annotated[
        list[str] | None,
        typer.Option(metavar="[NAME=]TABLE", help="To start: a system's table. Repeat for each, the baseline first."),
    ] = None,
    protocol: Annotated[
        Literal["errors", "preference"] | None,
        typer.Option(help="To start: count errors (the default) or vote on impressions."),
    ] = None,
    sample: Annotated[int | None, typer.Option(min=1, help="To start: draw this many studies.")] = None,
    seed: Annotated[int | None, typer.Option(help="To start: seeds the draw and the shuffling.")] = None,
    summary: Annotated[bool, typer.Option("--summary", help="Print the summary without serving.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the summary and every answer as JSON.")] = False,
    host: Host = "127.0.0.1",
    port: Port = None,
) -> None:
    """Serve blinded pairs to readers until Ctrl-C, then print the summary and their agreement."""
    from cxr_report.evaluation.reader_study.design import Protocol, design_study
    from cxr_report.evaluation.reader_study.store import ReaderStudy

    if references and predictions:
        from cxr_report.datasets_scripts.tables import read_studies

        systems = {name: list(read_studies(path)) for name, path in _systems(predictions).items()}
        design = design_study(
            list(read_studies(references)), systems, Protocol(protocol or "errors"), sample, seed or 0
        )
        study = ReaderStudy.start(file, design)
    elif references or predictions or protocol or sample or seed is not None:
        raise InputError("To start a study, give both --references and --predictions. To resume, name its file alone.")
    else:
        study = ReaderStudy(file)

    if not summary:
        from cxr_report.spaces.review import review_app
        from cxr_report.spaces.serving import launch

        films = [film for case in study.design.cases for film in case.films]
        if missing := sum(not Path(film).is_file() for film in films):
            tell(f"{missing} of {len(films)} films are missing. If they have moved, give the tables again.")
        launch(review_app(study), host, port)
    _print_summary(study, as_json)


def _systems(predictions: Sequence[str]) -> dict[str, Path]:
    """A system with no name of its own is called after its file, or its whole path where two files have one name."""
    named = []
    for given in predictions:
        name, _, table = given.partition("=")
        named.append((name, Path(table)) if table and not Path(given).exists() else ("", Path(given)))
    same_stems = len({name or path.stem for name, path in named}) < len(named)
    systems = {name or (str(path) if same_stems else path.stem): path for name, path in named}
    if len(systems) < len(named):
        raise InputError("Two systems have the same name. Give each its own, as in --predictions ours=drafts.csv.")
    return systems


def _short_names(systems: Sequence[str]) -> dict[str, str]:
    """Paths without the folders and the file name that they all share."""
    parts = [PurePath(system).parts for system in systems]
    shared = set(parts[0]).intersection(*parts)
    short = ["/".join(part for part in its if part not in shared) for its in parts]
    return dict(zip(systems, short if all(short) and len(set(short)) == len(short) else systems, strict=True))


def _print_summary(study: "ReaderStudy", as_json: bool) -> None:
    from cxr_report.evaluation.reader_study.summary import ErrorSummary, summarise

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
    """A long name is folded, since the end that Rich would cut off may be all that tells it from another."""
    columns = (Column(name, justify="right", overflow="fold") for name in others)
    return Table(Column(first, overflow="fold"), *columns, title=title)


def _error_table(result: "ErrorSummary") -> Table:
    changes, names = result.relative_change, _short_names(list(result.errors))
    headings = [*names.values(), *(f"Change, {names[system]}" for system in changes)]
    table = _table(f"Errors in {result.studies} studies", "Type", *headings)
    for row in next(iter(result.errors.values())):
        counts = (f"{round(column[row], 1):g}" for column in result.errors.values())
        table.add_row(row, *counts, *(_percent(column[row], "+") for column in changes.values()))
    return table


def _vote_table(result: "PreferenceSummary") -> Table:
    table = _table("Against the original", "System", "Better", "Equal", "Worse", "Disputed", "At least as good")
    names = _short_names(list(result.votes))
    for system, tally in result.votes.items():
        counts = (tally.better, tally.equal, tally.worse, tally.disputed)
        table.add_row(names[system], *map(str, counts), _percent(tally.at_least_as_good))
    return table


def _percent(share: float | None, sign: str = "") -> str:
    return "n/a" if share is None else f"{share:{sign}.0%}"
