"""A folder of DICOM files, grouped by study from the headers alone."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from cxr_report.clinical.errors import InputError, tell
from cxr_report.imaging.dicom import holds_no_image, is_dicom, read_header
from cxr_report.imaging.dicom.visit import Visit
from cxr_report.imaging.files import (
    DAMAGED,
    DICOM_SUFFIXES,
    PICTURE_SUFFIXES,
    check_file,
    check_path,
    film_name,
    reading,
)

# Any other suffix may be part of a patient's name, so it is not shown.
_KINDS = {
    **dict.fromkeys(PICTURE_SUFFIXES, "PNG, JPEG or other pictures (to draft them, list them in a table)"),
    **dict.fromkeys((".zip", ".gz", ".tgz", ".tar", ".7z", ".rar", ".iso"), "archives (to draft them, unpack them)"),
}


@dataclass
class DicomStudy:
    """The images of one study, or one file that could not be put in a study.

    Attributes:
        id: The study UID. A file without one gets its name and a digest of its place, which is the same on every run.
        error: Why the study cannot be drafted, naming the file. Empty where the headers are sound.
        day: The study's date, where a header gives it.
    """

    id: str
    study_uid: str = ""
    accession_number: str = ""
    paths: list[Path] = field(default_factory=list)
    error: str = ""
    day: date | None = None


def dicom_studies(folder: str | os.PathLike[str]) -> Iterator[DicomStudy]:
    """Yield the studies at any depth under `folder`, in a fixed order.

    Files that are not DICOM, and DICOM objects that are not images, are counted on standard error. Empty and
    unreadable ones come with an `error`.
    """
    root = Path(folder)
    if not root.is_dir():
        raise InputError("There is no such folder.")
    studies: dict[str, DicomStudy] = {}
    visits: dict[str, set[Visit]] = {}
    passed_over: Counter[str] = Counter()
    for path in _files(root, set()):
        digest = hashlib.sha256(os.fsencode(path.relative_to(root))).hexdigest()[:8]
        own_id = f"{film_name(path)}-{digest}"
        try:
            with reading(film_name(path)):
                tags = _study_tags(path)
        except InputError as error:
            studies[own_id] = DicomStudy(own_id, paths=[path], error=str(error))
            continue
        if isinstance(tags, str):
            passed_over[tags] += 1
            continue
        visit, accession_number = tags
        study = studies.setdefault(visit.study_uid or own_id, DicomStudy(visit.study_uid or own_id, visit.study_uid))
        study.paths.append(path)
        study.accession_number, study.day = study.accession_number or accession_number, study.day or visit.day
        if any(map(visit.is_of_another_patient, visits.setdefault(study.id, set()))):
            study.error = f"{film_name(path)}: it shares its study UID with a file of another patient."
        else:
            visits[study.id].add(visit)
    if passed_over:
        tell("Files passed over: " + "; ".join(f"{kind}: {count}" for kind, count in passed_over.most_common()) + ".")
    yield from studies.values()


def _files(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Follow links once each. A folder that cannot be listed is yielded itself, so that it is reported."""
    seen.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if path.name.startswith("._"):  # macOS's companion files
            continue
        if not path.is_dir() or not os.access(path, os.R_OK | os.X_OK):
            yield path
        elif path.resolve() not in seen:
            yield from _files(path, seen)


def _study_tags(path: Path) -> tuple[Visit, str] | str:
    """What the header says, and its accession number, or the kind of a file to pass over."""
    if path.is_dir():
        raise InputError("no permission to read the folder")
    if not (path.is_file() and is_dicom(path)):
        # Archives give their files any suffix or none, so a copy that failed is known only by being empty.
        empty = path.is_file() and not path.stat().st_size and not path.name.startswith(".")
        if not (empty or path.suffix.lower() in DICOM_SUFFIXES or _is_cut_in_its_preamble(path)):
            return _KINDS.get(path.suffix.lower(), "other files that are not DICOM")
        check_path(path)
        check_file(path)
        raise InputError(f"not a DICOM file, or {DAMAGED}")
    header = read_header(path)
    if holds_no_image(header):
        return "DICOM files with no image, such as reports and DICOMDIR"
    if "Rows" not in header:
        raise InputError(DAMAGED)
    return Visit.of(header), str(header.get("AccessionNumber") or "").strip()


def _is_cut_in_its_preamble(path: Path) -> bool:
    """Or never filled: either leaves only zeros."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return set(file.read(132)[:128]) == {0} and not any(file.read(4096))
