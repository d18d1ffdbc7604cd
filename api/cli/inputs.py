"""The arguments that commands share: one report from a file or standard input, or many studies with `--table`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cxr_report.cli.output import print_message
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.limits import MAX_TEXT_CHARS, check_text

if TYPE_CHECKING:
    from cxr_report.bulk.runner import RunCounts
    from cxr_report.clinical.sections import Report

_MANY = "Many studies"

ReportFile = Annotated[
    Path | None,
    typer.Argument(metavar="[REPORT]", help="A text file with one report. Without it, standard input is read."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Table = Annotated[
    Path | None,
    typer.Option("--table", help="Studies in CSV, TSV, JSON Lines, Parquet or xlsx.", rich_help_panel=_MANY),
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        help="A .jsonl, .csv, .tsv, .xlsx or .parquet file. The same command resumes a killed run, "
        "or tries the failed studies again. Without it, JSON Lines go to standard output.",
        rich_help_panel=_MANY,
    ),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace an existing output.", rich_help_panel=_MANY)]
BatchSize = Annotated[int, typer.Option("--batch-size", min=1, help="Studies at a time.", rich_help_panel=_MANY)]
Host = Annotated[str, typer.Option(help="The address to listen on. The app has no login.")]
Port = Annotated[int | None, typer.Option(min=1, max=65535, help="By default the first free from 7860.")]


def given_text(report: Path | None, table: Path | None, output: Path | None) -> str | None:
    """The text of the one report that the user gave, or None where they gave a table."""
    if table is not None:
        if report is not None:
            raise InputError("Pass a report or --table, not both.")
        return None
    if output is not None:
        raise InputError("--output goes with --table. For one report, redirect standard output.")
    piped = report is None or str(report) == "-"
    if report is None and sys.stdin.isatty():
        raise InputError("Pass a report file or --table, or pipe a report to standard input.")
    if report is not None and report.suffix.lower() in (".csv", ".tsv", ".jsonl", ".parquet", ".xlsx"):
        raise InputError(f"{report} is a table. Pass it with --table.")
    name = "Standard input" if piped else str(report)
    most = 4 * MAX_TEXT_CHARS  # UTF-8 takes up to four bytes a character.
    with nullcontext(sys.stdin.buffer) if piped else Path(name).open("rb") as file:
        data = file.read(most + 1)
    if len(data) > most:
        raise InputError(f"{name} is longer than the limit of {MAX_TEXT_CHARS:,} characters.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{name} is not UTF-8 text. Save the report as plain text in UTF-8.") from None
    if not text.strip():
        raise InputError(f"{name} is empty.")
    check_text(text, name)
    return text


def note_left_out(report: "Report") -> None:
    """Name the parts of a report that were not read. Their text may hold names, so it is not shown."""
    if parts := [*(name for name in ("indication", "comparison") if getattr(report, name)), *report.left_out]:
        print_message(f"Not read as findings or impression: {', '.join(parts)}.")


def finish(tally: "RunCounts", output: Path | None) -> None:
    """Say how a run over many studies went, and exit with 1 if any failed."""
    if tally.failed:
        again = " Mend them and repeat the command to try only those again." if output else ""
        raise InputError(f"{tally.failed} of {tally.studies} studies failed. Each has its cause under `error`.{again}")
    if tally.studies and output:
        print_message(f"Wrote {tally.studies} {'study' if tally.studies == 1 else 'studies'} to {output}.")
