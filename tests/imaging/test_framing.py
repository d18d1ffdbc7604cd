from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps

from cxr_report.imaging.framing import find_film
from cxr_report.imaging.overlay import display_image
from cxr_report.imaging.read import read_film
from cxr_report.imaging.sample import sample_path


@pytest.fixture(scope="module")
def film():
    picture = display_image(read_film(sample_path()).reduce(4))
    return picture.crop(find_film(picture))


def found(picture):
    return np.asarray(picture.crop(find_film(picture)))


def assert_near(picture, film, corner, within):
    expected = (*corner, corner[0] + film.width, corner[1] + film.height)
    assert np.abs(np.subtract(find_film(picture), expected)).max() <= within


def grainy(size, level, noise, shading=0):
    width, height = size
    pixels = level + shading * np.sin(np.linspace(0, 2, width) + np.linspace(0, 2, height)[:, None])
    return Image.fromarray(np.random.default_rng(0).normal(pixels, noise).clip(0, 255).astype("u1"))


def viewer(film, background):
    window = Image.new("RGB", (1500, 900), (40, 50, 70))
    draw = ImageDraw.Draw(window)
    draw.rectangle((160, 50, 1200, 880), background, outline="cyan")
    draw.text((10, 10), "File   Edit   View   Tools   Help " * 6, "white", font_size=18)
    draw.text((1210, 60), "Chest, two views, no priors\n" * 40, "white", font_size=16)
    for top in range(60, 760, 140):
        window.paste(film.resize((130, 130)), (10, top))
    window.paste(film, (230, 80))
    draw.text((170, 70), "W 4096 L 2048\nZoom 100%", "yellow", font_size=14)
    return window.convert("L")


@settings(derandomize=True, deadline=None, max_examples=40)
@given(frames=st.lists(st.tuples(st.tuples(*[st.integers(0, 300)] * 4), st.integers(0, 255)), max_size=3))
def test_drawn_frames_leave_the_very_same_pixels(film, frames):
    picture = film
    for widths, grey in frames:
        picture = ImageOps.expand(picture, widths, grey)
    np.testing.assert_array_equal(found(picture), film)


@pytest.mark.parametrize("background", ["black", "grey", "white"])
def test_a_viewers_window_with_text_over_the_films_corner(film, background):
    window = viewer(film, background)
    assert_near(window, film, (230, 80), within=1)
    window.save(stored := BytesIO(), "JPEG", quality=80)
    assert_near(Image.open(stored), film, (230, 80), within=8)


@pytest.mark.parametrize(("level", "noise", "shading"), [(0, 8, 0), (128, 8, 0), (250, 4, 0), (15, 1, 9), (235, 1, 9)])
def test_noisy_borders_and_shaded_collimation(film, level, noise, shading):
    picture = grainy((700, 760), level, noise, shading)
    picture.paste(film, (60, 130))
    assert_near(picture, film, (60, 130), within=4)


@pytest.mark.parametrize("level", [5, 250])
def test_tilted_collimation(film, level):
    opening = ImageOps.expand(Image.new("L", film.size, 255), 80).rotate(3, Image.Resampling.BILINEAR)
    exposed = Image.fromarray(np.pad(film, 80, "symmetric"))
    assert_near(Image.composite(exposed, grainy(opening.size, level, 1), opening), film, (80, 80), within=14)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("left_of_the_lung", [0.02, 0.1])
def test_a_lung_that_is_white_from_edge_to_edge_is_kept(film, left_of_the_lung, mirrored):
    pixels = np.asarray(film, np.float32)
    white = np.clip((0.55 - np.linspace(0, 1, film.width)) / 0.06, 0, 1) * (1 - left_of_the_lung)
    pixels = (pixels + white * (235 - pixels)).astype("u1")
    assert found(Image.fromarray(pixels[:, ::-1] if mirrored else pixels)).shape[1] > 0.97 * film.width


def test_a_faint_film_is_found_whole_in_a_white_frame(film):
    faint = film.point(lambda level: 110 + level // 12)
    assert_near(ImageOps.expand(faint, 50, 255), film, (50, 50), within=10)


@pytest.mark.parametrize("thickness", [1, 30])
def test_a_line_of_one_grey_down_the_spine_parts_nothing(film, thickness):
    ruled = film.copy()
    ruled.paste(255, (film.width // 2, 0, film.width // 2 + thickness, film.height))
    assert found(ImageOps.expand(ruled, 40)).shape == (film.height, film.width)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    size=st.tuples(*[st.integers(1, 200)] * 2), cells=st.integers(1, 9), greys=st.integers(1, 255), blur=st.booleans()
)
def test_any_picture_gives_a_frame_with_nothing_more_to_find(size, cells, greys, blur):
    blocks = Image.fromarray(np.random.default_rng(greys).integers(0, greys, (cells, cells), dtype="u1"))
    picture = blocks.resize(size, Image.Resampling.BILINEAR if blur else Image.Resampling.NEAREST)
    frame = find_film(picture)
    assert 0 <= frame.left < frame.right <= size[0] and 0 <= frame.top < frame.bottom <= size[1]
    assert find_film(picture.crop(frame)) == (0, 0, *frame.size)


@pytest.mark.parametrize(("side", "frame"), [(900, 700), (2100, 101)])
def test_reading_reduces_and_stretches_by_the_film_and_not_by_its_frame(film, side, frame):
    pixels = np.asarray(film.resize((side, side)), "u2") * 16
    plain, framed = (found(read_film(given)) for given in (pixels, np.pad(pixels, frame, constant_values=65535)))
    np.testing.assert_allclose(framed, plain, atol=1e-6)
