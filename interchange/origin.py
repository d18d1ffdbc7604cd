"""The study that a draft was made from, as its films' DICOM headers give it."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_OID, UUID, uuid4, uuid5

from pydicom import Dataset
from pydicom.multival import MultiValue

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.dicom.visit import Visit
from cxr_report.imaging.files import check_file, film_name, reading
from cxr_report.imaging.read import dicom_header
from cxr_report.imaging.study import View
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


@dataclass(frozen=True, repr=False)
class Origin:
    """The films that a draft used.

    Attributes:
        headers: The tags of those that are DICOM. The first is the frontal film's, whose study the report belongs to.
            A tag that a film lacks is "".
        images: All that were given, as they were given.
    """

    headers: tuple[Tags, ...]
    images: tuple[Any, ...]

    @classmethod
    def of(cls, images: object, films: Sequence[Mapping[str, Any]] = ()) -> "Origin":
        """`films` is the draft's account of `images`. Without it, all count as used."""
        given = tuple(images) if isinstance(images, list | tuple) else (images,)
        if len(films) != len(given):
            films = [{"used": True, "view": View.FRONTAL}] * len(given)
        visits, used = [], []
        for film, image in zip(films, given, strict=True):
            if (header := dicom_header(image)) is not None:
                with reading(film_name(image)):
                    visits.append(Visit.of(header))
                    used += [(film["view"] != View.FRONTAL, _tags(header))] if film["used"] else []
        if any(one.is_of_another_patient(other) for one, other in combinations(visits, 2)):
            raise InputError("The films are of two patients, by their DICOM tags, and a report is of one.")
        used.sort(key=lambda found: (not found[1]["StudyInstanceUID"], found[0]))
        return cls(tuple(tags for _, tags in used), given)

    def tag(self, keyword: str) -> str:
        return self.headers[0][keyword] if self.headers else ""

    def key(self, study_id: str = "") -> UUID:
        """The same for the same films and id on every run. It gives nothing away to someone who lacks the films."""
        digests = sorted(map(_digest, self.images)) or [uuid4().hex]
        return uuid5(NAMESPACE_OID, json.dumps([study_id, digests]))


def report_key(study_key: UUID, draft: Mapping[str, Any], *more: object) -> UUID:
    """The same report gets the same UID, so one that is sent twice is stored once. An edited one gets another."""
    return uuid5(study_key, json.dumps([draft_sections(draft), draft["triples"], more]))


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
