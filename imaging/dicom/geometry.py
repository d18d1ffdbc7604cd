"""Which of a DICOM film's pixels are shown (PS3.3 C.7.6.11 and C.7.6.15), and which way up (C.7.6.1.1.1)."""

import numpy as np
from PIL import Image, ImageDraw
from pydicom import Dataset

from cxr_report.imaging.dicom.header import numbers, text

_EDGES = ("LeftVertical", "UpperHorizontal", "RightVertical", "LowerHorizontal")
# A shutter that leaves less of the picture is faulty, as when its edges are all 0.
MIN_OPEN_SHARE = 0.02


def upright(pixels: np.ndarray, dataset: Dataset) -> np.ndarray:
    """Head up, with the patient's left on the right. A lateral keeps facing the way that it does.

    Patient Orientation names the way in which the rows run, then the columns, each with its main direction first.
    """
    directions = [value.strip()[:1] for value in text(dataset, "PatientOrientation").split("\\")]
    if len(directions) != 2:
        return pixels
    across, down = directions
    if across in ("H", "F") and down in ("L", "R", "A", "P"):
        pixels, across, down = pixels.swapaxes(0, 1), down, across
    if across not in ("L", "R", "A", "P") or down not in ("H", "F"):
        return pixels
    turned_lateral = across in ("A", "P") and down == "H"
    return pixels[:: -1 if down == "H" else 1, :: -1 if across == "R" or turned_lateral else 1]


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
