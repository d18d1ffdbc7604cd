"""A user's table as studies."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from unicodedata import normalize

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.sections import split_sections
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables.cells import COLUMNS, Row, column_name
from cxr_report.datasets_scripts.tables.grouping import grouped_rows
from cxr_report.datasets_scripts.tables.headers import SECTIONS, Layout

_VIEWS = {
    **dict.fromkeys(("frontal", "pa", "ap"), "frontal"),
    **dict.fromkeys(("lateral", "lat", "ll", "rl"), "lateral"),
}
_VIEW_IN_HEADER = re.compile(f"^({'|'.join(_VIEWS)})(?!th)|({'|'.join(_VIEWS)})$")
# Rows that differ in one of these are not one study, whatever their id.
_TELLING = ("patient_id", "patient_name", "birth_date", "accession", "study_uid")
_YEAR_FIRST = re.compile(r"((?:19|20)\d\d)([-/.]?)(\d\d)\2(\d\d)")
_OTHER_DATE = re.compile(r"\d\d?[-/. ](?:\d\d?|[A-Za-z]{3,9})[-/. ]\d\d(?:\d\d)?|[A-Za-z]{3,9}\.? \d\d?,? \d{4}")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_MAX_LABEL_WORDS = 4
_DASHES = "-\u2013\u2014.?"


@dataclass(frozen=True)
class BadStudy:
    """A study that could not be read. `error` names the file and the cause."""

    id: str
    error: str
    columns: dict[str, str] = field(default_factory=dict)


def read_studies(path: str | Path) -> Iterator[Study]:
    """The studies of `scan_studies`, where the first bad one raises `InputError`."""
    for study in scan_studies(path):
        if isinstance(study, BadStudy):
            raise InputError(study.error)
        yield study


def scan_studies(
    path: str | Path, *, needs: Iterable[str] = (), need_sections: bool = True, quiet: bool = False
) -> Iterator[Study | BadStudy]:
    """Every study of a table, good or bad, in order of first appearance and in flat memory.

    Rows with one `id` are one study. With no `id` column, each row is a study, numbered from 1.

    Args:
        needs: Columns of which the table must have at least one.
        need_sections: Whether a `report` that cannot be split makes its study bad. If not, `report` stays in `columns`.
        quiet: Do not say on standard error which column became what.
    """
    path = Path(path)
    for study_id, rows in grouped_rows(path, tuple(needs), quiet):
        try:
            yield _study(study_id, rows, path.absolute().parent, need_sections)
        except InputError as error:
            place = next((row for row in rows if row.problem), rows[0]).place
            yield BadStudy(study_id, f"{path}, {place}: {error}")


def stated_date(columns: Mapping[str, str]) -> str:
    """The study's date: 2024-05-31 if the year comes first, and else as written, since 01/02 can be either month."""
    cell = next(filter(None, (columns[header] for header in Layout.of(list(columns)).roles.get("date", ()))), "")
    return _day(cell)


def _day(cell: str) -> str:
    if parts := _YEAR_FIRST.match(cell):
        try:
            return date(int(parts[1]), int(parts[3]), int(parts[4])).isoformat()
        except ValueError:
            return ""
    return written[0] if (written := _OTHER_DATE.match(cell)) else ""


def stated_age(columns: Mapping[str, str]) -> int | None:
    """In years, from a birth date and the study's date or today's. Unless the year comes first, it alone counts."""
    cell = next(filter(None, (columns[name] for name in Layout.of(list(columns)).roles.get("birth_date", ()))), "")
    born, day = _day(cell), stated_date(columns) or date.today().isoformat()
    if born[:4].isdigit() and day[:4].isdigit():
        return (int(day.replace("-", "")) - int(born.replace("-", ""))) // 10_000
    first, last = (_YEAR.search(text) for text in (born or cell, day))
    return int(last[0]) - int(first[0]) if first and last else None


def merged_cells(rows: Sequence[Mapping[str, str]]) -> dict[str, str]:
    """Several rows of one study as one. Where they differ, as with a finding a row, the values stand between bars."""
    values: dict[str, list[str]] = {}
    for name, cell in (item for row in rows for item in row.items()):
        kept = values.setdefault(name, [])
        if cell and all(_differ(cell, other) for other in kept):
            kept.append(cell)
    return {name: "|".join(kept) for name, kept in values.items()}


def _study(study_id: str, rows: list[Row], folder: Path, need_sections: bool) -> Study:
    if bad := next((row for row in rows if row.problem), None):
        raise InputError(f"{bad.problem}.")
    if len(rows) > 1:
        _check_one_study(rows)
    views: dict[str, str] = {}
    named = list(map(_named, rows))
    for row, cells in zip(rows, named, strict=True):
        views |= _images(row, cells.get("view", ""), folder)
    merged = merged_cells(named)
    texts = _sections(merged, need_sections)
    dropped = ("id", "patient_id", "image", "view", *SECTIONS, "report" if need_sections else "")
    return Study(
        id=study_id,
        patient_id=merged.get("patient_id", ""),
        images=tuple(views),
        views=tuple(views.values()),
        indication=texts["indication"],
        findings=texts["findings"],
        impression=texts["impression"],
        columns={name: cell for name, cell in merged.items() if name not in dropped},
    )


def _named(row: Row) -> dict[str, str]:
    """The cells under our names, and any others under their own. In ours, a dash stands for nothing."""
    renamed = Layout.of(list(row.cells)).renamed
    ours = {name: row.cells[header] if row.cells[header].strip(_DASHES) else "" for header, name in renamed.items()}
    return {column_name(header): cell for header, cell in row.cells.items() if header not in renamed} | ours


def _check_one_study(rows: list[Row]) -> None:
    seen: dict[str, str] = {}
    films: dict[str, set[str]] = {}
    for row in rows:
        layout, named = Layout.of(list(row.cells)), _named(row)
        cells = {name: named.get(name, "") for name in COLUMNS if name not in ("id", "image")}
        telling = (header for role in _TELLING for header in layout.roles.get(role, ()))
        cells |= {column_name(header): row.cells[header] for header in telling if column_name(header) not in cells}
        cells["date"] = stated_date(row.cells)
        films.setdefault(row.sheet, set()).update(filter(None, (row.cells[header] for header in layout.images)))
        for name, cell in cells.items():
            if _differ(cell, seen.get(name, "")):
                raise InputError(f"{row.place} has the same id but a different {name}. Give each study its own id.")
            seen[name] = seen.get(name) or cell
    # Ids often start again on each sheet.
    if len({frozenset(listed) for listed in films.values() if listed}) > 1:
        raise InputError(f"{rows[-1].place} has the same id but a different image. Give each study its own id.")


def _differ(one: str, other: str) -> bool:
    """Whether two cells say different things, letter case, spacing and a final full stop aside."""
    first, second = (normalize("NFKC", cell).casefold().rstrip(".").split() for cell in (one, other))
    return bool(first and second) and first != second


def _sections(cells: Mapping[str, str], need_sections: bool) -> dict[str, str]:
    """The report fills the sections that are empty, or that hold a mere label such as "No Finding"."""
    texts = {name: cells.get(name, "") for name in SECTIONS}
    wanted = [name for name, text in texts.items() if not text or (name != "indication" and _is_label(text))]
    if not (cells.get("report") and wanted):
        return texts
    try:
        sections = split_sections(cells["report"])
    except InputError:
        if texts["impression"] or "findings" not in wanted:
            return texts
        if need_sections:
            raise
        return texts | {"findings": texts["findings"] and f"{texts['findings']}. {cells['report']}"}
    return texts | {name: sections[name] or texts[name] for name in wanted}


def _is_label(text: str) -> bool:
    return not text.endswith(".") and all(len(part.split()) <= _MAX_LABEL_WORDS for part in text.split("|"))


def _images(row: Row, view: str, folder: Path) -> dict[str, str]:
    """Each image's view, which its column's header or else the row gives, or ""."""
    cells = {header: _image_paths(row.cells[header], folder) for header in Layout.of(list(row.cells)).images}
    views: dict[str, str] = {}
    for header, paths in cells.items():
        named = _VIEW_IN_HEADER.search(header.lower())
        alone = sum(map(len, cells.values())) == 1
        views |= dict.fromkeys(paths, _VIEWS[named[0]] if named else _VIEWS.get(view.lower(), "") if alone else "")
    return views


def _image_paths(cell: str, folder: Path) -> list[str]:
    """A cell holds one path, a JSON list, or paths between semicolons, bars or line breaks."""
    try:
        names = [str(name) for name in json.loads(cell)] if cell.startswith('["') else re.split(r"[;|\n]", cell)
    except ValueError:
        raise InputError("its list of images is not valid JSON.") from None
    return [str(folder / name.strip().replace("\\", "/")) for name in names if name.strip() not in ("", "[]", "-")]
