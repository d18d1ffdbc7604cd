"""Recognising a DICOM file, and what its tags rule out before any pixel is decoded."""

import re
import zlib

from pydicom import Dataset, dcmread, uid
from pydicom.filereader import read_dataset, read_preamble
from pydicom.multival import MultiValue

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.files import MAX_FILE_BYTES, OVERRULE, TOO_MANY_BYTES, File, check_size, opened
from cxr_report.imaging.not_chest import check_view, not_chest


def is_dicom(source: File) -> bool:
    """Whether the file has DICOM's marker or, as old archives write it, starts at an early tag of group 2 or 8."""
    with opened(source) as file:
        start = file.read(132)
    return (
        start[128:] == b"DICM" or re.match(rb"[\x02\x08]\x00[\x00-\x18]\x00([A-Z]{2}|.\x00)", start, re.S) is not None
    )


def read_header(source: File) -> Dataset:
    """The tags before the pixels."""
    with opened(source) as file:
        read_preamble(file, force=True)
        meta = read_dataset(file, False, True, stop_when=lambda tag, vr, length: tag.group != 2)
        # pydicom inflates such a file whole, even to read its header.
        deflated = meta.get("TransferSyntaxUID") == uid.DeflatedExplicitVRLittleEndian
        inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        if deflated and len(inflater.decompress(file.read(MAX_FILE_BYTES), MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
            raise InputError(f"{TOO_MANY_BYTES} once inflated")
        file.seek(0)
        return dcmread(file, stop_before_pixels=True, force=True)


def text(header: Dataset, keyword: str) -> str:
    """A tag's value in capitals, with several values joined by backslashes. Empty where it is blank or absent."""
    value = header.get(keyword)
    values = value if isinstance(value, MultiValue | list) else ["" if value is None else value]
    return "\\".join(map(str, values)).strip(" \0").upper()


def numbers(header: Dataset, keyword: str) -> list[float]:
    """A tag's numbers, which some devices write with their locale's decimal comma. Empty if any is no number."""
    try:
        return [float(number) for number in text(header, keyword).replace(",", ".").split("\\")]
    except ValueError:
        return []


def holds_no_image(header: Dataset) -> bool:
    """Whether this is another kind of object, such as a DICOMDIR or a report, as opposed to an image cut short."""
    kind = _kind(header)
    other_kind = kind.type == "SOP Class" and "Image" not in kind.name
    return "Rows" not in header and (other_kind or (kind.is_private and "StudyInstanceUID" in header))


def check_header(header: Dataset, *, ignore_tags: bool) -> None:
    """Refuse what is no radiograph made for viewing. `ignore_tags` skips the modality, body part and view."""
    if holds_no_image(header):
        raise InputError("this DICOM file holds no image")
    if not ignore_tags:
        _check_chest_tags(header)
    if "PROCESSING" in text(header, "PresentationIntentType") or "For Processing" in _kind(header).name:
        raise InputError("it holds the detector's raw pixels (FOR PROCESSING): export the FOR PRESENTATION image")
    check_size(header.Columns, header.Rows, int(header.get("NumberOfFrames") or 1))
    if header.BitsAllocated not in (8, 16):
        raise InputError(f"its pixels have {header.BitsAllocated:d} bits, and radiographs have 8 to 16")
    if header.SamplesPerPixel not in (1, 3):
        raise InputError(f"its pixels have {header.SamplesPerPixel:d} samples, and pictures have 1 or 3")


def _kind(header: Dataset) -> uid.UID:
    meta = getattr(header, "file_meta", {})
    return uid.UID(header.get("SOPClassUID") or meta.get("MediaStorageSOPClassUID") or "")


def _check_chest_tags(header: Dataset) -> None:
    """Only words from our own lists reach the message, since a tag may hold free text."""
    if (modality := text(header, "Modality")) in not_chest()["modalities"]:
        raise InputError(f"not a chest radiograph: its DICOM modality is {modality}. {OVERRULE}")
    words = set(re.findall(r"[A-Z]+", text(header, "BodyPartExamined")))
    parts = words.intersection(not_chest()["body_parts"])
    if parts and words.isdisjoint(not_chest()["chest_words"]):
        raise InputError(f"not a chest radiograph: its DICOM body part is {min(parts)}. {OVERRULE}")
    codes = [code for name in ("View", "PatientOrientation") for code in header.get(f"{name}CodeSequence") or ()]
    meanings = [str(element.value) for code in codes for element in code.iterall() if element.keyword == "CodeMeaning"]
    check_view(" ".join([text(header, "ViewPosition"), text(header, "SeriesDescription"), *meanings]), "DICOM")
