"""Boxes around findings, one a row, in a table of their own or in the table of studies."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from cxr_report.clinical.errors import InputError, tell
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.datasets_scripts.labels.names import label_named, spelt
from cxr_report.datasets_scripts.study import Box, Study
from cxr_report.datasets_scripts.tables import read_rows
from cxr_report.datasets_scripts.tables.headers import Layout
from cxr_report.imaging.dicom import is_dicom, read_header
from cxr_report.imaging.dicom.geometry import upright
from cxr_report.imaging.files import check_path, film_name, reading

NIH_PIXELS = (1024, 1024)
# NIH's header is "Bbox [x,y,w,h]", unquoted, so its commas make four columns.
_NIH_NUMBERS = ("bboxx", "y", "w", "h")
_NUMBERS = (_NIH_NUMBERS, ("x", "y", "width", "height"), ("x", "y", "w", "h"))
_GROUPED = re.compile(r"[1-9],\d{3}")
_LABELS = ("boxlabel", "findinglabel", "findinglabels", "label", "labels", "finding", "class", "classname")


def box_in(row: Mapping[str, str], label: str, size: tuple[int, int], where: object) -> Box | None:
    """The row's box, if it has one. Its numbers are pixels of a film of `size`, or else shares of it."""
    return _box(row, label, size, where) if any(_cells(row)) else None


def _box(row: Mapping[str, str], label: str, size: tuple[int, int], where: object) -> Box:
    cells = _cells(row)
    if any(_GROUPED.fullmatch(cell) for cell in cells):
        raise InputError(f"{where} has a box with a number such as 1,024, which can be read two ways. Write 1024.")
    try:
        numbers = [float(cell.replace(",", ".")) for cell in cells]
    except ValueError:
        raise InputError(f"{where} has a box that is not four numbers.") from None
    scale = (1, 1) if max(numbers) <= 1 else size
    left, top, width, height = (number / edge for number, edge in zip(numbers, scale * 2, strict=True))
    if not (0 <= left < left + width < 1.02 and 0 <= top < top + height < 1.02):
        raise InputError(f"{where} has a box that is empty or reaches outside its {size[0]} x {size[1]} film.")
    return Box(label, left, top, min(1, left + width), min(1, top + height))


def has_boxes(columns: Mapping[str, str]) -> bool:
    return bool(_cells(columns))


def with_boxes(studies: Sequence[Study], table: Path, *, own: bool) -> list[Study]:
    """A row names its study by the image or the id. A box also says that its label is present.

    Args:
        own: The table is that of the studies, so it need not have a box.
    """
    films = _Films(studies, table.absolute().parent)
    found: dict[int, list[Box]] = defaultdict(list)
    unplaced = 0
    for number, row in enumerate(read_rows(table, quiet=own), 1):
        if not any(_cells(row)):
            continue
        where = f"{table}: row {number} below the header"
        named = {spelt(name): cell for name, cell in row.items()}
        label = label_named(next(filter(None, map(named.get, _LABELS)), ""))
        if label is None or label == NO_FINDING:
            raise InputError(f"{where} has a box, and no `box label` that names one finding.")
        owners = films.named_in(row, where)
        unplaced += not owners
        for index, image in owners:
            found[index].append(_on_film(row, label, Path(image), where))
    if not (found or own):
        raise InputError(
            f"{table} has no box of these studies. It needs `image`, `label`, `x`, `y`, `width`, `height`."
        )
    if unplaced:
        tell(f"{table.name}: boxes that are on no frontal film of these studies, and are left out: {unplaced}.")
    return [
        replace(study, boxes=tuple(boxes), labels=study.labels | _implied(boxes))
        if (boxes := found.get(index))
        else study
        for index, study in enumerate(studies)
    ]


def _implied(boxes: Sequence[Box]) -> dict[str, bool]:
    labels = {box.label: True for box in boxes}
    return labels | {NO_FINDING: False} if any(map(default_lexicon().is_abnormal, labels)) else labels


class _Films:
    """The studies' films, each with its study's position, by what a row may call them."""

    def __init__(self, studies: Sequence[Study], folder: Path) -> None:
        self._studies, self._folder = studies, folder
        self._by_id = {study.id: index for index, study in enumerate(studies)}
        self._by_name: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for index, study in enumerate(studies):
            for image in study.images:
                for name in {os.path.normpath(image), Path(image).name, Path(image).stem}:
                    self._by_name[name].append((index, image))

    def named_in(self, row: Mapping[str, str], where: str) -> list[tuple[int, str]]:
        """By the image's path, or else its name, or else the study's id. A lateral film has no boxes."""
        layout = Layout.of(list(row))
        ids = [row[name] for name in layout.ids]
        index = next((self._by_id[id_] for id_ in ids if id_ in self._by_id), None)
        images = [row[name] for name in (*layout.images, *row) if name in layout.images or spelt(name) == "imageid"]
        for cell in filter(None, [*images, *(ids if index is None else ())]):
            path = Path(cell.replace("\\", "/"))
            names = (os.path.normpath(self._folder / path), path.name, path.stem)
            films = next(filter(None, map(self._by_name.get, names)), [])
            films = [film for film in films if film[0] == index] or films
            if len({image for _, image in films}) > 1:
                raise InputError(f"{where} names a file that several films share the name of. Give its path.")
            if films:
                return [(at, image) for at, image in films if image != self._studies[at].image("lateral")]
        if index is None or not (study := self._studies[index]).images:
            return []
        return [(index, study.image("frontal") or study.images[0])]


def _cells(row: Mapping[str, str]) -> list[str]:
    named = {spelt(name): cell for name, cell in row.items()}
    return next(([named[name] for name in names] for names in _NUMBERS if named.keys() >= {*names}), [])


def _on_film(row: Mapping[str, str], label: str, image: Path, where: str) -> Box:
    """A box is drawn on the stored pixels, so it turns with a film that Patient Orientation turns."""
    corners = np.array([[(0, 0), (1, 0)], [(0, 1), (1, 1)]])
    with reading(film_name(image)):
        check_path(image)
        if is_dicom(image):
            header = read_header(image)
            size, corners = (header.Columns, header.Rows), upright(corners, header)
        else:
            with Image.open(image) as picture:
                size = picture.size
    box = _box(row, label, NIH_PIXELS if _NIH_NUMBERS[0] in map(spelt, row) else size, where)
    origin, axes = corners[0, 0], np.array([corners[0, 1], corners[1, 0]]) - corners[0, 0]
    return Box(label, *np.sort((np.reshape(box[1:], (2, 2)) - origin) @ axes.T, axis=0).ravel().tolist())
