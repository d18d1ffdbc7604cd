"""Prepared data: one Parquet file a split and a manifest, in a folder."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, overload

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel

from cxr_report.clinical.errors import InputError, check_format_version
from cxr_report.clinical.schema import Triple
from cxr_report.datasets_scripts.splits import SPLITS, check_splits_agree
from cxr_report.datasets_scripts.study import Box, Study

FORMAT_VERSION = 2
"""Version 1 has no `labels` or `boxes` column."""
MANIFEST = "manifest.json"

_TEXTS = pa.list_(pa.string())
SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "patient_id": pa.string(),
        "images": _TEXTS,
        "views": _TEXTS,
        "indication": pa.string(),
        "findings": pa.string(),
        "impression": pa.string(),
        "triples": pa.list_(_TEXTS),
        "codes": _TEXTS,
        "coded_triples": pa.list_(_TEXTS),
        "columns": pa.list_(pa.struct({"name": pa.string(), "value": pa.string()})),
        "labels": pa.list_(pa.struct({"name": pa.string(), "present": pa.bool_()})),
        "boxes": pa.list_(pa.struct({"label": pa.string()} | dict.fromkeys(Box._fields[1:], pa.float64()))),
    }
)


class Manifest(BaseModel):
    """What a prepared folder holds. It has no report text, id or path.

    Attributes:
        studies: The number of studies in each split.
        left_out: The number of studies left out, by reason.
        incomplete: The number of studies kept although they lack something, by what they lack.
    """

    format_version: int = FORMAT_VERSION
    source: str
    split_by: str
    annotator: str
    studies: dict[str, int]
    left_out: dict[str, int]
    incomplete: dict[str, int]


def to_row(study: Study) -> dict[str, Any]:
    """A study as a row of `SCHEMA`."""
    return {name: getattr(study, name) for name in SCHEMA.names} | {
        "columns": [{"name": name, "value": value} for name, value in study.columns.items()],
        "labels": [{"name": name, "present": present} for name, present in study.labels.items()],
        "boxes": [box._asdict() for box in study.boxes],
    }


class PreparedSplit(Sequence[Study]):
    """A split's studies. The file is read on first use and stays in Arrow's compact form."""

    def __init__(self, path: Path, length: int, collection: str) -> None:
        self._path = path
        self._length = length
        self._collection = collection

    @cached_property
    def _table(self) -> pa.Table:
        try:
            with pq.ParquetFile(self._path) as file:
                return file.read(use_threads=False)
        except (OSError, pa.ArrowInvalid) as error:
            raise InputError(f"{self._path} is missing or damaged. Prepare the data again.") from error

    def _study(self, row: dict[str, Any]) -> Study:
        coded = row["coded_triples"]
        rebuilt: dict[str, Any] = {
            # Images unpacked from an archive are stored relative to the folder, so that it can be moved.
            "images": tuple(str(self._path.parent / image) for image in row["images"]),
            "views": tuple(row["views"]),
            "triples": tuple(map(Triple.from_list, row["triples"])),
            "codes": tuple(row["codes"]),
            "coded_triples": None if coded is None else tuple(map(Triple.from_list, coded)),
            "columns": {column["name"]: column["value"] for column in row["columns"]},
            "labels": {label["name"]: label["present"] for label in row.get("labels", ())},
            "boxes": tuple(Box(**box) for box in row.get("boxes", ())),
            "collection": self._collection,
        }
        return Study(**row | rebuilt)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Study]:
        for batch in self._table.to_batches(max_chunksize=512):
            yield from map(self._study, batch.to_pylist())

    @overload
    def __getitem__(self, index: int) -> Study: ...

    @overload
    def __getitem__(self, index: slice) -> list[Study]: ...

    def __getitem__(self, index: int | slice) -> Study | list[Study]:
        positions = range(self._length)
        if isinstance(index, slice):
            return [self[position] for position in positions[index]]
        return self._study(self._table.slice(positions[index], 1).to_pylist()[0])


def read_manifest(folder: str | Path) -> Manifest:
    try:
        stored = json.loads((Path(folder) / MANIFEST).read_bytes())
        version = stored["format_version"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder} is not prepared data: make it with `cxr-report prepare`.") from error
    check_format_version(version, FORMAT_VERSION, f"The prepared data in {folder}")
    return Manifest.model_validate(stored)


def load_prepared(folder: str | Path) -> dict[str, Sequence[Study]]:
    """Open what `cxr-report prepare` wrote, as "train", "validation" and "test". A split with no studies is empty."""
    return _splits(folder, Path(folder).resolve().name)


def load_together(folders: Sequence[str | Path]) -> dict[str, Sequence[Study]]:
    """Several prepared folders as one. A study that two of them put in different splits is refused."""
    places = [Path(folder).resolve() for folder in folders]
    if len(set(places)) < len(places):
        raise InputError("A folder of data is given twice. Give each once.")
    loaded = [_splits(folder, _own_name(place, places)) for folder, place in zip(folders, places, strict=True)]
    if len(loaded) == 1:
        return loaded[0]
    joined: dict[str, Sequence[Study]] = {name: [study for each in loaded for study in each[name]] for name in SPLITS}
    check_splits_agree(joined)
    return joined


def _splits(folder: str | Path, collection: str) -> dict[str, Sequence[Study]]:
    counts, place = read_manifest(folder).studies, Path(folder).resolve()
    return {
        split: PreparedSplit(place / f"{split}.parquet", counts[split], collection) if counts.get(split) else ()
        for split in SPLITS
    }


def _own_name(place: Path, places: Sequence[Path]) -> str:
    """As little of a path's end as tells it from the others: "nih", or "a/prepared" beside "b/prepared"."""
    depth = 1
    while any(other != place and other.parts[-depth:] == place.parts[-depth:] for other in places):
        depth += 1
    return "/".join(place.parts[-depth:])
