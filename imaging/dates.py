"""Dates and ages as DICOM tags, tables and people write them, and the check that a patient is an adult."""

import re
from collections.abc import Iterator, Mapping
from datetime import date, datetime, timedelta

from dateutil import parser
from dateutil.relativedelta import relativedelta

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.files import OVERRULE

# The age of the youngest patients that the bundled model learnt from.
ADULT_AGE = 16
ADULTS_ONLY = f"and the model knows adults only. {OVERRULE}."
CHILD = f"the patient is a child (under {ADULT_AGE}), {ADULTS_ONLY}"
DAYS_IN = {"D": 1, "W": 7, "M": 365.25 / 12, "Y": 365.25}

_EXCEL_SERIAL = re.compile(r"(\d{5})(?:[.,]\d+)?")
_EXCEL_EPOCH = date(1899, 12, 30)
_AGE = re.compile(
    r"(?P<under><|≤|UNDER)?[>≥=~ ]*(?P<number>\d+(?:\.\d+)?)(?:\+| ?(?:-|TO) ?\d+)?[ -]?(?:(?P<unit>[DWMY]).*)?"
)
# A lone M after a number is left, since in "18M" it may be months.
_SEX = re.compile(r"[/, ]*(?<![A-Z])(?:F|FEMALE|MALE)(?![A-Z])[/, ]*|[/,] ?M$|^M[/, ]*")
_OLDEST = 130
# Each matches the letters of a header, in lower case.
_AGE_HEADER = re.compile("(?:patient|pat|pt|subject|current)?s?(?:(?:sex|gender)(?:and)?)?age(?!n[tcd]|ing|of(?!p)).*")
_BIRTH_HEADER = re.compile("dob|birthdate|dateofbirth")
_DATE_HEADER = re.compile("(?:study|exam)date")
_UNIT_IN_HEADER = re.compile(r"(?:mo|month|wk|week|day)s?\W*$", re.IGNORECASE)
_NO_VALUE = re.compile(r"[-\u2013\u2014.? ]*|none|nan|nat|<na>", re.IGNORECASE)


class _Past(parser.parserinfo):
    """Takes a year of two digits for the last such year that has begun."""

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        year = super().convertyear(year, century_specified)
        return year - 100 if year > date.today().year and not century_specified else year


def possible_dates(text: str) -> list[date]:
    """Every day that a text may mean, earliest first, and none if it is no date.

    "01/02/2024" gives two days, and "1950" gives that year's first and last. A number of five digits is Excel's.
    """
    text = text.strip().removesuffix(".0")  # A data frame makes floats of 20240531.
    if serial := _EXCEL_SERIAL.fullmatch(text):
        return [_EXCEL_EPOCH + timedelta(int(serial[1]))]
    orders = (False,) if text[:4].isdigit() else (False, True)
    # The parser takes what a text leaves out from a default, so these show a missing year and span a missing day.
    defaults = (datetime.min, datetime.max)
    try:
        days = {
            parser.parse(text, _Past(), dayfirst=order, default=default, ignoretz=True).date()
            for order in orders
            for default in defaults
        }
    except (ValueError, OverflowError):
        return []
    return sorted(days) if min(days).year > 1800 else []


def years(age: str, unit: str = "Y") -> float | None:
    """The lowest age in years that a text allows, or None if it is no age.

    >>> [years(age) for age in ("045Y", "6 months", "5F", "<1", "20-29", "newborn")]
    [45.0, 0.5, 5.0, 0.0, 20.0, None]

    Args:
        unit: The key of `DAYS_IN` for a number that has no unit of its own.
    """
    match = _AGE.fullmatch(_SEX.sub("", re.sub(r"(?<=\d),(?=\d)", ".", age.strip().upper())))
    if not match:
        return None
    found = 0.0 if match["under"] else float(match["number"]) * DAYS_IN[match["unit"] or unit] / DAYS_IN["Y"]
    return found if found <= _OLDEST else None


def check_adult(columns: Mapping[str, object]) -> None:
    """Refuse a table's or data set's row whose age or birth date may be a child's, or cannot be read."""
    if is_child(columns):
        raise InputError(f"By the age or birth date given with it, {CHILD}")


def is_child(columns: Mapping[str, object]) -> bool:
    """Whether a row's age or birth date may be a child's. With a birth date and no `study_date`, the age is today's.

    Raises:
        InputError: The row has one that cannot be read.
    """
    ages = []
    for header, cell in _cells(columns, _AGE_HEADER):
        unit = _UNIT_IN_HEADER.search(header)
        # Under "Age/Sex", the M of "45M" is not for months.
        written = re.sub("(?i)[/, ]*(?<![a-z])m$", "", cell) if re.search("(?i)sex|gender", header) else cell
        if (age := years(written, unit[0][0].upper() if unit else "Y")) is None:
            raise InputError(f'The cell under "{header}" cannot be read as an age, {ADULTS_ONLY}')
        ages.append(age)
    if births := _dates(columns, _BIRTH_HEADER):
        ages.append(relativedelta(min(_dates(columns, _DATE_HEADER), default=date.today()), max(births)).years)
    return min(ages, default=ADULT_AGE) < ADULT_AGE


def _dates(columns: Mapping[str, object], headers: re.Pattern[str]) -> list[date]:
    found = []
    for header, cell in _cells(columns, headers):
        if not (days := possible_dates(cell)):
            raise InputError(f'The cell under "{header}" cannot be read as a date, {ADULTS_ONLY}')
        found += days
    return found


def _cells(columns: Mapping[str, object], headers: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    """Each such header with its value. Where a study's rows differ, their values stand between bars."""
    for header, value in columns.items():
        if headers.fullmatch(re.sub("[^a-z]", "", str(header).lower())):
            yield from ((header, cell) for cell in str(value).split("|") if not _NO_VALUE.fullmatch(cell))
