"""Brings the rows of each study together."""

import json
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from cxr_report.clinical.errors import InputError, tell
from cxr_report.datasets_scripts.tables.cells import Row, column_name, is_code
from cxr_report.datasets_scripts.tables.headers import Layout
from cxr_report.datasets_scripts.tables.rows import scan_rows

CHEXPERT_PATH = re.compile(r"(?P<patient>patient\d+)/(?P<study>study\d+)/view\d+_(?:frontal|lateral)\.\w+$")

_ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)
# Rows that share one of these are not one study.
_NO_ID = re.compile(r"[\W_]*|unknown|unk|missing|pending|tbd|anon(?:ymous|ymi[sz]ed)?|redacted|x{3,}", re.IGNORECASE)


@contextmanager
def scratch_database(path: Path) -> Iterator[sqlite3.Connection]:
    """A temporary database on disk, for the rows of the file at `path`."""
    try:
        with closing(sqlite3.connect("", check_same_thread=False)) as database:
            yield database
    except sqlite3.OperationalError as error:
        raise InputError(
            f"{path} cannot be sorted in the temporary folder ({error}). Free some disk space, or set TMPDIR."
        ) from None


def grouped_rows(path: Path, needs: Sequence[str], quiet: bool) -> Iterator[tuple[str, list[Row]]]:
    """Each study's id and rows. They can lie far apart, so they are sorted in a temporary database on disk."""
    with scratch_database(path) as database:
        database.execute("CREATE TABLE rows (study TEXT, number INTEGER, row TEXT)")
        layouts: dict[tuple[str, ...], Layout] = {}
        for number, row in enumerate(scan_rows(path, quiet), start=1):
            row = _as_chexpert(row, path.parent)
            layout = layouts.setdefault(tuple(row.cells), Layout.of(list(row.cells)))
            study_id, problem = _identity(row, layout)
            record = [study_id, row.place, row.cells, problem, row.sheet]
            key = json.dumps(study_id or number)
            database.execute("INSERT INTO rows VALUES (?, ?, ?)", (key, number, json.dumps(record)))
        names = {header: name for layout in layouts.values() for header, name in layout.renamed.items()}
        for role in ("study_date", "addendum"):
            names |= {header: role for layout in layouts.values() for header in layout.roles.get(role, ())[:1]}
        others = list(dict.fromkeys(header for headers in layouts for header in headers if header not in names))
        if needs and {*names.values(), *map(column_name, others)}.isdisjoint(needs):
            raise InputError(f"{path} has no column named {' or '.join(needs)}. {_account(names, others)}".strip())
        plain = not others and all(column_name(header) == name for header, name in names.items())
        if names and not (quiet or plain):
            tell(f"{path.name}: {_account(names, others)}")

        ordered = database.execute(
            "SELECT MIN(number) OVER (PARTITION BY study) AS first, row FROM rows ORDER BY first, number"
        )
        for number, group in groupby(ordered, key=lambda found: found[0]):
            records = [json.loads(record) for _, record in group]
            study_id, rows = records[0][0], [Row(*record[1:]) for record in records]
            if not (study_id or rows[0].problem) and "id" in names.values():
                rows = [replace(rows[0], problem="it has no id")]
            yield study_id or (rows[0].place if rows[0].problem else str(number)), rows


def _as_chexpert(row: Row, folder: Path) -> Row:
    """CheXpert names the patient and the study only in a film's path, which starts above the table's own folder."""
    layout = Layout.of(list(row.cells))
    path = row.cells[layout.images[0]].replace("\\", "/") if layout.images else ""
    if not (named := CHEXPERT_PATH.search(path)):
        return row
    first, _, rest = path.partition("/")
    cells = row.cells | {layout.images[0]: path if (folder / first).is_dir() else rest}
    cells |= {} if layout.ids else {"id": f"{named['patient']}/{named['study']}"}
    cells |= {} if "patient_id" in layout.roles else {"patient_id": named["patient"]}
    return replace(row, cells=cells)


def _identity(row: Row, layout: Layout) -> tuple[str, str]:
    """A row's id or "", and its problem."""
    study_id = next((row.cells[header] for header in layout.ids if not _NO_ID.fullmatch(row.cells[header])), "")
    if row.problem:
        # Cells after the first may have shifted, and other text must not reach the output as an id.
        first = next(iter(row.cells.values()), "")
        return study_id if study_id == first and is_code(first) else "", row.problem
    if _ROUNDED_NUMBER.fullmatch(study_id):
        return "", "a spreadsheet has rounded its id to scientific notation. Format the column as text and export again"
    return study_id, ""


def _account(names: dict[str, str], others: list[str]) -> str:
    """Which column became what. A row with under two known headers may be a patient's, so the rest is not shown."""
    parts = [", ".join(f'"{header}" is {name}' for header, name in names.items())] if names else []
    if others and len(names) > 1:
        parts.append("Other columns: " + ", ".join(f'"{header}"' for header in others))
    if names and (missing := [name for name in ("id", "patient_id") if name not in names.values()]):
        parts.append(f"No column is {' or '.join(missing)}")
    return " ".join(f"{part}." for part in parts)
