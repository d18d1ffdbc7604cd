"""A table's cells as text."""

import json
import math
import re
from dataclasses import dataclass, field
from datetime import datetime, time
from functools import lru_cache

COLUMNS = ("id", "patient_id", "image", "indication", "findings", "impression", "report", "modality", "institution")

# How databases, R, pandas and spreadsheets write that there is no value.
_NO_VALUE = re.compile(
    r"[(<\[]?(?:null|none|na|n/a|nan|nat)[)>\]]?|\\N|#(?:n/a|null!|ref!|value!|name\?|div/0!|num!)", re.IGNORECASE
)


@dataclass(frozen=True)
class Row:
    """A row's cells under their headers as written, or why they cannot be trusted.

    Attributes:
        place: Where an editor shows it, such as "row 3" or "sheet May, row 3".
    """

    place: str
    cells: dict[str, str] = field(default_factory=dict)
    problem: str = ""
    sheet: str = ""


@lru_cache(maxsize=1024)
def column_name(header: str) -> str:
    """Lower case with single spaces. "Patient ID" is `patient_id`."""
    name = " ".join(header.replace("\ufeff", "").lower().split())
    joined = re.sub("[ -]", "_", name)
    return joined if joined in COLUMNS else name


def cell_text(value: object) -> str:
    """A typed value as text: 7.0 is "7", a missing value or NULL is "", and a list or mapping is JSON."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    text = str(value).replace("\r\n", "\n").replace("\xa0", " ").replace("\0", "").strip()
    return "" if _NO_VALUE.fullmatch(text) else text


def is_code(cell: str) -> bool:
    """Whether a cell looks like an id rather than words."""
    return any(map(str.isdigit, cell)) and len(cell.split()) == 1 and not cell.endswith((".", ":", ")"))


def is_prose(cell: str) -> bool:
    """Whether a cell looks like part of a report rather than an id."""
    return len(re.findall(r"(?:^|\s)[^\W\d_]{2}", cell)) > 1 or cell.endswith((".", ":")) or ": " in cell


def shape(cell: str) -> str:
    """What the ids of one system have in common: CR-0071 and DX-12 are both A-9."""
    return re.sub(r"[^\W\d]+", "A", re.sub(r"\d+", "9", cell))
