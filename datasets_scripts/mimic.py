"""MIMIC-CXR, in the layout that PhysioNet serves."""

import zipfile
import zlib
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any

import pandas as pd

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.schema import Relation, Status, Triple
from cxr_report.clinical.sections import split_sections
from cxr_report.datasets_scripts.source import NO_REPORT, NOT_IN_SPLIT_FILE, UNREADABLE, Source
from cxr_report.datasets_scripts.splits import BY_HASH, hashed_split, read_split_file, split_named
from cxr_report.datasets_scripts.study import Study

VIEWS = {"PA": "frontal", "AP": "frontal", "LATERAL": "lateral", "LL": "lateral"}
CHEXPERT_STATUS = {1: Status.PRESENT, -1: Status.UNCERTAIN, 0: Status.ABSENT}
REPORT_PLACES = ("mimic-cxr-reports.zip", "mimic-cxr-reports")


class MimicCxr(Source):
    """MIMIC-CXR-JPG's images and tables, with MIMIC-CXR's reports.

    Johnson et al., 2019, "MIMIC-CXR, a de-identified publicly available database of chest radiographs with free-text
    reports". Access is credentialed. `___` marks removed details, and the CheXpert labels are a labeller's reading
    of the reports, not of the images. Only the index of images is held in memory: reports are read one at a time.

    Args:
        path: The folder with `files/` and `mimic-cxr-2.0.0-metadata.csv.gz`.
        reports: The reports' zip file or the folder with their `files/`. By default they are looked for in `path`.
        split_file: By default the official split in `path`, or else a hash of the patient decides.
    """

    name = "mimic"

    def __init__(self, path: Path, reports: Path | None = None, split_file: Path | None = None) -> None:
        metadata, chexpert = _find_table(path, "metadata"), _find_table(path, "chexpert")
        if metadata is None:
            raise InputError(f"{path} has no mimic-cxr-2.0.0-metadata.csv.gz.")
        split_file = split_file or _find_table(path, "split")
        super().__init__(path, split_file.name if split_file else BY_HASH)

        found = (path / place for place in REPORT_PLACES if (path / place).exists())
        self._reports = _open_reports(reports or next(found, path))
        self._labels = _read_labels(chexpert) if chexpert else pd.DataFrame()
        index = _read_csv(metadata, dicom_id="string", subject_id="int64", study_id="int64", ViewPosition="category")
        index["split"] = _splits(index, split_file)
        if (index.groupby("subject_id")["split"].nunique() > 1).any():
            raise InputError(f"{split_file} puts a patient in two splits.")
        self.left_out[NOT_IN_SPLIT_FILE] = index["study_id"][index["split"].isna()].nunique()
        self._index = index.sort_values(["study_id", "dicom_id"])

    def studies(self, split: str) -> Iterator[Study]:
        rows = (row for row in self._index.itertuples() if row.split == split)
        for _, images in groupby(rows, attrgetter("study_id")):
            try:
                yield self._study(list(images))
            except (FileNotFoundError, KeyError):
                self.left_out[NO_REPORT] += 1
            except InputError:
                self.left_out["report has no text in English under any section"] += 1
            except (OSError, UnicodeError, zipfile.BadZipFile, zlib.error):
                self.left_out[UNREADABLE] += 1

    def _study(self, images: list[Any]) -> Study:
        patient, study_id = str(images[0].subject_id), images[0].study_id
        place = f"files/p{patient[:2]}/p{patient}/s{study_id}"
        sections = split_sections((self._reports / f"{place}.txt").read_text(encoding="utf-8"))
        codes, coded_triples = self._coding(study_id)
        return Study(
            id=str(study_id),
            patient_id=patient,
            images=tuple(f"{self.path}/{place}/{image.dicom_id}.jpg" for image in images),
            views=tuple(VIEWS.get(image.ViewPosition, "") for image in images),
            indication=sections["indication"],
            findings=sections["findings"],
            impression=sections["impression"],
            codes=codes,
            coded_triples=coded_triples,
        )

    def _coding(self, study_id: int) -> tuple[tuple[str, ...], tuple[Triple, ...] | None]:
        """The labels that CheXpert found or suspected, and all that it mentions as triples."""
        if study_id not in self._labels.index:
            return (), None
        values = self._labels.loc[study_id].items()
        stated = {label: CHEXPERT_STATUS[value] for label, value in values if value in CHEXPERT_STATUS}
        codes = tuple(
            label if status == Status.PRESENT else f"{label}/{status}"
            for label, status in stated.items()
            if status != Status.ABSENT
        )
        stated.pop("No Finding", None)
        return codes, tuple(Triple(label.lower(), Relation.STATUS, status) for label, status in stated.items())


def _find_table(folder: Path, kind: str) -> Path | None:
    return max(folder.glob(f"mimic-cxr-*-{kind}.csv*"), default=None)


def _read_csv(path: Path, **types: str) -> pd.DataFrame:
    """The named columns with these types, or every column when none is named."""
    try:
        return pd.read_csv(path, usecols=list(types) or None, dtype=types)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"{path} cannot be read as MIMIC-CXR's table: {error}") from error


def _read_labels(path: Path) -> pd.DataFrame:
    try:
        return _read_csv(path).set_index("study_id").drop(columns="subject_id").astype("float32")
    except (KeyError, ValueError) as error:
        raise InputError(f"{path} is not MIMIC-CXR's table of CheXpert labels.") from error


def _splits(index: pd.DataFrame, split_file: Path | None) -> pd.Series:
    """Each image's split, missing where the file does not name its study."""
    if split_file is None:
        return index["subject_id"].map(lambda patient: hashed_split(str(patient))).astype("category")
    if split_file.suffix == ".gz":
        table = _read_csv(split_file, study_id="int64", split="category").drop_duplicates("study_id")
        splits = table.set_index("study_id")["split"].map(lambda name: split_named(name, split_file))
        return index["study_id"].map(splits).astype("category")
    return index["study_id"].astype(str).map(read_split_file(split_file)).astype("category")


def _open_reports(path: Path) -> Path | zipfile.Path:
    if path.is_dir():
        return path
    try:
        return zipfile.Path(path)
    except (OSError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is neither a folder of reports nor a whole zip file.") from error
