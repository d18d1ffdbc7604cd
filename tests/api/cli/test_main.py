import io

import pytest
import typer
from rich.table import Table
from typer.testing import CliRunner

from cxr_report.cli.main import Commands, app
from cxr_report.cli.output import TextConsole
from cxr_report.clinical.errors import InputError


def test_version():
    assert CliRunner().invoke(app, ["--version"]).stdout.startswith("cxr-report 0.")


@pytest.mark.parametrize(
    ("error", "line"),
    [
        (InputError("a [bold]film[/bold]\nis " + "very " * 30), "a [bold]film[/bold] is" + " very" * 30),
        (FileNotFoundError(2, "No such file or directory", "x.dcm"), "x.dcm: No such file or directory"),
    ],
)
def test_a_refusal_is_one_line_on_standard_error(error, line):
    program = typer.Typer(cls=Commands, callback=lambda: None)

    @program.command()
    def fail():
        raise error

    result = CliRunner().invoke(program, ["fail"])
    assert (result.exit_code, result.stdout, result.stderr) == (1, "", f"Error: {line}\n")


def test_text_is_neither_markup_nor_terminal_escapes():
    console, table = TextConsole(), Table("Text")
    console.file = io.StringIO()
    table.add_row("[/red] :smile: \x1b[2J\x9b")
    console.print(table)
    assert "[/red] :smile: [2J " in console.file.getvalue()
