"""CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from pathlib import Path

from cxr_report.datasets_scripts.tables.cells import Row, cell_text, is_code, shape
from cxr_report.datasets_scripts.tables.grid import HEADER_SEARCH_ROWS, Line, grid_rows, header_score

MAX_CELL_CHARS = 10_000_000

_TEXT_FORMULA = re.compile(r'="([^"]*)"')  # How exports make a spreadsheet keep the zeros of 007.
_BAD_QUOTE = 'a quotation mark in it is not closed, or not at the end of its cell. Within a quoted cell, write ""'


def read_delimited(path: Path, tell: Callable[[str], None]) -> Iterator[Row]:
    """Excel separates with semicolons in much of the world, so take the separator that gives the best header."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARS))

    def fit(separator: str) -> tuple[int, int, int]:
        top = list(islice(_lines(path, separator), HEADER_SEARCH_ROWS))
        known, width = max((header_score(line.cells) for line in top), default=(0, 0))
        return known, width, -sum(len(line.cells) > width for line in top)

    separator = max("\t,;|" if path.suffix.lower() == ".tsv" else ",;\t|", key=fit)
    return grid_rows(path, _lines(path, separator), tell, from_text=True)


class _Rereadable:
    """A file's lines. Those that a stray quotation mark has swallowed can be put back."""

    def __init__(self, file: Iterator[str]) -> None:
        self._file = file
        self.ahead: deque[str] = deque()
        self.taken: list[str] = []

    def __iter__(self) -> "_Rereadable":
        return self

    def __next__(self) -> str:
        self.taken.append(self.ahead.popleft() if self.ahead else next(self._file))
        return self.taken[-1]


def _lines(path: Path, separator: str) -> Iterator[Line]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        source = _Rereadable(file)
        reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
        number = 1
        while True:
            source.taken = []
            try:
                raw = next(reader)
            except StopIteration:
                return
            except csv.Error:
                raw = None
            if raw is None or _swallows_rows(source.taken, separator, len(raw)):
                source.ahead.extendleft(reversed(source.taken[1:]))
                del source.taken[1:]
                # Databases write TSV with no quoting at all, so there the mark is part of the text.
                raw = source.taken[0].split("\t") if separator == "\t" else None
            if raw is None:
                yield Line(number, [], _BAD_QUOTE)
            elif any(cells := [cell_text(cell) for cell in raw]):
                cells = [kept[1] if (kept := _TEXT_FORMULA.fullmatch(cell)) else cell for cell in cells]
                end = source.taken[-1].rstrip()
                closed = end.endswith('"""' if raw[-1].rstrip().endswith('"') else '"')
                yield Line(number, cells, ends_quoted=closed, spaced=_spaced(raw, "".join(source.taken), separator))
            number += len(source.taken)


def _spaced(cells: list[str], text: str, separator: str) -> tuple[int, ...]:
    if separator not in ",;" or f"{separator} " not in text:
        return ()
    pairs = enumerate(pairwise(cells), start=1)
    return tuple(at for at, (before, cell) in pairs if before and cell and f"{before}{separator} {cell}" in text)


def _swallows_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether the later lines of a quoted cell are rows: they have a row's cells, and an id where the first has one."""
    if len(lines) == 1 or width == 1:
        return False
    first, *later = ([cell.strip() for cell in line.split(separator)] for line in lines)
    at = next((at for at, cell in enumerate(first[:width]) if is_code(cell) and '"' not in cell), None)
    if at is not None:
        return any(len(cells) >= width and shape(cells[at]) == shape(first[at]) for cells in later)
    return separator != "," and all(len(cells) == width for cells in (first, *later))
