"""Result rows as JSON Lines, CSV, TSV, xlsx or Parquet."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain, islice
from pathlib import Path

from cxr_report.bulk.journal import Row
from cxr_report.clinical.errors import InputError

XLSX_MAX_CELL_CHARS = 32_767
XLSX_MAX_ROWS = 1_048_576

_NOT_IN_A_CELL = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_CUT = " [cut at the limit of a spreadsheet cell: JSON Lines output has all of it]"

Columns = Mapping[str, bool]
"""The keys of a row that the formats other than JSON Lines show, each with whether it is a number to sort by."""


def check_output(path: Path, rows: int) -> None:
    kind = path.suffix.lower()
    if kind not in LINES | WHOLE or path.is_dir():
        raise InputError(f"{path}: the output must be a file ending in one of {', '.join(LINES | WHOLE)}.")
    if kind == ".xlsx" and rows >= XLSX_MAX_ROWS:
        raise InputError(f"{path}: a sheet cannot hold {rows} studies. Write CSV or Parquet.")


def readable(value: object, depth: int = 0) -> str:
    """A value for a person: items between semicolons, the parts of a triple spaced, and records as paragraphs."""
    if isinstance(value, dict):
        pairs = (
            f"{key.replace('_', ' ')}: {text}" for key, part in value.items() if (text := readable(part, depth + 1))
        )
        return ("\n" if depth else "; ").join(pairs)
    if isinstance(value, list | tuple):
        separator = "\n\n" if any(isinstance(item, dict) for item in value) else " " if depth else "; "
        return separator.join(readable(item, depth + 1) for item in value)
    if isinstance(value, float):
        return f"{value:.3f}"
    return "" if value is None else _NOT_IN_A_CELL.sub("", str(value))


def _title(name: str) -> str:
    """Silence on a finding must not pass for a negative, so these two columns are named for people."""
    return {"not_assessed": "Not assessed", "not_excluded": "Not excluded"}.get(name, name)


def _delimited_lines(rows: Iterable[Row], columns: Columns, separator: str) -> Iterator[bytes]:
    def text(row: Row, name: str) -> str:
        return f"{row[name]:.4f}" if columns[name] and row.get(name) is not None else readable(row.get(name))

    for cells in chain([map(_title, columns)], ([text(row, name) for name in columns] for row in rows)):
        line = io.StringIO()
        # A spreadsheet runs text that starts with one of these as a formula, unless an apostrophe comes first.
        inert = [f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell for cell in cells]
        csv.writer(line, delimiter=separator, quoting=csv.QUOTE_ALL).writerow(inert)
        yield line.getvalue().encode()


def _write_workbook(path: Path, rows: Iterable[Row], columns: Columns) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Results")
    sheet.freeze_panes = "B2"
    for number, name in enumerate(list(columns)[1:], start=2):
        narrow = columns[name] or name.endswith(("_date", "_number"))
        sheet.column_dimensions[get_column_letter(number)].width = 16 if narrow else 50
    wrapped, plain, bold = Alignment(wrap_text=True, vertical="top"), Font(), Font(bold=True)

    def cell(value: object, font: Font) -> object:
        text = readable(value)
        made = WriteOnlyCell(sheet, text if len(text) <= XLSX_MAX_CELL_CHARS else _cut(text))
        made.data_type, made.alignment, made.font = "s", wrapped, font  # openpyxl takes "=..." for a formula.
        return made

    def figure(value: float | None) -> object:
        made = WriteOnlyCell(sheet, value)
        made.alignment = wrapped
        return made

    sheet.append([cell(_title(name), bold) for name in columns])
    for row in rows:
        sheet.append([figure(row.get(name)) if columns[name] else cell(row.get(name), plain) for name in columns])
    workbook.save(path)


def _cut(text: str) -> str:
    return text[: XLSX_MAX_CELL_CHARS - len(_CUT)] + _CUT


def _write_parquet(path: Path, rows: Iterable[Row], columns: Columns) -> None:
    """Lists and mappings are JSON, so that the schema never depends on the first rows."""
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    def text(value: object) -> str | None:
        return value if value is None or isinstance(value, str) else json.dumps(value)

    schema = pyarrow.schema([(name, "double" if columns[name] else "string") for name in columns])
    records = ({name: row.get(name) if columns[name] else text(row.get(name)) for name in columns} for row in rows)
    with ParquetWriter(path, schema) as writer:
        while group := list(islice(records, 256)):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))


LINES: dict[str, Callable[[Iterable[Row], Columns], Iterator[bytes]]] = {
    ".jsonl": lambda rows, columns: (f"{json.dumps(row)}\n".encode() for row in rows),
    ".csv": partial(_delimited_lines, separator=","),
    ".tsv": partial(_delimited_lines, separator="\t"),
}
"""The formats that can be read before they are complete, each with the function that gives its lines."""
WHOLE = {".xlsx": _write_workbook, ".parquet": _write_parquet}
