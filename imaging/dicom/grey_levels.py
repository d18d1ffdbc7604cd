"""DICOM's greyscale pipeline (PS3.4 N.2.1): modality LUT, then VOI LUT, then polarity."""

from collections.abc import Iterator

import numpy as np
from pydicom import Dataset
from pydicom.pixels import apply_windowing

from cxr_report.imaging.dicom.header import numbers, text

# A window or table that turns more of the picture's middle plain black or white was made for other pixels.
MAX_SATURATED_SHARE = 0.7
# A tone curve runs one way. Entries that travel this many times their range were written or declared wrongly.
MAX_TABLE_TRAVEL = 3
MIN_TABLE_SHARE = 0.9
_WINDOW_FUNCTIONS = ("LINEAR", "LINEAR_EXACT", "SIGMOID")


def displayed(stored: np.ndarray, dataset: Dataset) -> np.ndarray:
    """Stored values to brightness, on any scale. A faulty table or window is passed over.

    Every step maps one value to another, so they run on the at most 65,536 levels and not on millions of pixels.
    """
    levels = np.arange(int(stored.min()), int(stored.max()) + 1)
    padding = _is_padding(levels, dataset)
    values = _modality(levels, dataset)

    rows, columns = (slice(side // 4, side - side // 4, max(1, side // 128)) for side in stored.shape)
    middle = stored[rows, columns].astype(int) - levels[0]
    # Pixels that were stored as black, white or padding are not the window's doing.
    middle = middle[(middle > 0) & (middle < len(levels) - 1) & ~padding[middle]]
    fitting = (shown for shown in _voi_choices(values, dataset) if not _saturates(shown, middle))
    brightness = next(fitting, values).astype(np.float32)
    if _is_inverted(dataset):
        brightness = -brightness
    brightness[padding] = brightness.min()

    table = np.zeros(2**16, np.float32)
    table[levels] = brightness  # negative levels count from the end, here and in the look-up
    return table[stored]


def _modality(levels: np.ndarray, dataset: Dataset) -> np.ndarray:
    for lut in dataset.get("ModalityLUTSequence") or ():
        if (values := _look_up(levels, lut, dataset)) is not None:
            return values
    slope, intercept = ([*numbers(dataset, keyword), 0.0][0] for keyword in ("RescaleSlope", "RescaleIntercept"))
    return levels * (slope or 1) + intercept


def _voi_choices(values: np.ndarray, dataset: Dataset) -> Iterator[np.ndarray]:
    """The tables, then the windows, in the order in which a viewer offers them. A width of 0 means no window."""
    for lut in dataset.get("VOILUTSequence") or ():
        if (shown := _look_up(values, lut, dataset)) is not None:
            yield shown
    function = text(dataset, "VOILUTFunction")
    # A header of our own, which holds only numbers that parse, and no rescale to turn the output upside down.
    window = Dataset()
    window.PhotometricInterpretation, window.BitsStored, window.PixelRepresentation = "MONOCHROME2", 16, 0
    window.VOILUTFunction = function if function in _WINDOW_FUNCTIONS else "LINEAR"
    for centre, width in zip(numbers(dataset, "WindowCenter"), numbers(dataset, "WindowWidth"), strict=False):
        if width > (1 if window.VOILUTFunction == "LINEAR" else 0) and np.isfinite(centre + width):
            window.WindowCenter, window.WindowWidth = f"{centre:.9g}", f"{width:.9g}"
            with np.errstate(over="ignore"):
                shown = apply_windowing(values, window)
            yield shown


def _saturates(shown: np.ndarray, middle: np.ndarray) -> bool:
    """`shown` is the brightness of each level, and `middle` the levels of a sample of pixels."""
    near = np.ptp(shown) / 256
    at_an_end = (shown <= shown.min() + near) | (shown >= shown.max() - near)
    return at_an_end[middle].sum() > MAX_SATURATED_SHARE * len(middle)


def _look_up(values: np.ndarray, lut: Dataset, dataset: Dataset) -> np.ndarray | None:
    """None for a faulty table. pydicom's `apply_voi` indexes in the entries' type, which wraps for 8-bit entries."""
    descriptor, entries = numbers(lut, "LUTDescriptor"), lut.get("LUTData")
    if len(descriptor) != 3 or not entries:
        return None
    count, first, bits = int(descriptor[0]) % 2**16 or 2**16, int(descriptor[1]), descriptor[2]
    if first >= 2**15 and values.min() < 0:  # a signed value in a file that does not say so
        first -= 2**16
    if isinstance(entries, bytes):
        word = ">u2" if dataset.original_encoding[1] is False else "<u2"
        packed = bits <= 8 and len(entries) < 1.5 * count
        entries = np.frombuffer(entries, "u1") if packed else np.frombuffer(entries, word, len(entries) // 2)
    curve = np.ravel(entries)[:count].astype(float)
    if len(curve) < MIN_TABLE_SHARE * count or np.abs(np.diff(curve)).sum() >= MAX_TABLE_TRAVEL * np.ptp(curve):
        return None
    return curve.take(np.rint(values).astype(int) - first, mode="clip")


def _is_inverted(dataset: Dataset) -> bool:
    """MONOCHROME1 and INVERSE state the same inversion (PS3.3 C.7.6.1), so together they invert once."""
    return dataset.PhotometricInterpretation == "MONOCHROME1" or dataset.get("PresentationLUTShape") == "INVERSE"


def _is_padding(levels: np.ndarray, dataset: Dataset) -> np.ndarray:
    """Padding is given in stored values: one value, or a range in either order."""
    ends = [end for tag in ("PixelPaddingValue", "PixelPaddingRangeLimit") if (end := dataset.get(tag)) is not None]
    return (levels >= min(ends, default=np.inf)) & (levels <= max(ends, default=-np.inf))
