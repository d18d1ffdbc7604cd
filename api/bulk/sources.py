"""Where a run's studies come from: a table, or a folder of DICOM files."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from pathlib import Path

from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables import BadStudy, scan_studies


@dataclass(frozen=True)
class Feed:
    """Studies that can be read more than once, in the same order.

    Attributes:
        carried: The only columns of a study that reach its output row. Others may name the patient.
    """

    path: Path
    read: Callable[[], Iterable[Study | BadStudy]]
    carried: tuple[str, ...] = ()

    @cached_property
    def census(self) -> tuple[int, str]:
        """How many studies there are, and a digest that tells them from any others."""
        total, digest = 0, hashlib.sha256()
        for study in self.read():
            total += 1
            # The message of a bad study spells the path as the user typed it, which may differ next time.
            digest.update(ascii(study.id if isinstance(study, BadStudy) else study).encode())
        return total, digest.hexdigest()


def fingerprint(study: Study | BadStudy) -> str:
    """Changes when the study's row is edited, or one of its films replaced."""
    stamps = []
    for image in study.images if isinstance(study, Study) else ():
        with suppress(OSError, ValueError):
            stat = Path(image).stat()
            stamps.append((stat.st_size, stat.st_mtime, stat.st_ctime))  # A copy may keep the first two.
    return hashlib.sha256(ascii((study, stamps)).encode()).hexdigest()[:32]


def table_source(path: Path, needs: Sequence[str], *, need_sections: bool = True) -> Feed:
    """The studies of a table, read as `scan_studies` does. Only the first reading says what its columns are."""
    readings = count()
    return Feed(path, lambda: scan_studies(path, needs=needs, need_sections=need_sections, quiet=next(readings) > 0))


def folder_source(folder: Path) -> Feed:
    """The DICOM files under a folder, grouped by study. Each row carries the study UID and accession number."""
    from cxr_report.imaging.folders import dicom_studies

    studies: list[Study | BadStudy] = []
    for found in dicom_studies(folder.absolute()):
        if found.error and found.paths[0].parent.suffix == ".partial":
            continue  # The journal of an output in this folder has empty files.
        columns = {"study_uid": found.study_uid, "accession_number": found.accession_number}
        images = tuple(map(str, found.paths))
        study = Study(found.id, images=images, views=("",) * len(images), columns=columns)
        studies.append(BadStudy(found.id, found.error, columns) if found.error else study)
    if not studies:
        raise InputError(
            "The folder holds no DICOM images. PNG, JPEG and TIFF files do not say which study they belong to: "
            "list them in a table with `id` and `image` columns and pass it with --table, or name one study's files."
        )
    return Feed(folder, lambda: studies, carried=("study_uid", "accession_number"))


def image_source(path: Path) -> Feed:
    """Studies to draft, from a folder of DICOM files or a table with an `image` column."""
    return folder_source(path) if path.is_dir() else table_source(path, ["image"], need_sections=False)
