"""A site's table to the studies that an adapter learns from, is chosen on and is scored on."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.own_table import stated_splits
from cxr_report.datasets_scripts.prepared import SPLITS
from cxr_report.datasets_scripts.splits import hashed_split, patient_of
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables import BadStudy, scan_studies
from cxr_report.datasets_scripts.tables.cells import column_name
from cxr_report.pipelines.adapters.routing import is_among

MIN_PATIENTS = 20
MIN_PATIENTS_A_SPLIT = 3
Where = Mapping[str, str | Iterable[str]]


def row_filter(where: Where) -> dict[str, list[str]]:
    wanted: dict[str, list[str]] = defaultdict(list)
    for column, values in where.items():
        wanted[column_name(column)] += [str(v).strip() for v in ([values] if isinstance(values, str | int) else values)]
    return dict(wanted)


def read_table(path: Path, where: Mapping[str, list[str]], needs: Sequence[str]) -> tuple[list[Study], list[BadStudy]]:
    """The studies that pass the filter, in an order that the table's does not change, and those that are unreadable."""
    rows = list(scan_studies(path, needs=needs))
    studies, bad = [row for row in rows if isinstance(row, Study)], [row for row in rows if isinstance(row, BadStudy)]
    if not studies:
        raise InputError(bad[0].error)
    columns = sorted({column for study in studies for column in study.columns})
    for column, values in where.items():
        if column not in columns:
            raise InputError(
                f"{path} has no column {column} to choose rows by. It has: {', '.join(columns) or 'none'}."
            )
        for value in values:
            if not any(is_among(study.columns.get(column, ""), [value]) for study in studies):
                raise InputError(f"No row of {path} has {column} = {value}.")
    chosen = (
        study
        for study in studies
        if all(is_among(study.columns.get(column, ""), values) for column, values in where.items())
    )
    return sorted(chosen, key=attrgetter("id")), bad


def hold_out(studies: Sequence[Study], validation: float, test: float, seed: int) -> dict[str, list[Study]]:
    """Split by patient. A `split` column is honoured, and a hash of the patient fills the splits that it leaves out."""
    stated = stated_splits(studies, "The table")
    shares = [0 if name in stated.values() else share for name, share in (("validation", validation), ("test", test))]
    splits: dict[str, list[Study]] = {name: [] for name in SPLITS}
    for study in studies:
        patient = patient_of(study)
        name = stated.get(patient, "train")
        splits[hashed_split(patient, shares[0], shares[1], seed) if name == "train" else name].append(study)
    for name, members in splits.items():
        if len(set(map(patient_of, members))) < MIN_PATIENTS_A_SPLIT:
            raise InputError(
                f"Under {MIN_PATIENTS_A_SPLIT} patients fall to the {name} split. Add studies, or try another --seed."
            )
    return splits


def annotated(studies: Iterable[Study]) -> list[Study]:
    return [
        study if study.triples else replace(study, triples=annotate(study.findings or study.impression).triples)
        for study in studies
    ]
