"""A user's table, in CSV, TSV, JSON Lines, Parquet or xlsx, as rows of text."""

import csv
import json
import re
import zipfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

from cxr_report.clinical.errors import InputError, tell
from cxr_report.datasets_scripts.tables import grid
from cxr_report.datasets_scripts.tables.cells import Row, cell_text, column_name, is_code, shape
from cxr_report.datasets_scripts.tables.grid import HEADER_SEARCH_ROWS, Line, header_score
from cxr_report.datasets_scripts.tables.headers import CONTENT, Layout

MAX_WORKBOOK_BYTES = 2**30
EXCEL_DIGITS = 15
MAX_CELL_CHARS = 10_000_000

_TEXT_FORMULA = re.compile(r'="([^"]*)"')  # How exports make a spreadsheet keep the zeros of 007.
_BAD_QUOTE = 'a quotation mark in it is not closed, or not at the end of its cell. Within a quoted cell, write ""'


def read_rows(path: str | Path, *, quiet: bool = False) -> Iterator[dict[str, str]]:
    """Each row that is not empty, as text under lower-case headers. A malformed row raises `InputError`."""
    for row in scan_rows(Path(path), quiet):
        if row.problem:
            raise InputError(f"{path}, {row.place}: {row.problem}.")
        yield {column_name(header): cell for header, cell in row.cells.items()}


def scan_rows(path: Path, quiet: bool) -> Iterator[Row]:
    """Each row that is not empty, good or bad. Unless `quiet`, standard error says what is not read."""

    def note(text: str) -> None:
        if not quiet:
            tell(f"{path.name}: {text}")

    if not path.is_file():
        raise InputError(f"{path} is a folder, not a table." if path.is_dir() else f"{path}: no such file.")
    readers: dict[str, Callable[[], Iterator[Row]]] = {
        **dict.fromkeys((".csv", ".tsv", ".txt"), lambda: _read_delimited(path, note)),
        **dict.fromkeys((".jsonl", ".ndjson"), lambda: _read_json_lines(path)),
        ".parquet": lambda: _read_parquet(path),
        ".xlsx": lambda: _read_workbook(path, note),
    }
    kind = path.suffix.lower()
    if kind not in readers:
        raise InputError(f"{path} is not a kind of table that can be read. Save it as one of {', '.join(readers)}.")
    empty = True
    try:
        for row in readers[kind]():
            if row.problem or any(row.cells.values()):
                empty = False
                yield row
    except InputError:
        raise
    except UnicodeDecodeError:
        raise InputError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8" or as xlsx.') from None
    except (
        zipfile.BadZipFile,
        KeyError,
        SyntaxError,
        ValueError,
    ):  # What openpyxl and pyarrow raise for a broken file.
        raise InputError(f"{path} is damaged, protected by a password or not a {kind} file.") from None
    if empty:
        raise InputError(f"{path} has no rows.")


def _read_json_lines(path: Path) -> Iterator[Row]:
    with path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(file, start=1):
            try:
                record = json.loads(line.strip() or "{}")
            except (ValueError, RecursionError):
                record = None
            if isinstance(record, dict):
                yield _typed_row(path, number, record)
            else:
                yield Row(f"row {number}", problem="it is not a JSON object on one line")


def _read_parquet(path: Path) -> Iterator[Row]:
    from pyarrow.parquet import ParquetFile

    with path.open("rb") as file:
        batches = ParquetFile(file, pre_buffer=False).iter_batches(batch_size=256)
        for number, record in enumerate((record for batch in batches for record in batch.to_pylist()), start=1):
            yield _typed_row(path, number, record)


def _typed_row(path: Path, number: int, record: dict[str, object]) -> Row:
    return Row(f"row {number}", dict(zip(grid.distinct(path, record), map(cell_text, record.values()), strict=True)))


def _read_delimited(path: Path, note: Callable[[str], None]) -> Iterator[Row]:
    """Excel separates with semicolons in much of the world, so take the separator that gives the best header."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARS))

    def fit(separator: str) -> tuple[int, int, int]:
        top = list(islice(_text_lines(path, separator), HEADER_SEARCH_ROWS))
        known, width = max((header_score(line.cells) for line in top), default=(0, 0))
        return known, width, -sum(len(line.cells) > width for line in top)

    separator = max("\t,;|" if path.suffix.lower() == ".tsv" else ",;\t|", key=fit)
    return grid.grid_rows(path, _text_lines(path, separator), note, from_text=True)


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


def _text_lines(path: Path, separator: str) -> Iterator[Line]:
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


def _read_workbook(path: Path, note: Callable[[str], None]) -> Iterator[Row]:
    """The rows of every visible sheet that holds a table. `note` hears of any other that is not empty."""
    from openpyxl import load_workbook

    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise InputError(f"{path} unpacks to more than {MAX_WORKBOOK_BYTES >> 30} GB. Save it as CSV.")
    with closing(load_workbook(path, read_only=True, data_only=True)) as workbook:
        tops = {sheet.title: list(islice(_sheet_lines(sheet), HEADER_SEARCH_ROWS)) for sheet in workbook.worksheets}
        visible = {title: top for title, top in tops.items() if top and workbook[title].sheet_state == "visible"}
        tables = _tables(path, visible)
        for title, top in tops.items():
            if title in tables:
                yield from grid.grid_rows(path, _sheet_lines(workbook[title]), note, title if len(tables) > 1 else "")
            elif title in visible:
                note(f"sheet {title} holds no studies, and is not read.")
            elif top:
                note(f"sheet {title} is hidden, and is not read. Unhide it if it holds studies.")


def _tables(path: Path, tops: dict[str, list[Line]]) -> list[str]:
    """The sheets with films or reports, or else the best table. Notes and totals are narrower than any of them."""
    headers = {title: top[grid.header_index(top)].cells for title, top in tops.items()}
    best = max(headers.values(), key=header_score, default=[])
    tables = [title for title, cells in headers.items() if cells == best or CONTENT & Layout.of(cells).kinds]
    narrowest = min((sum(map(bool, headers[title])) for title in tables), default=0)
    for title, top in tops.items():
        if title not in tables and max(sum(map(bool, line.cells)) for line in top) >= max(2, narrowest):
            raise InputError(
                f"{path}: sheet {title} may hold studies, and has no header like that of sheet {tables[0]}. "
                "Give it one, or hide the sheet."
            )
    return tables


def _sheet_lines(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would hide rows.
    for number, row in enumerate(sheet.iter_rows(), start=1):
        cells = [_shown(cell) for cell in row]
        if any(cells):
            yield Line(number, cells)


def _shown(cell: Any) -> str:
    """The number 7 in the format 000 is the id 007 to whoever looks at the sheet."""
    text = cell_text(cell.value).replace("_x000D_", "")
    if cell.data_type != "n" or not text.isdigit():
        return text
    if len(text) > EXCEL_DIGITS and (isinstance(cell.value, float) or not text[EXCEL_DIGITS:].strip("0")):
        return f"{cell.value:.{EXCEL_DIGITS - 1}E}"  # Its last digits are gone, and two ids may have become one.
    return text.zfill(len(cell.number_format)) if set(cell.number_format) == {"0"} else text
