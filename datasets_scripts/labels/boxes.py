"""Boxes around findings, one a row, in a table of their own or in the table of studies."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from PIL import Image
from pydicom import dcmread

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.lexicon import NO_FINDING
from cxr_report.datasets_scripts.labels.names import label_named
from cxr_report.datasets_scripts.study import Box, Study
from cxr_report.datasets_scripts.tables import read_rows
from cxr_report.imaging.dicom import is_dicom
from cxr_report.imaging.files import reading

NIH_PIXELS = (1024, 1024)
# NIH's header is "Bbox [x,y,w,h]", unquoted, so its commas make four columns.
_NIH_NUMBERS = ("bbox [x", "y", "w", "h]")
_NUMBERS = (_NIH_NUMBERS, ("x", "y", "width", "height"), ("x", "y", "w", "h"))
_LABELS = ("box label", "box_label", "finding label", "finding_label", "finding labels", "label")


def box_in(row: Mapping[str, str], label: str, size: tuple[int, int], where: object) -> Box | None:
    """The row's box, if it has one. Its numbers are pixels of a film of `size`, or else shares of it."""
    cells = _cells(row)
    if not any(cells):
        return None
    try:
        numbers = [float(cell.replace(",", ".")) for cell in cells]
    except ValueError:
        raise InputError(f"{where} has a box that is not four numbers.") from None
    scale = (1, 1) if max(numbers) <= 1 else size
    left, top, width, height = (number / edge for number, edge in zip(numbers, scale * 2, strict=True))
    if not (0 <= left < left + width < 1.02 and 0 <= top < top + height < 1.02):
        raise InputError(f"{where} has a box that is empty or reaches outside its {size[0]} x {size[1]} film.")
    return Box(label, left, top, min(1, left + width), min(1, top + height))


def with_boxes(studies: Sequence[Study], table: Path, required: bool = True) -> list[Study]:
    """A row names its study by the image or the id. A box also says that its label is present."""
    owners: dict[str, set[int]] = defaultdict(set)
    for index, study in enumerate(studies):
        for name in (study.id, *(_stem(image) for image in study.images)):
            owners[name].add(index)
    found: dict[int, list[Box]] = defaultdict(list)
    for number, row in enumerate(read_rows(table), 1):
        if not any(_cells(row)):
            continue
        where = f"{table}: row {number} below the header"
        label = label_named(next((row[name] for name in _LABELS if row.get(name)), ""))
        if label in (None, NO_FINDING):
            raise InputError(f"{where} has a box, and no `box label` that names one finding.")
        names = [cell for name, cell in row.items() if re.search(r"image|file|path|^(study.)?id$|acc", name)]
        for matched in (owners.get(name) or owners.get(_stem(name), set()) for name in names):
            if len(matched) == 1 and (images := studies[index := min(matched)].images):
                size = (
                    NIH_PIXELS if _NIH_NUMBERS[0] in row else _stored_size(studies[index].image("frontal") or images[0])
                )
                found[index] += filter(None, [box_in(row, str(label), size, where)])
                break
    if required and not found:
        raise InputError(
            f"{table} has no box of these studies. It needs `image`, `label`, `x`, `y`, `width`, `height`."
        )
    return [
        replace(study, boxes=tuple(boxes), labels=study.labels | {box.label: True for box in boxes})
        if (boxes := found.get(index))
        else study
        for index, study in enumerate(studies)
    ]


def _cells(row: Mapping[str, str]) -> list[str]:
    return next(([row[name] for name in names] for names in _NUMBERS if row.keys() >= {*names}), [])


def _stem(path: str) -> str:
    return Path(path.replace("\\", "/")).stem


def _stored_size(image: str) -> tuple[int, int]:
    path = Path(image)
    with reading(path.name):
        if is_dicom(path):
            header = dcmread(path, stop_before_pixels=True, force=True)
            return header.Columns, header.Rows
        with Image.open(path) as picture:
            return picture.size
