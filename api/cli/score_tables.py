"""Evaluation results as tables in the terminal."""

import re
from collections.abc import Iterable

from rich.table import Column, Table

from cxr_report.cli.output import stdout
from cxr_report.evaluation.display import Grid

_GAP = 2


def print_grids(grids: Iterable[Grid]) -> None:
    """Where a table is too wide, each interval goes under its score. Nothing is ever cut."""
    for grid in grids:
        if not grid.rows:
            continue
        width = sum(max(map(len, column)) + _GAP for column in zip(grid.header, *grid.rows, strict=True))
        table = Table(*(Column(name, overflow="fold") for name in grid.header), box=None, pad_edge=False)
        for name, *cells in grid.rows:
            table.add_row(name, *(cells if width <= stdout.width else map(_stacked, cells)))
        stdout.print(grid.title, style="bold underline")
        stdout.print(table)
        stdout.print(f"{grid.caption}\n" if grid.caption else "", style="dim")


def _stacked(cell: str) -> str:
    return re.sub(r" \[(.+),(.+)\]", "\n\\1\N{EN DASH}\\2", cell)
