"""xlsx."""

import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.tables.cells import Row, cell_text
from cxr_report.datasets_scripts.tables.grid import HEADER_SEARCH_ROWS, Line, grid_rows, header_index, header_score
from cxr_report.datasets_scripts.tables.headers import CONTENT, Layout

MAX_WORKBOOK_BYTES = 2**30
EXCEL_DIGITS = 15


def read_workbook(path: Path, tell: Callable[[str], None]) -> Iterator[Row]:
    """The rows of every visible sheet that holds a table. `tell` hears of any other that is not empty."""
    from openpyxl import load_workbook

    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise InputError(f"{path} unpacks to more than {MAX_WORKBOOK_BYTES >> 30} GB. Save it as CSV.")
    with closing(load_workbook(path, read_only=True, data_only=True)) as workbook:
        tops = {sheet.title: list(islice(_lines(sheet), HEADER_SEARCH_ROWS)) for sheet in workbook.worksheets}
        visible = {title: top for title, top in tops.items() if top and workbook[title].sheet_state == "visible"}
        tables = _tables(path, visible)
        for title, top in tops.items():
            if title in tables:
                yield from grid_rows(path, _lines(workbook[title]), tell, title if len(tables) > 1 else "")
            elif title in visible:
                tell(f"sheet {title} holds no studies, and is not read.")
            elif top:
                tell(f"sheet {title} is hidden, and is not read. Unhide it if it holds studies.")


def _tables(path: Path, tops: dict[str, list[Line]]) -> list[str]:
    """The sheets with films or reports, or else the best table. Notes and totals are narrower than any of them."""
    headers = {title: top[header_index(top)].cells for title, top in tops.items()}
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


def _lines(sheet: Any) -> Iterator[Line]:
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
