"""The `cxr-report` program. Commands import their heavy libraries when they run, so that help stays quick."""

from importlib.metadata import version
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from cxr_report.cli.evaluate import evaluate
from cxr_report.cli.output import print_error
from cxr_report.cli.reports.draft import draft
from cxr_report.cli.reports.impression import impression
from cxr_report.cli.reports.reading import annotate, audit
from cxr_report.cli.review import review
from cxr_report.cli.service import demo, serve, watch
from cxr_report.cli.training.ablate import ablate
from cxr_report.cli.training.adapt import adapt, calibrate, merge
from cxr_report.cli.training.check_gpu import check_gpu
from cxr_report.cli.training.prepare import prepare
from cxr_report.cli.training.publish import publish
from cxr_report.cli.training.train import train
from cxr_report.clinical.errors import InputError


class Commands(TyperGroup):
    """Reports what the user can mend, a refused input or an unreadable file, as one line."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Typer ends quietly when a reader such as `head` leaves.
        except (InputError, OSError) as error:
            print_error(error)
            raise typer.Exit(1) from None


# Local variables hold report text, so they stay out of tracebacks.
app = typer.Typer(cls=Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_show_locals=False)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"cxr-report {version('cxr-report')}")
        raise typer.Exit


@app.callback()
def program(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """Draft chest X-ray reports and show the facts behind each sentence. For research: not a medical device."""


# The commands, in the order that help lists them.
app.command()(draft)
app.command()(impression)
app.command()(annotate)
app.command()(audit)
app.command()(prepare)
app.command()(train)
app.command()(check_gpu)
app.command()(adapt)
app.command()(calibrate)
app.command()(merge)
app.command()(evaluate)
app.command()(ablate)
app.command()(review)
app.command()(publish)
app.command()(demo)
app.command()(serve)
app.command()(watch)


def main() -> None:
    app(prog_name="cxr-report")
