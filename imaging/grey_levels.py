"""DICOM's greyscale pipeline (PS3.4 N.2.1): modality LUT, then VOI LUT, then polarity."""

import numpy as np
from pydicom import Dataset
from pydicom.pixels import apply_modality_lut, apply_windowing


def displayed(stored: np.ndarray, dataset: Dataset) -> np.ndarray:
    """Stored values to brightness, on any scale.

    Every step maps one value to another, so they run on the at most 65,536 levels and not on millions of pixels.
    """
    levels = np.arange(int(stored.min()), int(stored.max()) + 1)
    brightness = _voi(_modality(levels, dataset), dataset).astype(np.float32)
    if _is_inverted(dataset):
        brightness = -brightness
    brightness[_is_padding(levels, dataset)] = brightness.min()

    table = np.zeros(2**16, np.float32)
    table[levels] = brightness  # negative levels count from the end, here and in the look-up
    return table[stored]


def _modality(values: np.ndarray, dataset: Dataset) -> np.ndarray:
    if dataset.get("ModalityLUTSequence"):
        return _look_up(values, dataset.ModalityLUTSequence[0], dataset)
    if not dataset.get("RescaleSlope") or dataset.get("RescaleIntercept") is None:
        dataset.RescaleSlope, dataset.RescaleIntercept = dataset.get("RescaleSlope") or 1, 0
    return apply_modality_lut(values, dataset)


def _voi(values: np.ndarray, dataset: Dataset) -> np.ndarray:
    """The first table, else the first window, as viewers open a film. Blank tags and a width of 0 mean no window."""
    if dataset.get("VOILUTSequence") and dataset.VOILUTSequence[0].get("LUTData"):
        return _look_up(values, dataset.VOILUTSequence[0], dataset)
    if dataset.get("WindowCenter") is None or np.ravel(dataset.get("WindowWidth") or 0)[0] <= 0:
        return values
    dataset.VOILUTFunction = dataset.get("VOILUTFunction") or "LINEAR"
    windowed = apply_windowing(values, dataset)
    # pydicom maps a window onto the rescaled range, which a negative slope turns upside down.
    return -windowed if (dataset.get("RescaleSlope") or 1) < 0 else windowed


def _look_up(values: np.ndarray, lut: Dataset, dataset: Dataset) -> np.ndarray:
    """pydicom's `apply_voi` indexes in the type of the entries, which wraps for a long table of 8-bit entries."""
    count, first = lut.LUTDescriptor[0] or 2**16, lut.LUTDescriptor[1]
    entries = lut.LUTData
    if isinstance(entries, bytes):
        word = "<u2" if dataset.original_encoding[1] else ">u2"
        entries = np.frombuffer(entries, word if len(entries) >= 2 * count else "u1")
    return np.asarray(entries)[:count].take(np.rint(values).astype(int) - first, mode="clip")


def _is_inverted(dataset: Dataset) -> bool:
    """MONOCHROME1 and INVERSE state the same inversion (PS3.3 C.7.6.1), so together they invert once."""
    return dataset.PhotometricInterpretation == "MONOCHROME1" or dataset.get("PresentationLUTShape") == "INVERSE"


def _is_padding(levels: np.ndarray, dataset: Dataset) -> np.ndarray:
    """Padding is given in stored values: one value, or a range in either order."""
    ends = [end for tag in ("PixelPaddingValue", "PixelPaddingRangeLimit") if (end := dataset.get(tag)) is not None]
    return (levels >= min(ends, default=np.inf)) & (levels <= max(ends, default=-np.inf))
