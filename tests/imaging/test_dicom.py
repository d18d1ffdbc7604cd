import logging
import warnings

import imagecodecs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydicom import Dataset, dcmread, uid
from pydicom.pixels import apply_voi_lut

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.read import read_film
from cxr_report.imaging.sample import sample_path

ENCODERS = {
    uid.JPEGExtended12Bit: lambda pixels: imagecodecs.jpeg8_encode(pixels, level=98, bitspersample=12),
    uid.JPEGLosslessSV1: lambda pixels: imagecodecs.jpeg8_encode(pixels, lossless=True, bitspersample=12),
    uid.JPEGLSLossless: imagecodecs.jpegls_encode,
    uid.JPEG2000Lossless: lambda pixels: imagecodecs.jpeg2k_encode(pixels, codecformat="j2k", bitspersample=12),
}


def levels(picture, top=4095, dtype="u2"):
    return np.rint(picture * top).astype(dtype)


def assert_shows(path, expected, atol=0.003):
    np.testing.assert_allclose(np.asarray(read_film(path)), expected, atol=atol)


def lut(entries, first, bits):
    item = Dataset()
    item.add_new("LUTDescriptor", "US", [len(entries), first, bits])
    item.add_new("LUTData", "OW", entries.tobytes())
    return [item]


@pytest.mark.parametrize("bits", [8, 10, 12, 15, 16])
@pytest.mark.parametrize("signed", [False, True])
def test_every_depth_and_sign(tmp_path, write_dicom, picture, bits, signed):
    stored = levels(picture, 2**bits - 1, int) - signed * 2 ** (bits - 1)
    dtype = f"{'i' if signed else 'u'}{1 if bits == 8 else 2}"
    assert_shows(write_dicom(tmp_path / "IM1", stored.astype(dtype), bits), picture)


@pytest.mark.parametrize(
    ("photometric", "shape"), [("MONOCHROME1", ""), ("MONOCHROME1", "INVERSE"), ("MONOCHROME2", "INVERSE")]
)
def test_inverts_exactly_once(tmp_path, write_dicom, picture, photometric, shape):
    path = write_dicom(tmp_path / "a.png", levels(1 - picture), photometric=photometric, PresentationLUTShape=shape)
    assert_shows(path, picture)


@pytest.mark.parametrize(
    "syntax", [*ENCODERS, uid.RLELossless, uid.DeflatedExplicitVRLittleEndian], ids=lambda s: s.name
)
def test_compressed(tmp_path, write_dicom, picture, syntax):
    stream = ENCODERS[syntax](levels(picture)) if syntax in ENCODERS else None
    assert_shows(write_dicom(tmp_path / "a", levels(picture), syntax=syntax, stream=stream), picture)


@pytest.mark.parametrize("syntax", list(ENCODERS)[1:], ids=lambda s: s.name)
def test_signed_pixels_in_an_unsigned_stream(tmp_path, write_dicom, picture, syntax):
    signed = levels(picture, dtype="i2") - 2048
    stream = ENCODERS[syntax](signed.view("u2") & 0xFFF)
    assert_shows(write_dicom(tmp_path / "a", signed, syntax=syntax, stream=stream), picture)


def test_colour_captures(tmp_path, write_dicom, picture):
    rgb = np.dstack([levels(picture, 255, "u1")] * 3)
    assert_shows(write_dicom(tmp_path / "a", rgb, 8, "RGB"), picture)
    stream = imagecodecs.jpeg8_encode(rgb, level=98)
    assert_shows(write_dicom(tmp_path / "b", rgb, 8, "YBR_FULL", uid.JPEGBaseline8Bit, stream), picture, atol=0.02)


@pytest.mark.parametrize("slope", [2, -2])
def test_rescale_then_first_window_then_inversion(tmp_path, write_dicom, picture, slope):
    stored = levels(picture)
    tags = {"RescaleSlope": slope, "RescaleIntercept": -1000 * slope}
    tags |= {"WindowCenter": [1000 * slope, 50], "WindowWidth": [4001, 10]}
    windowed = np.clip((stored.astype(int) * slope - 2000 * slope + 0.5) / 4000 + 0.5, 0, 1)
    assert_shows(write_dicom(tmp_path / "a", stored, photometric="MONOCHROME1", **tags), 1 - windowed)


@pytest.mark.parametrize(("bits", "dtype"), [(16, "u2"), (8, "u2"), (8, "u1")])
def test_modality_table_then_voi_table_before_any_window(tmp_path, write_dicom, picture, bits, dtype):
    ramp = np.linspace(0, 1, 4096)
    tags = {
        "ModalityLUTSequence": lut(levels(1 - ramp) + 100, 0, 16),
        "VOILUTSequence": lut(levels(ramp**2, 2**bits - 1, dtype), 100, bits),
    }
    path = write_dicom(tmp_path / "a", levels(picture), WindowCenter=10, WindowWidth=10, **tags)
    assert_shows(path, (1 - picture) ** 2)


@pytest.mark.parametrize(
    "tags",
    [
        {"WindowCenter": None, "WindowWidth": None, "RescaleSlope": None, "RescaleIntercept": None},
        {"WindowCenter": 0, "WindowWidth": 0},
        {"WindowCenter": 2048, "WindowWidth": 4096, "VOILUTFunction": ""},
        {"Modality": "", "BodyPartExamined": "", "VOILUTSequence": []},
        {"Modality": "OT", "BodyPartExamined": "CHEST ABDOMEN"},
    ],
)
def test_tags_that_say_nothing(tmp_path, write_dicom, picture, tags):
    assert_shows(write_dicom(tmp_path / "a", levels(picture), **tags), picture)


def test_padding_is_black_on_an_inverted_film(tmp_path, write_dicom, picture):
    stored, expected = levels(1 - picture) + 100, picture.copy()
    stored[:, 20:24], expected[:, 20:24] = [0, 1, 2, 3], 0
    path = write_dicom(tmp_path / "a", stored, 16, "MONOCHROME1")
    dataset = dcmread(path)
    dataset.add_new("PixelPaddingValue", "US", 3)
    dataset.add_new("PixelPaddingRangeLimit", "US", 0)
    dataset.save_as(path)
    assert_shows(path, expected)


def test_file_without_preamble_or_meta(tmp_path, write_dicom, picture):
    bare = Dataset(dcmread(write_dicom(tmp_path / "a", levels(picture))))
    bare.save_as(tmp_path / "bare", implicit_vr=True)
    assert b"DICM" not in (tmp_path / "bare").read_bytes()
    assert_shows(tmp_path / "bare", picture)


def test_sample_matches_pydicom_and_its_compressed_copy():
    dataset = dcmread(sample_path())
    shown = -apply_voi_lut(dataset.pixel_array, dataset)[::8, ::8]
    for path in (sample_path(), sample_path().with_name("RG1_J2KI.dcm")):
        assert np.abs(np.asarray(read_film(path))[::8, ::8] - (shown - shown.min()) / np.ptp(shown)).mean() < 0.02


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ({"Modality": "CT", "BodyPartExamined": "CHEST"}, "not a chest radiograph: its DICOM modality is CT"),
        ({"Modality": "DX", "BodyPartExamined": "LEFT KNEE"}, "not a chest radiograph: its DICOM body part is KNEE"),
        ({"NumberOfFrames": 30}, "30 frames"),
        ({"Rows": 9000, "Columns": 9000}, "limit of 64 million pixels"),
        ({"Rows": 60000, "Columns": 900}, "shape is no radiograph's"),
        ({"SamplesPerPixel": 900}, "900 samples"),
        ({"SOPClassUID": uid.DigitalXRayImageStorageForProcessing}, "FOR PROCESSING"),
        ({"Rows": 100}, "truncated"),
    ],
)
def test_refused_by_its_header(tmp_path, write_dicom, picture, tags, cause):
    with pytest.raises(InputError, match=f"^a.dcm: .*{cause}"):
        read_film(write_dicom(tmp_path / "a.dcm", levels(picture), **tags))


@pytest.mark.parametrize("syntax", ENCODERS, ids=lambda s: s.name)
def test_stream_that_is_cut_or_larger_than_its_header(tmp_path, write_dicom, picture, syntax):
    stream = ENCODERS[syntax](levels(picture))
    for pixels, data in [(levels(picture), stream[: len(stream) // 2]), (levels(picture)[:8], stream)]:
        with pytest.raises(InputError, match="truncated or damaged"):
            read_film(write_dicom(tmp_path / "a", pixels, syntax=syntax, stream=data))


@settings(derandomize=True, deadline=None, max_examples=60)
@given(share=st.floats(0, 0.98), syntax=st.sampled_from([None, uid.RLELossless]))
def test_cut_anywhere_gives_one_line_and_nothing_else(tmp_path_factory, write_dicom, picture, share, syntax):
    path = write_dicom(tmp_path_factory.getbasetemp() / "Doe Jane" / "cut.dcm", levels(picture), syntax=syntax)
    whole = path.read_bytes()
    path.write_bytes(whole[: int(share**3 * len(whole))])
    with warnings.catch_warnings(record=True, action="always") as warned, pytest.raises(InputError) as refusal:
        read_film(path)
    assert str(refusal.value).startswith("cut.dcm: ")
    assert not warned and "\n" not in str(refusal.value) and "Doe" not in str(refusal.value)


def test_pydicom_quotes_no_tag_but_keeps_its_voice_afterwards(tmp_path, write_dicom, picture, caplog, recwarn):
    path = write_dicom(tmp_path / "a", levels(picture), NumberOfFrames="11111111")
    path.write_bytes(path.read_bytes().replace(b"11111111", b"Doe^Jane"))
    with caplog.at_level(logging.DEBUG), pytest.raises(InputError, match=r"^a: the file is truncated or damaged\.$"):
        read_film(path)
    assert "Doe" not in caplog.text and not recwarn
    dcmread(path).get("NumberOfFrames")
    assert "Doe" in caplog.text and recwarn


@pytest.mark.parametrize(
    ("orientation", "stored_as"),
    [
        ("L\\F", lambda film: film),
        ("R\\F", lambda film: film),
        ("RP\\FL", lambda film: film),
        ("L\\H", lambda film: np.rot90(film, 2)),
        ("R\\H", lambda film: np.rot90(film, 2)),
        ("F\\R", np.rot90),
        ("H\\L", lambda film: np.rot90(film, -1)),
        ("F\\L", np.rot90),
        ("A\\F", lambda film: film),
        ("P\\F", lambda film: film),
        ("P\\H", lambda film: np.rot90(film, 2)),
        ("R\\R", lambda film: film),
        ("R", lambda film: film),
    ],
)
def test_patient_orientation_turns_a_film_and_never_mirrors_it(tmp_path, write_dicom, picture, orientation, stored_as):
    stored = stored_as(levels(picture)).copy()
    assert_shows(write_dicom(tmp_path / "a", stored, PatientOrientation=orientation), picture)


ROWS, COLUMNS = np.mgrid[1:49, 1:65]
RECTANGLE = {
    "ShutterLeftVerticalEdge": 5,
    "ShutterRightVerticalEdge": 50,
    "ShutterUpperHorizontalEdge": 3,
    "ShutterLowerHorizontalEdge": 40,
}
CIRCLE = {"CenterOfCircularShutter": [20, 30], "RadiusOfCircularShutter": 24}
IN_RECTANGLE = np.isin(COLUMNS, range(5, 51)) & np.isin(ROWS, range(3, 41))
IN_CIRCLE = np.hypot(ROWS - 20, COLUMNS - 30) <= 24


@pytest.mark.parametrize(
    ("shape", "tags", "shown"),
    [
        ("RECTANGULAR", RECTANGLE, IN_RECTANGLE),
        ("CIRCULAR", CIRCLE, IN_CIRCLE),
        ("RECTANGULAR\\CIRCULAR", RECTANGLE | CIRCLE, IN_RECTANGLE & IN_CIRCLE),
        ("POLYGONAL", {"VerticesOfThePolygonalShutter": [3, 5, 3, 50, 40, 50, 40, 5]}, IN_RECTANGLE),
        ("RECTANGULAR", dict.fromkeys(RECTANGLE, 0), ROWS > 0),
        ("CIRCULAR", {}, ROWS > 0),
    ],
)
def test_what_is_behind_a_shutter_is_black(tmp_path, write_dicom, picture, shape, tags, shown):
    stored = np.flip(levels(1 - picture)).copy()
    path = write_dicom(tmp_path / "a", stored, 12, "MONOCHROME1", ShutterShape=shape, PatientOrientation="R\\H", **tags)
    visible = picture[np.flip(shown)]
    assert_shows(path, np.flip(shown) * (picture - visible.min()) / np.ptp(visible))


def test_bitmap_shutter(tmp_path, write_dicom, picture):
    dataset = dcmread(write_dicom(tmp_path / "a", levels(picture), ShutterShape="BITMAP", ShutterOverlayGroup=0x6000))
    bits = np.packbits(~IN_CIRCLE, bitorder="little").tobytes()
    for element, vr, value in [(0x10, "US", 48), (0x11, "US", 64), (0x100, "US", 1), (0x3000, "OW", bits)]:
        dataset.add_new((0x6000, element), vr, value)
    assert_shows(dataset, IN_CIRCLE * (picture - picture[IN_CIRCLE].min()) / np.ptp(picture[IN_CIRCLE]))


SIXTEEN_BITS = {
    None: lambda pixels: None,
    uid.RLELossless: lambda pixels: None,
    uid.JPEGLosslessSV1: lambda pixels: imagecodecs.jpeg8_encode(pixels, lossless=True, bitspersample=16),
    uid.JPEGLSLossless: imagecodecs.jpegls_encode,
    uid.JPEG2000Lossless: lambda pixels: imagecodecs.jpeg2k_encode(pixels, codecformat="j2k"),
}


@pytest.mark.parametrize("syntax", SIXTEEN_BITS)
@pytest.mark.parametrize("kind", ["overlay", "Bits Stored too low", "stored in the high bits"])
def test_bits_above_bits_stored(tmp_path, write_dicom, picture, syntax, kind):
    stored, high_bit = {
        "overlay": (levels(picture) | (IN_RECTANGLE.astype("u2") << 12), 11),
        "Bits Stored too low": (levels(picture, 2**14 - 1), 11),
        "stored in the high bits": (levels(picture) << 4 | 5, 15),
    }[kind]
    stream = SIXTEEN_BITS[syntax](stored)
    path = write_dicom(tmp_path / "a", stored, 16, syntax=syntax, stream=stream, BitsStored=12, HighBit=high_bit)
    assert_shows(path, picture)


@pytest.mark.parametrize("syntax", ENCODERS, ids=lambda s: s.name)
def test_padding_after_the_stream(tmp_path, write_dicom, picture, syntax):
    stream = bytes(ENCODERS[syntax](levels(picture))) + bytes(3000)
    assert_shows(write_dicom(tmp_path / "a", levels(picture), syntax=syntax, stream=stream), picture)


def test_a_table_one_entry_short_is_used(tmp_path, write_dicom, picture):
    table = lut(levels(np.linspace(0, 1, 4096) ** 2, 65535), 0, 16)
    table[0].LUTData = table[0].LUTData[:-2]
    assert_shows(write_dicom(tmp_path / "a", levels(picture), VOILUTSequence=table), picture**2)


@pytest.mark.parametrize(
    "tags",
    [
        {"WindowCenter": 128, "WindowWidth": 256},
        {"WindowCenter": 30000, "WindowWidth": 2000},
        {"WindowCenter": [-900, 2048], "WindowWidth": [100, 4096]},
        {"WindowCenter": 2048, "WindowWidth": 0.5},
        {"WindowCenter": 2048, "WindowWidth": 4096, "VOILUTFunction": "GAMMA"},
        {"VOILUTSequence": lut(np.arange(256, dtype="u2"), 0, 16)},
        {"VOILUTSequence": lut(np.arange(4096, dtype=">u2"), 0, 16)},
        {"ModalityLUTSequence": lut(np.zeros(4096, "u2"), 0, 16)},
        {"ModalityLUTSequence": [Dataset()]},
    ],
)
def test_a_faulty_window_or_table_is_passed_over(tmp_path, write_dicom, picture, tags):
    assert_shows(write_dicom(tmp_path / "a", levels(picture), **tags), picture)


def test_decimal_commas(tmp_path, write_dicom, picture):
    path = write_dicom(
        tmp_path / "a", levels(picture), WindowCenter="1500.5", WindowWidth="3000.5", RescaleSlope="1.25"
    )
    commas = path.read_bytes().replace(b"00.5", b"00,5").replace(b"1.25", b"1,25")
    assert_shows(commas, np.clip(picture * 4095 * 1.25 / 3000, 0, 1))


def test_a_data_set_is_read_as_its_file_is_and_left_as_it_was(tmp_path, write_dicom, picture):
    path = write_dicom(tmp_path / "a", levels(1 - picture), 12, "MONOCHROME1", WindowCenter=2048, WindowWidth=4096)
    for dataset in (dcmread(path), dcmread(path, defer_size=64), Dataset(dcmread(path))):
        assert_shows(dataset, picture)
        assert dataset == Dataset(dcmread(path))
    assert not hasattr(dataset, "file_meta")
    with pytest.raises(InputError, match=r"^a: .*stop_before_pixels"):
        read_film(dcmread(path, stop_before_pixels=True))
