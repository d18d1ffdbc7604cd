"""Which of a DICOM film's pixels are shown (PS3.3 C.7.6.11 and C.7.6.15), and which way up (C.7.6.1.1.1)."""

import numpy as np
from PIL import Image, ImageDraw
from pydicom import Dataset

from cxr_report.imaging.dicom.header import numbers, text

_EDGES = ("LeftVertical", "UpperHorizontal", "RightVertical", "LowerHorizontal")
# A shutter that leaves less of the picture is faulty, as when its edges are all 0.
MIN_OPEN_SHARE = 0.02
_OPPOSITE = {"L": "R", "R": "L", "A": "P", "P": "A"}


def upright(pixels: np.ndarray, dataset: Dataset) -> np.ndarray:
    """The pixels turned head up by Patient Orientation.

    They are never mirrored. The tag is often wrong, and the film check notices a wrong turn but not a wrong side.
    """
    return np.rot90(pixels, _orientation(dataset)[0])


def tagged_mirrored(dataset: Dataset) -> bool | None:
    """Whether Patient Orientation puts the patient's left on the left of the `upright` film. None if it is silent."""
    return {"R": True, "L": False}.get(_orientation(dataset)[1])


def _orientation(dataset: Dataset) -> tuple[int, str]:
    """The quarter turns anticlockwise that bring the head up, and the side of the patient that is then on the right.

    The tag names the way in which the rows run, then the columns, each with its main direction first.
    """
    match [value.strip()[:1] for value in text(dataset, "PatientOrientation").split("\\")]:
        case [side, "F"] if side in _OPPOSITE:
            return 0, side
        case ["H", side] if side in _OPPOSITE:
            return 1, side
        case [side, "H"] if side in _OPPOSITE:
            return 2, _OPPOSITE[side]
        case ["F", side] if side in _OPPOSITE:
            return 3, _OPPOSITE[side]
    return 0, ""


def shuttered(dataset: Dataset) -> np.ndarray | None:
    """(rows, columns): the pixels behind any shutter, or None where there is none. A faulty one is passed over."""
    shapes = filter(None, map(str.strip, text(dataset, "ShutterShape").split("\\")))
    openings = [opening for shape in shapes if (opening := _opening(shape, dataset)).mean() >= MIN_OPEN_SHARE]
    shown = np.logical_and.reduce(openings)
    return ~shown if openings and shown.mean() >= MIN_OPEN_SHARE else None


def _opening(shape: str, dataset: Dataset) -> np.ndarray:
    """The tags count rows and columns from 1, and give a point's row first."""
    mask = Image.new("1", (dataset.Columns, dataset.Rows))
    draw = ImageDraw.Draw(mask)
    if shape == "RECTANGULAR":
        edges = [edge - 1 for name in _EDGES for edge in numbers(dataset, f"Shutter{name}Edge")]
        if len(edges) == 4 and edges[0] < edges[2] and edges[1] < edges[3]:
            draw.rectangle(np.clip(edges, -1, max(mask.size)).tolist(), fill=1)
    elif shape == "CIRCULAR":
        circle = numbers(dataset, "CenterOfCircularShutter") + numbers(dataset, "RadiusOfCircularShutter")
        if len(circle) == 3:
            rows, columns = np.ogrid[1 : mask.height + 1, 1 : mask.width + 1]
            return (columns - circle[1]) ** 2 <= circle[2] ** 2 - (rows - circle[0]) ** 2
    elif shape == "POLYGONAL":
        vertices = numbers(dataset, "VerticesOfThePolygonalShutter")
        if len(vertices) >= 6 and len(vertices) % 2 == 0:
            draw.polygon([vertex - 1 for vertex in reversed(vertices)], fill=1)
    elif shape == "BITMAP":
        group = dataset.get("ShutterOverlayGroup")
        if group and (group, 0x3000) in dataset and (overlay := dataset.overlay_array(group)).shape == mask.size[::-1]:
            return overlay == 0
    return np.asarray(mask)
