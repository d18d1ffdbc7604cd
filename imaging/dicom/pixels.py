"""A DICOM image's pixels, in any codec, as a viewer shows them."""

from typing import Any

import imagecodecs
import numpy as np
from pydicom import Dataset, FileMetaDataset, dcmread, uid
from pydicom.encaps import get_frame
from pydicom.pixels import apply_color_lut, pixel_array

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.dicom.geometry import shuttered, upright
from cxr_report.imaging.dicom.grey_levels import displayed
from cxr_report.imaging.dicom.header import check_header, read_header
from cxr_report.imaging.files import DAMAGED, File, opened

_JPEG = (*uid.JPEGTransferSyntaxes, *uid.JPEGLSTransferSyntaxes)
_BY_PYDICOM = (*uid.UncompressedTransferSyntaxes, uid.RLELossless)
_START_OF_SCAN, _END_OF_IMAGE = b"\xff\xda", b"\xff\xd9"


def read_dicom(source: File | Dataset, *, ignore_tags: bool = False) -> np.ndarray:
    """The one frame as displayed, (rows, columns) or (rows, columns, 3), on any scale. A data set may be changed."""
    if isinstance(source, Dataset):
        check_header(dataset := source, ignore_tags=ignore_tags)
        if "PixelData" not in dataset:
            raise InputError("the data set has no pixel data: read it without stop_before_pixels")
    else:
        check_header(read_header(source), ignore_tags=ignore_tags)
        with opened(source) as file:
            dataset = dcmread(file, force=True)

    pixels = _stored_pixels(dataset)
    if dataset.PhotometricInterpretation == "PALETTE COLOR":
        pixels = apply_color_lut(pixels, dataset)
    elif dataset.PhotometricInterpretation.startswith("YBR_FULL"):
        pixels = pixels[..., 0]
    elif pixels.ndim == 2:
        pixels = displayed(_within_bits_stored(pixels, dataset), dataset)
    if (hidden := shuttered(dataset)) is not None:
        pixels = pixels.copy()
        pixels[hidden] = pixels[~hidden].min()
    return upright(pixels, dataset)


def _stored_pixels(dataset: Dataset) -> np.ndarray:
    """Every bit of the stored values, with no colour conversion."""
    dataset.file_meta = getattr(dataset, "file_meta", FileMetaDataset())
    if "TransferSyntaxUID" not in dataset.file_meta:
        implicit = dataset.original_encoding[0]
        dataset.file_meta.TransferSyntaxUID = uid.ImplicitVRLittleEndian if implicit else uid.ExplicitVRLittleEndian
    syntax = dataset.file_meta.TransferSyntaxUID
    if syntax in _BY_PYDICOM:
        return pixel_array(dataset, raw=True, index=0, correct_unused_bits=False)
    if syntax not in (*_JPEG, *uid.JPEG2000TransferSyntaxes):
        raise InputError("its compression is not supported: export it uncompressed, or as JPEG, JPEG 2000 or RLE")

    stored = _decode(get_frame(dataset.PixelData, 0, number_of_frames=1), syntax, dataset)
    if stored.shape[:2] != (dataset.Rows, dataset.Columns):
        raise InputError(DAMAGED)
    return stored


def _within_bits_stored(stored: np.ndarray, dataset: Dataset) -> np.ndarray:
    """Drop the bits above Bits Stored, where overlays are kept, and give the rest the sign that the tags state.

    JPEG has no sign, and some JPEG 2000 writers set the wrong one.
    """
    bits, kind = dataset.BitsStored, "i" if dataset.PixelRepresentation else "u"
    low = -(2 ** (bits - 1)) if dataset.PixelRepresentation else 0
    if low <= int(stored.min()) and int(stored.max()) < low + 2**bits:
        return stored
    high_bit = min(15, max(dataset.get("HighBit") or 0, bits - 1))
    kept = (stored.astype(np.uint16) << (15 - high_bit)).view(f"{kind}2") >> (16 - bits)
    if high_bit >= bits:
        return kept
    # Where Bits Stored is too low, or a lossy codec overshoots it, those bits are the film's: dropping them tears it.
    whole, cut = (np.diff(pixels[:: max(1, len(stored) // 256)].astype(np.int32)) for pixels in (stored, kept))
    seams = whole != cut
    return stored if np.abs(whole[seams]).sum() < np.abs(cut[seams]).sum() else kept


def _decode(stream: bytes, syntax: uid.UID, dataset: Dataset) -> np.ndarray:
    """pydicom's plugins are no use here: the only one that reads 12-bit JPEG is under the GPL."""
    if syntax in _JPEG:
        end = stream.rfind(_END_OF_IMAGE)
        if end <= stream.rfind(_START_OF_SCAN):  # libjpeg would fill in the missing rows
            raise InputError(DAMAGED)
        stream = stream[: end + len(_END_OF_IMAGE)]
    # A stream that claims more pixels than the checked header fails on this buffer instead of being decoded.
    out: Any = bytearray(dataset.Rows * dataset.Columns * dataset.SamplesPerPixel * 2)
    if syntax in uid.JPEG2000TransferSyntaxes:
        return imagecodecs.jpeg2k_decode(stream, out=out)
    if syntax in uid.JPEGLSTransferSyntaxes:
        return imagecodecs.jpegls_decode(stream, out=out)
    unconverted = "RGB" if dataset.SamplesPerPixel == 3 else None
    return imagecodecs.jpeg8_decode(stream, colorspace=unconverted, outcolorspace=unconverted, out=out)
