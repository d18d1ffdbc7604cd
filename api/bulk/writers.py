"""Result rows as JSON Lines, CSV, TSV, xlsx or Parquet."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path

from cxr_report.bulk.journal import Row
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.saving import whole

XLSX_MAX_CELL_CHARS = 32_767
XLSX_MAX_ROWS = 1_048_576

# Silence on a finding must not pass for a negative, so this column is named for people.
_TITLES = {"not_assessed": "Not assessed"}
_NOT_IN_A_CELL = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_CUT = " [cut at the limit of a spreadsheet cell: JSON Lines output has all of it]"


def check_output(path: Path, rows: int) -> None:
    kind = path.suffix.lower()
    if kind not in _GROWING | _WHOLE or path.is_dir():
        raise InputError(f"{path}: the output must be a file ending in one of {', '.join(_GROWING | _WHOLE)}.")
    if kind == ".xlsx" and rows >= XLSX_MAX_ROWS:
        raise InputError(f"{path}: a sheet cannot hold {rows} studies. Write CSV or Parquet.")


def grows(path: Path) -> bool:
    """Whether a file of this kind can be read before it is complete, as xlsx and Parquet cannot."""
    return path.suffix.lower() in _GROWING


def write_rows(path: Path, rows: Iterable[Row], columns: Sequence[str]) -> None:
    """Write `rows` as they come."""
    kind = path.suffix.lower()
    if grows(path):
        _extend(path, _GROWING[kind](rows, columns))
    else:
        with whole(path) as new:
            _WHOLE[kind](new, rows, columns)
            if path.exists():
                raise _foreign(path)


def json_lines(rows: Iterable[Row], _columns: Sequence[str] = ()) -> Iterator[str]:
    return (json.dumps(row) + "\n" for row in rows)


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


def _foreign(path: Path) -> InputError:
    return InputError(f"{path} was changed by something else. Move it away and run again: no result is lost.")


def _extend(path: Path, lines: Iterable[str]) -> None:
    """Make the file hold `lines`. What an earlier attempt wrote is checked and kept, so nothing else is replaced."""
    path.touch()
    with path.open("r+b") as file:
        for line in lines:
            start, wanted = file.tell(), line.encode()
            found = file.read(len(wanted))
            if found == wanted:
                continue
            if not wanted.startswith(found):
                raise _foreign(path)
            file.seek(start)
            file.write(wanted)
            file.flush()


def _delimited_lines(rows: Iterable[Row], columns: Sequence[str], separator: str) -> Iterator[str]:
    for cells in chain([_titles(columns)], ([readable(row.get(name)) for name in columns] for row in rows)):
        line = io.StringIO()
        # A spreadsheet runs text that starts with one of these as a formula, unless an apostrophe comes first.
        inert = [f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell for cell in cells]
        csv.writer(line, delimiter=separator, quoting=csv.QUOTE_ALL).writerow(inert)
        yield line.getvalue()


def _titles(columns: Sequence[str]) -> list[str]:
    return [_TITLES.get(name, name) for name in columns]


def _write_workbook(path: Path, rows: Iterable[Row], columns: Sequence[str]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Results")
    sheet.freeze_panes = "B2"
    for number in range(2, len(columns) + 1):
        sheet.column_dimensions[get_column_letter(number)].width = 50
    wrapped, plain, bold = Alignment(wrap_text=True, vertical="top"), Font(), Font(bold=True)

    def cell(value: object, font: Font) -> object:
        text = readable(value)
        made = WriteOnlyCell(sheet, text if len(text) <= XLSX_MAX_CELL_CHARS else _cut(text))
        made.data_type, made.alignment, made.font = "s", wrapped, font  # openpyxl takes "=..." for a formula.
        return made

    sheet.append([cell(title, bold) for title in _titles(columns)])
    for row in rows:
        sheet.append([cell(row.get(name), plain) for name in columns])
    workbook.save(path)


def _cut(text: str) -> str:
    return text[: XLSX_MAX_CELL_CHARS - len(_CUT)] + _CUT


def _write_parquet(path: Path, rows: Iterable[Row], columns: Sequence[str]) -> None:
    """Every column is text, with lists and mappings as JSON, so that the schema never depends on the first rows."""
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    def text(value: object) -> str | None:
        return value if value is None or isinstance(value, str) else json.dumps(value)

    schema = pyarrow.schema([(name, pyarrow.string()) for name in columns])
    records = ({name: text(row.get(name)) for name in columns} for row in rows)
    with ParquetWriter(path, schema) as writer:
        while group := list(islice(records, 256)):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))


_GROWING: dict[str, Callable[[Iterable[Row], Sequence[str]], Iterator[str]]] = {
    ".jsonl": json_lines,
    ".csv": partial(_delimited_lines, separator=","),
    ".tsv": partial(_delimited_lines, separator="\t"),
}
_WHOLE = {".xlsx": _write_workbook, ".parquet": _write_parquet}
