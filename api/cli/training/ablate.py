"""`cxr-report ablate`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from cxr_report.cli.output import print_message
from cxr_report.clinical.errors import InputError


def ablate(
    data: Annotated[Path, typer.Option(help="A folder that `cxr-report prepare` wrote.")],
    output: Annotated[Path, typer.Option(help="A new folder. The same command resumes a killed run.")],
    seeds: Annotated[str, typer.Option(help="Separated by commas. A later run may add more.")] = "0,1,2",
    size: Annotated[
        Literal["paper", "small"], typer.Option(help="The papers' size needs a GPU. The small one suits a CPU.")
    ] = "paper",
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change every variant, as in mixed_precision=bf16."),
    ] = None,
) -> None:
    """Train every variant of both papers over seeds, and write their tables."""
    numbers = seeds.replace(",", " ").split()
    if not numbers or not all(number.isdecimal() and len(number) < 10 for number in numbers):
        raise InputError("--seeds takes whole numbers of up to nine digits, separated by commas, as in 0,1,2.")

    from cxr_report.datasets_scripts.prepared import load_prepared
    from cxr_report.training.ablations import experiments

    results = experiments.ablate(load_prepared(data), output, list(map(int, numbers)), size, changes or ())
    print(results.markdown(), end="")
    print_message(f"Saved tables.md, tables.json and the models in {output}.")
