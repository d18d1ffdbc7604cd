"""Open-i, the Indiana University chest X-ray collection."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.openi.mesh import coded_triples
from cxr_report.datasets_scripts.source import (
    NO_REPORT,
    NOT_IN_SPLIT_FILE,
    UNREADABLE,
    Source,
    archive_files,
    files_under,
)
from cxr_report.datasets_scripts.splits import BY_HASH, hashed_split, read_pairs, read_split_file
from cxr_report.datasets_scripts.study import Study

REPORTS_ARCHIVE = "NLMCXR_reports.tgz"
IMAGES_ARCHIVE = "NLMCXR_png.tgz"


class OpenI(Source):
    """NLM's archives, or the folders that they unpack to.

    Demner-Fushman et al., 2016, "Preparing a collection of radiology examinations for distribution and retrieval".
    Licensed CC BY-NC-ND 4.0. `XXXX` marks removed words, some studies lack a section or an image, and NLM does not
    say which image is frontal. No patient ids are published, so each study counts as one patient.

    Args:
        path: A folder that holds the download, or the reports archive with the images beside it.
        split_file: By default `splits.csv` in that folder, or else a hash of the patient decides.
        views_file: A table of `image_id` and `view`. By default `views.csv` in that folder, if any.
    """

    name = "openi"

    def __init__(self, path: Path, split_file: Path | None = None, views_file: Path | None = None) -> None:
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        folder = (path if path.is_dir() else path.parent).resolve()
        split_file = split_file or _if_there(folder / "splits.csv")
        views_file = views_file or _if_there(folder / "views.csv")
        super().__init__(path, split_file.name if split_file else BY_HASH)

        self._reports = self._read_reports()
        self._views = _read_views(views_file) if views_file else {}
        names = (image for study in self._reports.values() for image in study.images)
        unpacked = self.path if path.is_dir() else folder / Path(IMAGES_ARCHIVE).stem
        self.find_images(names, unpacked, folder.glob(IMAGES_ARCHIVE))
        self._splits = read_split_file(split_file) if split_file else {id_: hashed_split(id_) for id_ in self._reports}
        self.left_out[NOT_IN_SPLIT_FILE] = len(self._reports.keys() - self._splits.keys())
        self.left_out[NO_REPORT] = len(self._splits.keys() - self._reports.keys())

    def _read_reports(self) -> dict[str, Study]:
        archive = self.path if self.path.is_file() else _if_there(self.path / REPORTS_ARCHIVE)
        if archive:
            documents = (content for _, content in archive_files(archive, _is_report))
        else:
            documents = (path.read_bytes() for path in files_under(self.path, _is_report))
        reports = {}
        for document in documents:
            if study := _parse_report(document):
                reports[study.id] = study
            else:
                self.left_out[UNREADABLE] += 1
        if not reports:
            raise InputError(f"{self.path} holds no Open-i reports: expected {REPORTS_ARCHIVE} or its XML files.")
        return reports

    def studies(self, split: str) -> Iterator[Study]:
        for id_, study in sorted(self._reports.items()):
            if self._splits.get(id_) == split:
                yield replace(
                    study,
                    images=tuple(str(self.images.get(image, "")) for image in study.images),
                    views=tuple(self._views.get(image, "") for image in study.images),
                    coded_triples=coded_triples(study.codes),
                )


def _if_there(path: Path) -> Path | None:
    return path if path.is_file() else None


def _is_report(path: Path) -> bool:
    return re.fullmatch(r"\d+\.xml", path.name, re.IGNORECASE) is not None


def _parse_report(document: bytes) -> Study | None:
    """One of NLM's XML files, with image ids in place of paths. None if it is not one."""
    try:
        root = ElementTree.fromstring(document)
    except ElementTree.ParseError:
        return None
    uid = root.find("uId[@id]")
    if uid is None:
        return None

    def section(label: str) -> str:
        return root.findtext(f".//AbstractText[@Label='{label}']", "").strip()

    return Study(
        id=uid.attrib["id"],
        patient_id=uid.attrib["id"],
        images=tuple(image.attrib["id"] for image in root.iterfind("parentImage[@id]")),
        indication=section("INDICATION"),
        findings=section("FINDINGS"),
        impression=section("IMPRESSION"),
        codes=tuple(tag.text.strip() for tag in root.iterfind("MeSH/major") if tag.text),
    )


def _read_views(path: Path) -> dict[str, str]:
    views = {image: view.casefold() for image, view in read_pairs(path, "image_id", "view")}
    if not set(views.values()) <= {"frontal", "lateral", ""}:
        raise InputError(f"{path} has a view that is neither frontal nor lateral.")
    return views
