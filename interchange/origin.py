"""The study that a draft was made from, as its films' DICOM headers give it."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from io import BytesIO
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_OID, UUID, uuid4, uuid5

from pydicom import Dataset, dcmread
from pydicom.multival import MultiValue

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.dicom import is_dicom, read_header
from cxr_report.imaging.files import check_file, film_name, reading
from cxr_report.pipelines.draft import draft_sections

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

Tags = dict[str, str]


@dataclass(frozen=True)
class Origin:
    """The films that a draft used.

    Attributes:
        headers: The tags of those that are DICOM, a frontal film's first. A tag that a film lacks is "".
        images: All that were given, as they were given.
    """

    headers: tuple[Tags, ...]
    images: tuple[object, ...]

    @classmethod
    def of(cls, images: object, films: Sequence[Mapping[str, Any]] = ()) -> "Origin":
        """`films` is the draft's account of `images`. Without it, all count as used."""
        given = tuple(images) if isinstance(images, list | tuple) else (images,)
        if len(films) != len(given):
            films = [{"used": True, "view": "frontal"}] * len(given)
        used = [(film["view"], _tags(image)) for film, image in zip(films, given, strict=True) if film["used"]]
        frontals = [tags for view, tags in used if tags and view == "frontal"]
        headers = (*frontals, *(tags for view, tags in used if tags and view != "frontal"))
        if len({tags["PatientID"] for tags in headers} - {""}) > 1:
            raise InputError("The films are of two patients, and a report is of one.")
        return cls(headers, given)

    def tag(self, keyword: str) -> str:
        """The value that the films of the study agree on, or "". Films of several studies agree on few."""
        values = {tags[keyword] for tags in self.headers} - {""}
        return values.pop() if len(values) == 1 else ""

    @property
    def study_date(self) -> str:
        """As 2024-05-31, or ""."""
        return iso_date(self.tag("StudyDate"))

    def key(self, study_id: str = "") -> UUID:
        """The same for the same films and id on every run. It gives nothing away to someone who lacks the films."""
        digests = sorted(map(_digest, self.images)) or [uuid4().hex]
        return uuid5(NAMESPACE_OID, json.dumps([study_id, digests]))


def report_key(study_key: UUID, draft: Mapping[str, Any], *more: object) -> UUID:
    """The same report gets the same UID, so one that is sent twice is stored once. An edited one gets another."""
    return uuid5(study_key, json.dumps([draft_sections(draft), draft["triples"], more]))


def iso_date(value: str) -> str:
    """A DICOM date, also as old archives punctuate it. "" for one that is no date."""
    try:
        return date.fromisoformat(value.replace(".", "-").replace("/", "-")).isoformat()
    except ValueError:
        return ""


def _tags(image: object) -> Tags | None:
    with reading(film_name(image)):
        header = _header(image)
        return None if header is None else {name: _text(header, name) for name in (*STUDY_TAGS, *INSTANCE_TAGS)}


def _header(image: object) -> Dataset | None:
    if isinstance(image, Dataset):
        return image
    if isinstance(image, bytes):
        return dcmread(BytesIO(image), stop_before_pixels=True) if image[128:132] == b"DICM" else None
    if not isinstance(image, str | os.PathLike):
        return None
    check_file(path := _path(image))
    return read_header(path) if is_dicom(path) else None


def _text(header: Dataset, keyword: str) -> str:
    value = header.get(keyword) or ""
    return ("\\".join(map(str, value)) if isinstance(value, MultiValue) else str(value)).strip(" \0")


def _path(image: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(image))  # noqa: PTH111 (Path.expanduser raises on a name such as "~1.dcm")


def _digest(image: object) -> str:
    if isinstance(image, str | os.PathLike):
        with suppress(InputError, OSError):
            check_file(_path(image))
            with _path(image).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        return ""  # The draft set it aside.
    if isinstance(image, Dataset):
        image = ascii(_tags(image)).encode() + image.get("PixelData", b"")
    return hashlib.sha256(image).hexdigest() if isinstance(image, bytes) else uuid4().hex
