"""Evaluation results as tables in the terminal."""

from collections.abc import Iterable

from rich import box
from rich.table import Column, Table

from cxr_report.cli.output import stdout
from cxr_report.evaluation.display import Grid


def print_grids(grids: Iterable[Grid]) -> None:
    """Cells fold rather than being cut, so a narrow terminal loses no digit."""
    for grid in grids:
        if not grid.rows:
            continue
        table = Table(*(Column(name, overflow="fold") for name in grid.header), box=box.SIMPLE_HEAD, pad_edge=False)
        for row in grid.rows:
            table.add_row(*row)
        stdout.print(grid.title, style="bold", end="")
        stdout.print(table)
        if grid.caption:
            stdout.print(grid.caption, style="dim", end="\n\n")
