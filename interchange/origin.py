"""The study that a draft was made from, as its films' DICOM headers give it."""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_OID, UUID, uuid4, uuid5

from pydicom import Dataset
from pydicom.datadict import dictionary_VR
from pydicom.multival import MultiValue

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.dicom.header import text
from cxr_report.imaging.dicom.visit import Visit
from cxr_report.imaging.files import check_file, film_name, reading
from cxr_report.imaging.read import dicom_header
from cxr_report.imaging.study import View
from cxr_report.interchange.outcomes import outcomes_of, report_sections

STUDY_TAGS = (
    "PatientName",
    "PatientID",
    "IssuerOfPatientID",
    "PatientBirthDate",
    "PatientSex",
    "StudyInstanceUID",
    "StudyDate",
    "StudyTime",
    "StudyID",
    "StudyDescription",
    "AccessionNumber",
    "ReferringPhysicianName",
)
INSTANCE_TAGS = ("SeriesInstanceUID", "SOPClassUID", "SOPInstanceUID")
_ISSUERS = ("IssuerOfPatientIDQualifiersSequence", "IssuerOfAccessionNumberSequence")

Tags = dict[str, str]


class Origin:
    """The films that a draft used.

    Attributes:
        images: All that were given, as they were given.
        headers: The tags of the used ones that are DICOM. The first is the frontal film's, whose study the report
            belongs to. A tag that a film lacks is "".
        issuers: That film's sequences that say who issued its patient ID and accession number.
        knows_character_set: False if that film's text is in none that can be told. It is then held as Latin-1, which
            gives the same bytes back.
        key: The same for the same films and `study_id` on every run. It gives nothing away to one who lacks the films.
    """

    def __init__(self, images: object, draft: Mapping[str, Any] | None = None, study_id: str = "") -> None:
        """Without a draft's account of `images`, all count as used."""
        self.images: tuple[Any, ...] = tuple(images) if isinstance(images, list | tuple) else (images,)
        self.study_id = study_id
        films = (draft or {}).get("films") or ()
        if len(films) != len(self.images):
            films = [{"used": True, "view": View.FRONTAL}] * len(self.images)
        visits, used = [], []
        for film, image in zip(films, self.images, strict=True):
            if (header := dicom_header(image)) is not None:
                with reading(film_name(image)):
                    known = _mend_text(header)
                    visits.append(Visit.of(header))
                    rank = (not header.get("StudyInstanceUID"), film["view"] != View.FRONTAL)
                    used += [(rank, _tags(header), _issuers(header), known)] if film["used"] else []
        if any(one.is_of_another_patient(other) for one, other in combinations(visits, 2)):
            raise InputError("The films are of two patients, by their DICOM tags, and a report is of one.")
        used.sort(key=lambda found: found[0])
        self.headers = [found[1] for found in used]
        self.issuers, self.knows_character_set = used[0][2:] if used else (Dataset(), True)
        self.key = uuid5(NAMESPACE_OID, json.dumps([study_id, sorted(map(_digest, self.images)) or [uuid4().hex]]))

    def tag(self, keyword: str) -> str:
        return self.headers[0][keyword] if self.headers else ""

    def report_key(self, draft: Mapping[str, Any], *more: object) -> UUID:
        """The same report gets the same UID, so one that is sent twice is stored once. An edited one gets another."""
        answers = [finding.certainty for finding in outcomes_of(draft)]
        return uuid5(self.key, json.dumps([report_sections(draft), draft["triples"], answers, more]))


def _mend_text(header: Dataset) -> bool:
    """Decode the study's tags again if Specific Character Set is missing or wrong. Returns whether the set is known.

    Text in a character set of one byte a letter is hardly ever valid UTF-8, so text that is valid is taken for it.
    """
    declared = text(header, "SpecificCharacterSet")
    values = {name: header.get_item(name).value for name in STUDY_TAGS if name in header}
    # Once it has been read, only a name still has its bytes.
    values = {name: getattr(value, "original_string", value) for name, value in values.items()}
    stored = {name: value for name, value in values.items() if isinstance(value, bytes) and not value.isascii()}
    if "2022" in declared or declared.startswith("GB"):
        return True
    is_utf8 = all(value.decode(errors="ignore").encode() == value for value in stored.values())
    if not is_utf8 and declared not in ("", "ISO_IR 6", "ISO_IR 192"):
        return True
    for name, value in stored.items():
        header.add_new(name, dictionary_VR(name), value.decode("utf-8" if is_utf8 else "latin-1"))
    return is_utf8


def _issuers(header: Dataset) -> Dataset:
    issuers = Dataset({header[name].tag: header[name] for name in _ISSUERS if header.get(name)})
    list(issuers.iterall())  # Decodes the items now, in the film's character set.
    return issuers


def _tags(header: Dataset) -> Tags:
    values = {name: header.get(name) or "" for name in (*STUDY_TAGS, *INSTANCE_TAGS)}
    return {
        name: ("\\".join(map(str, value)) if isinstance(value, MultiValue) else str(value)).strip(" \0")
        for name, value in values.items()
    }


def _digest(image: object) -> str:
    """A picture in memory has nothing to be known by, so each report of it is a new one."""
    if isinstance(image, str | os.PathLike):
        path = Path(os.path.expanduser(image))  # noqa: PTH111 (Path.expanduser raises on "~1.dcm")
        with suppress(InputError, OSError), path.open("rb") as file:
            check_file(path)
            return hashlib.file_digest(file, "sha256").hexdigest()
        return ""  # The draft set it aside.
    if isinstance(image, Dataset):
        with reading(film_name(image)):
            image = ascii(_tags(image)).encode() + image.get("PixelData", b"")
    return hashlib.sha256(image).hexdigest() if isinstance(image, bytes) else uuid4().hex
