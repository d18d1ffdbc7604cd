"""A user's table, in CSV, TSV, JSON Lines, Parquet or xlsx, as rows of text or as studies."""

import json
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from unicodedata import normalize
from zipfile import BadZipFile

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.sections import split_sections
from cxr_report.clinical.sections.headings import section_named
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables.cells import COLUMNS, Row, cell_text, column_name, read_delimited, read_workbook

_TEXTS = ("indication", "findings", "impression")
_ALIASES = {
    "id": ("study id", "uid", "accession", "accession number"),
    "patient_id": ("patientid", "subject id", "mrn"),
    "image": ("images", "image path", "image paths", "image file", "path", "file", "filename", "file name"),
    "report": ("reports", "report text", "text"),
    "view": ("views", "projection", "view position", "viewposition"),
}
_VIEWS = {"frontal": "frontal", "pa": "frontal", "ap": "frontal", "lateral": "lateral", "ll": "lateral"}
_ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d+")


@dataclass(frozen=True)
class BadStudy:
    """A study that could not be read. `error` names the file and the cause."""

    id: str
    error: str
    columns: dict[str, str] = field(default_factory=dict)


def read_rows(path: str | Path) -> Iterator[dict[str, str]]:
    """Each row that is not empty, as text under lower-case headers. A malformed row raises `InputError`."""
    for row in _scan_rows(Path(path)):
        if row.problem:
            raise InputError(f"{path}, row {row.number}: {row.problem}.")
        yield row.cells


def read_studies(path: str | Path) -> Iterator[Study]:
    """The studies of `scan_studies`, where the first bad one raises `InputError`."""
    for study in scan_studies(path):
        if isinstance(study, BadStudy):
            raise InputError(study.error)
        yield study


def scan_studies(
    path: str | Path, *, needs: Iterable[str] = (), need_sections: bool = True
) -> Iterator[Study | BadStudy]:
    """Every study of a table, good or bad, in order of first appearance and in flat memory.

    Rows with one `id` are one study. With no `id` column, each row is a study, numbered from 1.

    Args:
        needs: Columns of which the table must have at least one.
        need_sections: Whether a `report` that cannot be split makes its study bad. If not, `report` stays in `columns`.
    """
    path = Path(path)
    for rows in _grouped(path, tuple(needs)):
        study_id = rows[0].cells["id"]
        try:
            yield _study(rows, path.absolute().parent, need_sections)
        except InputError as error:
            number = next((row for row in rows if row.problem), rows[0]).number
            yield BadStudy(study_id, f"{path}, row {number}: {error}")


def _read_json_lines(path: Path) -> Iterator[Row]:
    with path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(file, start=1):
            try:
                record = json.loads(line.strip() or "{}")
            except (ValueError, RecursionError):
                record = None
            if isinstance(record, dict):
                yield _typed_row(number, record)
            else:
                yield Row(number, problem="it is not a JSON object on one line")


def _read_parquet(path: Path) -> Iterator[Row]:
    from pyarrow.parquet import ParquetFile

    with path.open("rb") as file:
        batches = ParquetFile(file, pre_buffer=False).iter_batches(batch_size=256)
        for number, record in enumerate((record for batch in batches for record in batch.to_pylist()), start=1):
            yield _typed_row(number, record)


def _typed_row(number: int, record: dict[str, object]) -> Row:
    return Row(number, {column_name(name): cell_text(value) for name, value in record.items()})


_READERS: dict[str, Callable[[Path], Iterator[Row]]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".txt": read_delimited,
    ".jsonl": _read_json_lines,
    ".ndjson": _read_json_lines,
    ".parquet": _read_parquet,
    ".xlsx": read_workbook,
}


def _scan_rows(path: Path) -> Iterator[Row]:
    if not path.is_file():
        raise InputError(f"{path} is a folder, not a table." if path.is_dir() else f"{path}: no such file.")
    kind = path.suffix.lower()
    if kind not in _READERS:
        raise InputError(f"{path} is not a kind of table that can be read. Save it as one of {', '.join(_READERS)}.")
    empty = True
    try:
        for row in _READERS[kind](path):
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


@lru_cache(maxsize=64)
def _renaming(names: tuple[str, ...]) -> dict[str, str]:
    """Our name for a column that goes by another, such as "Clinical History", unless ours is there too."""
    spelled = {name.replace("_", " "): name for name in names}
    aliases = _ALIASES | {text: tuple(words for words in spelled if section_named(words) == text) for text in _TEXTS}
    found = {ours: next((spelled[a] for a in others if a in spelled), None) for ours, others in aliases.items()}
    return {theirs: ours for ours, theirs in found.items() if theirs and ours not in names}


def _grouped(path: Path, needs: tuple[str, ...]) -> Iterator[list[Row]]:
    """The rows of each study. They can lie far apart, so they are sorted in a temporary database on disk."""
    with closing(sqlite3.connect("", check_same_thread=False)) as database:
        database.execute("CREATE TABLE rows (study TEXT, number INTEGER, row TEXT)")
        seen: set[str] = set()
        for count, row in enumerate(_scan_rows(path), start=1):
            renaming = _renaming(tuple(row.cells))
            cells = {renaming.get(name, name): cell for name, cell in row.cells.items()}
            seen.update(name for name in cells if name in COLUMNS)
            problem = row.problem or _id_problem(cells.get("id", "" if "id" in seen else None))
            alone = not cells.get("id") or bool(_id_problem(cells["id"]))
            # In a malformed row the id's cell may hold other text, which must not reach the output.
            if alone or (row.problem and next(iter(cells)) != "id"):
                alone, cells["id"] = True, f"row {row.number}" if problem else str(count)
            key = json.dumps(count if alone else cells["id"])
            database.execute("INSERT INTO rows VALUES (?, ?, ?)", (key, row.number, json.dumps([cells, problem])))
        if needs and seen.isdisjoint(needs):
            raise InputError(f"{path} has no column named {' or '.join(needs)}.")
        ordered = database.execute(
            "SELECT MIN(number) OVER (PARTITION BY study) AS first, number, row FROM rows ORDER BY first, number"
        )
        for _, records in groupby(ordered, key=lambda record: record[0]):
            yield [Row(number, *json.loads(row)) for _, number, row in records]


def _id_problem(study_id: str | None) -> str:
    if study_id and _ROUNDED_NUMBER.fullmatch(study_id):
        return "a spreadsheet has rounded its id to scientific notation. Format the column as text and export again"
    return "it has no id" if study_id == "" else ""


def _study(rows: list[Row], folder: Path, need_sections: bool) -> Study:
    merged: dict[str, str] = {}
    views: dict[str, str] = {}
    for row in rows:
        if row.problem:
            raise InputError(f"{row.problem}.")
        view = _VIEWS.get(row.cells.get("view", "").lower(), "")
        images = _image_paths(row.cells.get("image", ""), folder)
        views |= dict.fromkeys(images, view if len(images) == 1 else "")
        for name, cell in row.cells.items():
            if name in COLUMNS and name != "image" and _differ(cell, merged.get(name, "")):
                raise InputError(f"row {row.number} has the same id but a different {name}.")
            merged[name] = merged.get(name) or cell
    texts = {name: merged.pop(name, "") for name in _TEXTS}
    if merged.get("report") and not all(texts.values()):
        try:
            sections = split_sections(merged["report"])
            texts = {name: text or sections[name] for name, text in texts.items()}
        except InputError:
            if need_sections and not (texts["findings"] or texts["impression"]):
                raise
    dropped = ("id", "patient_id", "image", "view", "report" if need_sections else "")
    return Study(
        id=merged["id"],
        patient_id=merged.get("patient_id", ""),
        images=tuple(views),
        views=tuple(views.values()),
        indication=texts["indication"],
        findings=texts["findings"],
        impression=texts["impression"],
        columns={name: cell for name, cell in merged.items() if name not in dropped},
    )


def _differ(one: str, other: str) -> bool:
    """Whether two cells say different things, letter case, spacing and a final full stop aside."""
    first, second = (normalize("NFKC", cell).casefold().rstrip(".").split() for cell in (one, other))
    return bool(first and second) and first != second


def _image_paths(cell: str, folder: Path) -> list[str]:
    """A cell holds one path, a JSON list, or paths between semicolons, bars or line breaks."""
    try:
        names = [str(name) for name in json.loads(cell)] if cell.startswith('["') else re.split(r"[;|\n]", cell)
    except ValueError:
        raise InputError("its list of images is not valid JSON.") from None
    return [str(folder / name.strip().replace("\\", "/")) for name in names if name.strip() not in ("", "[]")]
