"""DICOM files: recognising them, what their tags rule out, and their stored pixels."""

import re
import zlib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import imagecodecs
import numpy as np
import yaml
from pydicom import Dataset, dcmread, uid
from pydicom.encaps import get_frame
from pydicom.filereader import read_dataset, read_preamble
from pydicom.pixels import apply_color_lut, pixel_array

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.files import DAMAGED, MAX_FILE_BYTES, TOO_MANY_BYTES, check_size
from cxr_report.imaging.grey_levels import displayed

_JPEG = (*uid.JPEGTransferSyntaxes, *uid.JPEGLSTransferSyntaxes)
_BY_PYDICOM = (*uid.UncompressedTransferSyntaxes, uid.RLELossless)
_END_OF_IMAGE = b"\xff\xd9"


def is_dicom(path: Path) -> bool:
    """Whether the file has DICOM's marker or, as old archives write it, starts at an early tag of group 2 or 8."""
    with path.open("rb") as file:
        start = file.read(132)
    return (
        start[128:] == b"DICM" or re.match(rb"[\x02\x08]\x00[\x00-\x18]\x00([A-Z]{2}|.\x00)", start, re.S) is not None
    )


def read_header(path: Path) -> Dataset:
    """The tags before the pixels. Values are parsed on access, so the patient's name never is."""
    with path.open("rb") as file:
        read_preamble(file, force=True)
        meta = read_dataset(file, False, True, stop_when=lambda tag, vr, length: tag.group != 2)
        # pydicom inflates such a file whole, even to read its header.
        deflated = meta.get("TransferSyntaxUID") == uid.DeflatedExplicitVRLittleEndian
        inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        if deflated and len(inflater.decompress(file.read(MAX_FILE_BYTES), MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
            raise InputError(f"{TOO_MANY_BYTES} once inflated")
    return dcmread(path, stop_before_pixels=True, force=True)


def holds_no_image(header: Dataset) -> bool:
    """Whether this is another kind of object, such as a DICOMDIR or a report, as opposed to an image cut short."""
    kind = uid.UID(header.get("SOPClassUID") or header.file_meta.get("MediaStorageSOPClassUID") or "")
    other_kind = kind.type == "SOP Class" and "Image" not in kind.name
    return "Rows" not in header and (other_kind or (kind.is_private and "StudyInstanceUID" in header))


def read_dicom(path: Path) -> np.ndarray:
    """The file's one frame as displayed, (rows, columns) or (rows, columns, 3), on any scale."""
    header = read_header(path)
    if holds_no_image(header):
        raise InputError("this DICOM file holds no image")
    _check_chest_tags(header)
    check_size(header.Columns, header.Rows, int(header.get("NumberOfFrames") or 1))
    if header.BitsAllocated not in (8, 16):
        raise InputError(f"its pixels have {header.BitsAllocated} bits, and radiographs have 8 to 16")

    dataset = dcmread(path, force=True)
    stored = _stored_pixels(dataset)
    if dataset.PhotometricInterpretation == "PALETTE COLOR":
        return apply_color_lut(stored, dataset)
    if dataset.PhotometricInterpretation.startswith("YBR_FULL"):
        return stored[..., 0]
    return stored if stored.ndim == 3 else displayed(stored, dataset)


@cache
def _not_chest() -> dict[str, list[str]]:
    return yaml.safe_load(files("cxr_report.imaging").joinpath("not_chest.yaml").read_text(encoding="utf-8"))


def _check_chest_tags(header: Dataset) -> None:
    """Only words from our own lists reach the message, since either tag may hold free text."""
    modality = str(header.get("Modality") or "").strip().upper()
    if modality in _not_chest()["modalities"]:
        raise InputError(f"not a chest radiograph: its DICOM modality is {modality}")
    words = set(re.findall(r"[A-Z]+", str(header.get("BodyPartExamined") or "").upper()))
    parts = words.intersection(_not_chest()["body_parts"])
    if parts and words.isdisjoint(_not_chest()["chest_words"]):
        raise InputError(f"not a chest radiograph: its DICOM body part is {min(parts)}")


def _stored_pixels(dataset: Dataset) -> np.ndarray:
    """The stored values, with no colour conversion."""
    if "TransferSyntaxUID" not in dataset.file_meta:
        implicit = dataset.original_encoding[0]
        dataset.file_meta.TransferSyntaxUID = uid.ImplicitVRLittleEndian if implicit else uid.ExplicitVRLittleEndian
    syntax = dataset.file_meta.TransferSyntaxUID
    if syntax in _BY_PYDICOM:
        return pixel_array(dataset, raw=True, index=0)
    if syntax not in (*_JPEG, *uid.JPEG2000TransferSyntaxes):
        raise InputError("its compression is not supported: export it uncompressed, or as JPEG, JPEG 2000 or RLE")

    stored = _decode(get_frame(dataset.PixelData, 0, number_of_frames=1), syntax, dataset)
    if stored.shape[:2] != (dataset.Rows, dataset.Columns):
        raise InputError(DAMAGED)
    kind = "i" if dataset.PixelRepresentation else "u"
    if stored.dtype.kind == kind:
        return stored
    # JPEG has no sign, and some JPEG 2000 writers set the wrong one: the tag decides.
    unused_bits = 16 - dataset.BitsStored
    return (stored.astype(np.uint16) << unused_bits).view(f"{kind}2") >> unused_bits


def _decode(stream: bytes, syntax: uid.UID, dataset: Dataset) -> np.ndarray:
    """pydicom's plugins are no use here: the only one that reads 12-bit JPEG is under the GPL."""
    if syntax in _JPEG and _END_OF_IMAGE not in stream[-256:]:  # libjpeg would fill in the missing rows
        raise InputError(DAMAGED)
    # A stream that claims more pixels than the checked header fails on this buffer instead of being decoded.
    out: Any = bytearray(dataset.Rows * dataset.Columns * min(dataset.SamplesPerPixel, 3) * 2)
    if syntax in uid.JPEG2000TransferSyntaxes:
        return imagecodecs.jpeg2k_decode(stream, out=out)
    if syntax in uid.JPEGLSTransferSyntaxes:
        return imagecodecs.jpegls_decode(stream, out=out)
    unconverted = "RGB" if dataset.SamplesPerPixel == 3 else None
    return imagecodecs.jpeg8_decode(stream, colorspace=unconverted, outcolorspace=unconverted, out=out)
