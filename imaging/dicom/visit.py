"""Whose film it is and when it was taken. These values are compared, and never reach a message."""

import re
from dataclasses import dataclass
from datetime import date

from pydicom import Dataset

from cxr_report.imaging.dicom.header import text

_DATE_TAGS = ("StudyDate", "SeriesDate", "AcquisitionDate", "ContentDate")
_DAYS_IN = {"D": 1, "W": 7, "M": 365.25 / 12, "Y": 365.25}


@dataclass(frozen=True, repr=False)
class Visit:
    """What one file's header says. Whatever it leaves blank is empty or None, and contradicts nothing.

    Attributes:
        name: The words of the patient's name, since systems order and separate them differently.
        age: In years.
    """

    patient_id: str
    name: frozenset[str]
    born: date | None
    age: float | None
    study_uid: str
    day: date | None

    @classmethod
    def of(cls, header: Dataset) -> "Visit":
        born = _date(header, "PatientBirthDate")
        day = next(filter(None, (_date(header, keyword) for keyword in _DATE_TAGS)), None)
        age = years(text(header, "PatientAge"))
        if age is None and born:
            age = ((day or date.today()) - born).days / _DAYS_IN["Y"]
        name = frozenset(re.findall(r"[^\W_]+", text(header, "PatientName")))
        return cls(text(header, "PatientID"), name, born, age, text(header, "StudyInstanceUID"), day)

    def is_of_another_patient(self, other: "Visit") -> bool:
        """Names and birth dates count too, since an export may blank every patient ID or give all the same one."""
        pairs = ((self.patient_id, other.patient_id), (self.born, other.born))
        same_name = self.name <= other.name or other.name <= self.name
        return not same_name or any(mine and theirs and mine != theirs for mine, theirs in pairs)

    def is_of_another_day(self, other: "Visit") -> bool:
        """Some devices start a study for each view, and midnight may fall between the two."""
        if not (self.day and other.day) or (self.study_uid and self.study_uid == other.study_uid):
            return False
        return abs((self.day - other.day).days) > 1


def years(age: str) -> float | None:
    """An age such as "045Y", "6 months", "7 y.o." or "45" in years, or None if the text is no age."""
    match = re.fullmatch(r"(\d+(?:\.\d+)?)[ -]?(?:([DWMY]).*|\|.*)?", age.strip().upper().replace(",", "."))
    return float(match[1]) * _DAYS_IN[match[2] or "Y"] / _DAYS_IN["Y"] if match else None


def _date(header: Dataset, keyword: str) -> date | None:
    try:
        return date.fromisoformat(re.sub(r"\D", "", text(header, keyword))[:8])
    except ValueError:
        return None
