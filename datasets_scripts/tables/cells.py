"""Finds the header in a grid of cells, and reads the grids that spreadsheets save: CSV, TSV and xlsx."""

import csv
import json
import math
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime, time
from itertools import chain, islice
from pathlib import Path
from typing import Any

from cxr_report.clinical.errors import InputError

COLUMNS = ("id", "patient_id", "image", "indication", "findings", "impression", "report", "modality", "institution")
HEADER_SEARCH_ROWS = 30
MAX_CELL_CHARS = 10_000_000
MAX_WORKBOOK_BYTES = 2**30

_TEXT_FORMULA = re.compile(r'="([^"]*)"')  # How exports make a spreadsheet keep the zeros of 007.


@dataclass(frozen=True)
class Row:
    """A row's cells by column, or why they cannot be trusted. `number` is the line or row that an editor shows."""

    number: int
    cells: dict[str, str] = field(default_factory=dict)
    problem: str = ""


Line = tuple[int, list[str], str]  # The number, cells and problem of a row, before the header is known.


def column_name(header: str) -> str:
    """Lower case with single spaces. "Patient ID" is `patient_id`."""
    name = " ".join(header.replace("\ufeff", "").lower().split())
    joined = re.sub("[ -]", "_", name)
    return joined if joined in COLUMNS else name


def cell_text(value: object) -> str:
    """A typed value as text: 7.0 is "7", a missing value is "", and a list or mapping is JSON."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value).replace("\r\n", "\n").replace("\xa0", " ").replace("\0", "").strip()


def read_delimited(path: Path) -> Iterator[Row]:
    """Excel separates with semicolons in much of the world, so take the separator that gives the best header."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARS))

    def fit(separator: str) -> tuple[int, int, int]:
        top = list(islice(_delimited_lines(path, separator), HEADER_SEARCH_ROWS))
        known, width = max((_header_score(cells) for _, cells, _ in top), default=(0, 0))
        return known, width, -sum(len(cells) > width for _, cells, _ in top)

    return _rows(path, _delimited_lines(path, max("\t,;|" if path.suffix.lower() == ".tsv" else ",;\t|", key=fit)))


def read_workbook(path: Path) -> Iterator[Row]:
    """The one visible sheet that holds the table."""
    from openpyxl import load_workbook

    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise InputError(f"{path} unpacks to more than {MAX_WORKBOOK_BYTES >> 30} GB. Save it as CSV.")
    with closing(load_workbook(path, read_only=True, data_only=True)) as workbook:
        sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        tops = [list(islice(_sheet_lines(sheet), HEADER_SEARCH_ROWS)) for sheet in sheets]
        scores = [max((_header_score(cells) for _, cells, _ in top), default=(0, 0)) for top in tops]
        best = [sheet for sheet, score in zip(sheets, scores, strict=True) if score == max(scores) != (0, 0)]
        if len(best) > 1:
            raise InputError(f"{path} has a table on each of {len(best)} sheets. Save the one to read by itself.")
        yield from _rows(path, _sheet_lines(best[0]) if best else iter(()))


def _delimited_lines(path: Path, separator: str) -> Iterator[Line]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
        while True:
            number = reader.line_num + 1
            try:
                cells = [cell_text(cell) for cell in next(reader)]
            except StopIteration:
                return
            except csv.Error as error:
                yield number, [], f"it is malformed up to line {reader.line_num} ({error}). Check its quotation marks"
                continue
            if any(cells):
                yield number, [kept[1] if (kept := _TEXT_FORMULA.fullmatch(cell)) else cell for cell in cells], ""


def _sheet_lines(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would hide rows.
    for number, row in enumerate(sheet.iter_rows(), start=1):
        cells = [_shown(cell) for cell in row]
        if any(cells):
            yield number, cells, ""


def _shown(cell: Any) -> str:
    """The number 7 in the format 000 is the id 007 to whoever looks at the sheet."""
    text = cell_text(cell.value).replace("_x000D_", "")
    padded = cell.data_type == "n" and text.isdigit() and set(cell.number_format) == {"0"}
    return text.zfill(len(cell.number_format)) if padded else text


def _header_score(cells: Iterable[str]) -> tuple[int, int]:
    """How many of our columns a row names, then how many short labels it has."""
    names = {column_name(cell) for cell in cells if 0 < len(cell) <= 64}
    known = len(names.intersection(COLUMNS))
    return known, len(names)


def _rows(path: Path, lines: Iterator[Line]) -> Iterator[Row]:
    """The rows below the header, which a title or notes may precede."""
    top = list(islice(lines, HEADER_SEARCH_ROWS))
    if not top:
        return
    at = _header_index([cells for _, cells, _ in top])
    header = top[at][1]
    names = [column_name(cell) for cell in header]
    if repeated := next((name for name in names if name in COLUMNS and names.count(name) > 1), None):
        raise InputError(f"{path} has two columns named {repeated}. Rename or remove one.")
    for number, cells, problem in chain(top[at + 1 :], lines):
        if cells == header:
            continue  # Exports that were joined together repeat it.
        if any(cells[len(names) :]):
            problem = "it has more cells than the header. Quote text that holds the separator, or name the column"
        padded = chain(cells, [""] * len(names))
        yield Row(number, {name: cell for name, cell in zip(names, padded, strict=False) if name}, problem)


def _header_index(top: list[list[str]]) -> int:
    """The row that names most of our columns. In a table of other columns, the first that is not a lone title."""
    scores = [_header_score(cells) for cells in top]
    most = max(known for known, _ in scores)
    likely = [index for index, (known, _) in enumerate(scores) if known == most]
    return next((index for index in likely if scores[index][1] > 1), likely[0])
