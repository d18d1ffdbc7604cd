"""Whose film it is and when it was taken. These values are compared, and never reach a message."""

import math
import re
from dataclasses import dataclass
from datetime import date

from pydicom import Dataset

from cxr_report.imaging.dates import DAYS_IN, possible_dates, years
from cxr_report.imaging.dicom.header import text

_DATE_TAGS = ("StudyDate", "SeriesDate", "AcquisitionDate", "ContentDate")


@dataclass(frozen=True, repr=False)
class Visit:
    """What one file's header says. Whatever it leaves blank is empty or None, and contradicts nothing.

    Attributes:
        name: The words of the patient's name, since systems order and separate them differently.
        age: In years. NaN where the header gives an age or birth date and neither can be read.
    """

    patient_id: str
    name: frozenset[str]
    born: date | None
    age: float | None
    study_uid: str
    day: date | None

    @classmethod
    def of(cls, header: Dataset) -> "Visit":
        born = max(possible_dates(text(header, "PatientBirthDate")), default=None)
        day = next((days[0] for keyword in _DATE_TAGS if len(days := possible_dates(text(header, keyword))) == 1), None)
        age = years(text(header, "PatientAge"))
        if age is None and born:
            age = ((day or date.today()) - born).days / DAYS_IN["Y"]
        # Anonymisers blank a birth date with zeros.
        elif age is None and (text(header, "PatientAge") or text(header, "PatientBirthDate").strip("0.-/")):
            age = math.nan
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
