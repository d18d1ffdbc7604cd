import imagecodecs
import numpy as np
import pytest
import torch
from PIL import ExifTags, Image

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.files import MAX_FILE_BYTES
from cxr_report.imaging.read import read_film


def assert_shows(source, expected, atol=0.003):
    film = read_film(source)
    assert film.mode == "F"
    np.testing.assert_allclose(np.asarray(film), expected, atol=atol)


@pytest.fixture
def grey(picture):
    return Image.fromarray(np.rint(picture * 255).astype("u1"))


@pytest.mark.parametrize(
    ("suffix", "mode"),
    [(suffix, mode) for suffix in ("png", "tif") for mode in ("L", "LA", "P", "RGB", "RGBA")]
    + [("jpg", "L"), ("jpg", "RGB"), ("jpg", "CMYK"), ("tif", "F"), ("tif", "I")],
)
def test_modes_as_file_and_as_image(tmp_path, grey, picture, suffix, mode):
    path = tmp_path / f"a.{suffix}"
    grey.convert(mode).save(path, **({"quality": 98} if suffix == "jpg" else {}))
    with Image.open(path) as image:
        for source in (path, str(path), image):
            assert_shows(source, picture, atol=0.02 if suffix == "jpg" else 0.003)


@pytest.mark.parametrize("top", [4095, 65535])
@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("encode", [imagecodecs.png_encode, imagecodecs.tiff_encode])
def test_sixteen_bits_keep_their_depth(tmp_path, picture, top, channels, encode):
    (tmp_path / "a").write_bytes(encode(np.dstack([np.rint(picture * top).astype("u2")] * channels).squeeze()))
    assert_shows(tmp_path / "a", picture, atol=0.0002)


@pytest.mark.parametrize("dtype", ["u1", "u2"])
def test_tiff_where_zero_is_white(tmp_path, picture, dtype):
    stored = np.rint((1 - picture) * np.iinfo(dtype).max).astype(dtype)
    (tmp_path / "a.tif").write_bytes(imagecodecs.tiff_encode(stored, photometric="miniswhite"))
    assert_shows(tmp_path / "a.tif", picture)


@pytest.mark.parametrize(
    ("suffix", "mode"), [("jpg", "L"), ("png", "L"), ("png", "I;16"), ("tif", "L"), ("tif", "I;16")]
)
def test_exif_rotation(tmp_path, grey, picture, suffix, mode):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    path = tmp_path / f"a.{suffix}"
    turned = grey.transpose(Image.Transpose.ROTATE_90).convert(mode)
    turned.save(path, exif=exif, **({"quality": 98} if suffix == "jpg" else {}))
    assert_shows(path, picture, atol=0.02)
    with Image.open(path) as image:
        for _ in range(2):
            assert_shows(image, picture, atol=0.02)


def test_arrays(picture):
    opaque = np.ones_like(picture)
    signed = np.rint(picture * 4000 - 2000).astype(">i2")
    for array in (picture, signed, picture[None], np.stack([picture] * 3), np.dstack([picture] * 3 + [opaque])):
        assert_shows(array, picture)


def test_transparent_pixels_are_black(grey, picture):
    pixels, expected = np.array(grey.convert("RGBA")), picture.copy()
    pixels[:, 20:24], expected[:, 20:24] = (255, 255, 255, 0), 0
    assert_shows(pixels, expected)
    assert_shows(Image.fromarray(pixels), expected)


def test_a_label_far_above_twelve_bits_does_not_darken_the_film(picture):
    stored, expected = np.rint(picture * 4095).astype("u2"), picture.copy()
    stored[20:23, 20:23], expected[20:23, 20:23] = 65535, 1
    assert_shows(stored, expected)


@pytest.mark.parametrize("suffix", ["jpg", "tif"])
def test_large_film_is_reduced_to_the_same_picture(tmp_path, grey, picture, suffix):
    grey.resize((2800, 2100)).save(tmp_path / f"a.{suffix}")
    film = read_film(tmp_path / f"a.{suffix}")
    assert film.size == (1400, 1050)
    np.testing.assert_allclose(np.asarray(film.resize(grey.size)), picture, atol=0.02)


def test_blank_stays_finite():
    assert_shows(np.full((8, 8), 7), np.zeros((8, 8)))


def test_bad_files_are_named_with_their_cause(tmp_path, grey, recwarn):
    (tmp_path / "empty.png").touch()
    (tmp_path / "text.png").write_text("No acute disease.")
    (tmp_path / "folder").mkdir()
    with (tmp_path / "heavy.png").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    grey.save(tmp_path / "stack.tif", save_all=True, append_images=[grey])
    causes = {"empty.png": "empty", "text.png": "not a DICOM, PNG", "folder": "folder", "missing.png": "no such file"}
    causes |= {"heavy.png": "limit of 256 MB", "stack.tif": "2 frames"}
    for name in ("cut.png", "cut.jpg", "cut.tif"):
        grey.save(tmp_path / name)
        whole = (tmp_path / name).read_bytes()
        (tmp_path / name).write_bytes(whole[: len(whole) * 3 // 4])
        causes[name] = "truncated"
    for side in (9_000, 10_000, 14_000):  # below, between and above Pillow's own two limits
        header = imagecodecs.jpeg8_encode(np.zeros((257, 257), "u1")).replace(
            b"\1\1\1\1\1\1\x11", side.to_bytes(2) * 2 + b"\1\1\x11"
        )
        (tmp_path / f"{side}.jpg").write_bytes(header)
        causes[f"{side}.jpg"] = "limit of 64 million pixels"
    for name, cause in causes.items():
        with pytest.raises(InputError, match=f"^{name.replace('folder', 'image')}: .*{cause}"):
            read_film(tmp_path / name)
    assert not recwarn


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("https://example.invalid/a.png", "never fetched"),
        (None, "expected a path"),
        (np.zeros(9), "not one image"),
        (np.zeros((9, 9, 9)), "not one image"),
        (np.zeros((0, 9)), "no pixels"),
        (np.full((9, 9), np.nan), "not finite"),
        (np.broadcast_to(0, (9000, 9000)), "limit of 64 million pixels"),
    ],
)
def test_sources_that_are_no_image(source, cause):
    with pytest.raises(InputError, match=cause):
        read_film(source)


def test_bytes_tensors_and_undecoded_images(tmp_path, picture):
    stored = imagecodecs.png_encode(np.dstack([np.rint(picture * 4095).astype("u2")] * 3))
    (path := tmp_path / "a.png").write_bytes(stored)
    tensor = torch.tensor(picture, requires_grad=True)
    undecoded = [{"bytes": bytes(stored), "path": "elsewhere.png"}, {"bytes": None, "path": str(path)}]
    for source in (bytes(stored), bytearray(stored), *undecoded, tensor, tensor.bfloat16().expand(1, 3, -1, -1)):
        assert_shows(source, picture)
