"""A user's table as studies."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unicodedata import normalize

from cxr_report.clinical.errors import InputError, tell
from cxr_report.clinical.sections import split_sections
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables.cells import COLUMNS, Row, column_name
from cxr_report.datasets_scripts.tables.grouping import grouped_rows
from cxr_report.datasets_scripts.tables.headers import SECTIONS, Layout, role_of
from cxr_report.imaging.dates import possible_dates
from cxr_report.imaging.not_chest import unknown_view

JOINED_BY = "films joined by"
"""A column of a study whose rows have only a number in common that may be many patients'. It holds that header."""

_VIEWS = {
    **dict.fromkeys(("frontal", "pa", "ap"), "frontal"),
    **dict.fromkeys(("lateral", "lat", "ll", "rl"), "lateral"),
}
_VIEW_IN_HEADER = re.compile(f"^({'|'.join(_VIEWS)})(?!th)|({'|'.join(_VIEWS)})$")
# Rows that differ in one of these are not one study, whatever their id.
_TELLING = ("patient_id", "patient_name", "birth_date", "accession", "study_uid")
_MAX_LABEL_WORDS = 4
_DASHES = "-\u2013\u2014.?"
_NO_ADDENDUM = re.compile(r"no?|false|0", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


@dataclass(frozen=True)
class BadStudy:
    """A study that could not be read. `error` names the file and the cause."""

    id: str
    error: str
    columns: dict[str, str] = field(default_factory=dict)


def read_studies(path: str | Path, **options: Any) -> Iterator[Study]:
    """The studies of `scan_studies`, where the first bad one raises `InputError`."""
    for study in scan_studies(path, **options):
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
    warned = quiet
    for study_id, rows in grouped_rows(path, tuple(needs), quiet):
        try:
            study = _study(study_id, rows, path.absolute().parent, need_sections)
        except InputError as error:
            place = next((row for row in rows if row.problem), rows[0]).place
            yield BadStudy(study_id, f"{path}, {place}: {error}")
            continue
        if JOINED_BY in study.columns and not warned:
            tell(f"{path.name}: {weakly_joined('films', study)}")
            warned = True
        yield study


def weakly_joined(films: str, study: Study) -> str:
    """What to tell the user of a study that has `JOINED_BY`."""
    return (
        f'{films} were joined by an id of "{study.id}" under "{study.columns[JOINED_BY]}", which scanners give to many '
        "patients. Add a column for the patient or accession number, or rename this one `id` if it is unique."
    )


def given_dates(columns: Mapping[str, str]) -> dict[str, str]:
    """A study's `birth_date` and `study_date` as written, whatever their headers."""
    roles = Layout.of(list(columns)).roles
    return {
        name: next(filter(None, map(columns.get, roles.get(name, ()))), "") for name in ("birth_date", "study_date")
    }


def stated_date(columns: Mapping[str, str]) -> str:
    """The study's date as 2024-05-31, or as written if it may be two days, as 01/02/2024 may. Else ""."""
    cell = given_dates(columns)["study_date"].partition("|")[0]
    days = possible_dates(cell)
    return str(days[0]) if len(days) == 1 else re.sub(r" \d\d?:.*", "", cell) if days else ""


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
    layout = Layout.of(list(rows[0].cells))
    by_number_alone = layout.ids and layout.ids[0] in layout.roles.get("study_number", ()) and not _telling(rows[0])
    if by_number_alone and len(views) > len(_images(rows[0], "", folder)):
        merged[JOINED_BY] = layout.ids[0]
    addenda = [cell for row in rows for header, cell in row.cells.items() if role_of(header) == "addendum"]
    texts = _sections(merged, addenda, need_sections)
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
        report=merged.get("report", ""),
    )


def _named(row: Row) -> dict[str, str]:
    """The cells under our names, and any others under their own. In ours, a dash stands for nothing."""
    renamed = Layout.of(list(row.cells)).renamed
    ours = {name: row.cells[header] if row.cells[header].strip(_DASHES) else "" for header, name in renamed.items()}
    return {column_name(header): cell for header, cell in row.cells.items() if header not in renamed} | ours


def _telling(row: Row) -> dict[str, str]:
    """The cells that say whose study it is, or which."""
    return {column_name(header): cell for header, cell in row.cells.items() if cell and role_of(header) in _TELLING}


def _check_one_study(rows: list[Row]) -> None:
    seen: dict[str, str] = {}
    films: dict[str, set[str]] = {}
    for row in rows:
        layout, named = Layout.of(list(row.cells)), _named(row)
        cells = {name: named.get(name, "") for name in COLUMNS if name not in ("id", "image")}
        cells = _telling(row) | cells | {"date": stated_date(row.cells)}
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


def _sections(cells: Mapping[str, str], addenda: list[str], need_sections: bool) -> dict[str, str]:
    """The report fills the sections that are empty, or that hold a mere label such as "No Finding".

    The findings then gain each sentence that would be lost: those of the addenda, and any more that the report has.
    """
    texts = {name: cells.get(name, "") for name in SECTIONS}
    wanted = [name for name, text in texts.items() if not text or (name != "indication" and _is_label(text))]
    later = [text for text in addenda if not _NO_ADDENDUM.fullmatch(text)]
    try:
        sections = split_sections(cells["report"]) if cells.get("report") else dict.fromkeys(SECTIONS, "")
    except InputError:
        if "findings" in wanted and not texts["impression"]:
            if need_sections:
                raise
            later = [cells["report"], *later] if texts["findings"] or later else []
    else:
        texts |= {name: sections[name] or texts[name] for name in wanted}
        later.insert(0, sections["findings"])
    said = {_spelling(sentence) for text in texts.values() for sentence in _SENTENCE_END.split(text)}
    for sentence in (sentence for text in later for sentence in _SENTENCE_END.split(text)):
        if (spelt := _spelling(sentence)) and spelt not in said:
            said.add(spelt)
            before = texts["findings"].rstrip(".")
            texts["findings"] = f"{before}. {sentence}" if before else sentence
    return texts


def _spelling(sentence: str) -> str:
    return re.sub(r"[\W_]", "", sentence.casefold())


def _is_label(text: str) -> bool:
    return not text.endswith(".") and all(len(part.split()) <= _MAX_LABEL_WORDS for part in text.split("|"))


def _images(row: Row, view: str, folder: Path) -> dict[str, str]:
    """Each image's view, which its column's header or else the row gives, or ""."""
    cells = {header: _image_paths(row.cells[header], folder) for header in Layout.of(list(row.cells)).images}
    views: dict[str, str] = {}
    for header, paths in cells.items():
        named = _VIEW_IN_HEADER.search(header.lower())
        alone = sum(map(len, cells.values())) == 1
        own = _VIEWS[named[0]] if named else _VIEWS.get(view.lower(), "") if alone else ""
        views |= dict.fromkeys(paths, own or unknown_view(view) or "")
    return views


def _image_paths(cell: str, folder: Path) -> list[str]:
    """A cell holds one path, a JSON list, or paths between semicolons, bars or line breaks."""
    whole = folder / cell.replace("\\", "/")
    if ";" in cell and os.path.isfile(whole):  # noqa: PTH113 (Path.is_file raises on a long name)
        return [str(whole)]
    try:
        names = [str(name) for name in json.loads(cell)] if cell.startswith('["') else re.split(r"[;|\n]", cell)
    except ValueError:
        raise InputError("its list of images is not valid JSON.") from None
    return [str(folder / name.strip().replace("\\", "/")) for name in names if name.strip() not in ("", "[]", "-")]
