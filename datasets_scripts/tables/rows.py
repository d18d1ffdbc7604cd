"""A user's table, in CSV, TSV, JSON Lines, Parquet or xlsx, as rows of text."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from zipfile import BadZipFile

from cxr_report.clinical.errors import InputError, tell
from cxr_report.datasets_scripts.tables.cells import Row, cell_text, column_name
from cxr_report.datasets_scripts.tables.delimited import read_delimited
from cxr_report.datasets_scripts.tables.grid import distinct
from cxr_report.datasets_scripts.tables.workbook import read_workbook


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
    readers: dict[str, Callable[[Path], Iterator[Row]]] = {
        **dict.fromkeys((".csv", ".tsv", ".txt"), partial(read_delimited, tell=note)),
        **dict.fromkeys((".jsonl", ".ndjson"), _read_json_lines),
        ".parquet": _read_parquet,
        ".xlsx": partial(read_workbook, tell=note),
    }
    kind = path.suffix.lower()
    if kind not in readers:
        raise InputError(f"{path} is not a kind of table that can be read. Save it as one of {', '.join(readers)}.")
    empty = True
    try:
        for row in readers[kind](path):
            if row.problem or any(row.cells.values()):
                empty = False
                yield row
    except InputError:
        raise
    except UnicodeDecodeError:
        raise InputError(f'{path} is not UTF-8 text. Save it as "CSV UTF-8" or as xlsx.') from None
    except (BadZipFile, KeyError, SyntaxError, ValueError):  # What openpyxl and pyarrow raise for a broken file.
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
    return Row(f"row {number}", dict(zip(distinct(path, record), map(cell_text, record.values()), strict=True)))
