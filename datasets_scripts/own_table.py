"""A user's own table of studies."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path

from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.labels.boxes import with_boxes
from cxr_report.datasets_scripts.labels.columns import with_labels
from cxr_report.datasets_scripts.prepared.source import Source
from cxr_report.datasets_scripts.splits import BY_HASH, hashed_split, patient_of, split_named
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables import read_studies


class OwnTable(Source):
    """Any table that `read_studies` reads.

    A `split` column is honoured. A study with none follows its patient's other studies, or else a hash of the patient.
    """

    name = "table"

    def __init__(self, path: Path, boxes: Path | None = None) -> None:
        self._studies = labelled(sorted(read_studies(path), key=attrgetter("id")), path, boxes)
        self._stated = stated_splits(self._studies, path)
        super().__init__(path, "the split column" if self._stated else BY_HASH)

    def studies(self, split: str) -> Iterator[Study]:
        for study in self._studies:
            patient = patient_of(study)
            if (self._stated.get(patient) or hashed_split(patient)) == split:
                yield study


def labelled(studies: Sequence[Study], table: Path, boxes: Path | None = None) -> list[Study]:
    """The studies with what the table's label columns say, and with its boxes or those of a table of `boxes`."""
    studies = with_labels(studies, table)
    if boxes or any("y" in study.columns for study in studies):
        return with_boxes(studies, boxes or table, required=boxes is not None)
    return studies


def stated_splits(studies: Iterable[Study], table: object) -> dict[str, str]:
    """Each patient's split, where a `split` column gives it."""
    stated: dict[str, str] = {}
    for study in studies:
        if name := study.columns.get("split", "").strip():
            split = split_named(name, f"{table}: study {study.id}")
            if stated.setdefault(patient_of(study), split) != split:
                raise InputError(
                    f"{table} puts study {study.id} in {split} and another study of the same patient in "
                    f"{stated[patient_of(study)]}. Keep each patient in one split, or remove the column."
                )
    return stated
