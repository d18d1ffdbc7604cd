import numpy as np
from PIL import Image

from cxr_report.imaging.overlay import display_image, heat_map_overlay


def test_display_spans_eight_bits():
    film = Image.fromarray(np.array([[0, 0.5, 1]], np.float32))
    assert np.asarray(display_image(film)).tolist() == [[0, 128, 255]]


def test_overlay_tints_only_the_hot_corner():
    grid = np.zeros((7, 7))
    grid[0, 6] = 1
    overlay = heat_map_overlay(Image.new("F", (140, 70), 0.5), grid)
    assert (overlay.mode, overlay.size) == ("RGB", (140, 70))
    red, _, blue = overlay.getpixel((135, 2))
    assert red > blue + 100
    assert overlay.getpixel((2, 2)) == overlay.getpixel((135, 68)) == (128, 128, 128)
