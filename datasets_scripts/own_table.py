"""A user's own table of studies."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

from cxr_report.clinical.errors import InputError, tell
from cxr_report.datasets_scripts.labels.boxes import has_boxes, with_boxes
from cxr_report.datasets_scripts.labels.columns import with_labels
from cxr_report.datasets_scripts.source import Source
from cxr_report.datasets_scripts.splits import BY_HASH, hashed_split, patient_of, split_named
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables import read_studies
from cxr_report.datasets_scripts.tables.studies import merged_cells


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
    own_boxes = any(has_boxes(study.columns) for study in studies)
    studies = with_labels(_one_for_each_film(studies, table), table)
    return with_boxes(studies, boxes or table, own=boxes is None) if boxes or own_boxes else studies


def _one_for_each_film(studies: Sequence[Study], table: Path) -> list[Study]:
    """A table with a finding or a box a row repeats its films. Apart, each row would deny the others' findings."""
    groups: dict[object, list[Study]] = {}
    for study in studies:
        same_film = study.images and not (study.findings or study.impression)
        groups.setdefault((study.images, study.patient_id) if same_film else study.id, []).append(study)
    if len(groups) < len(studies):
        tell(f"{table.name}: rows with no report that list the same films are read as one study.")
    return [replace(rows[0], columns=merged_cells([row.columns for row in rows])) for rows in groups.values()]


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
