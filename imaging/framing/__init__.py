"""Where the radiograph lies within a picture that may have borders, bars, collimation or a viewer around it."""

import numpy as np
from PIL import Image

from cxr_report.imaging.framing.frame import Frame
from cxr_report.imaging.framing.margins import without_margins
from cxr_report.imaging.framing.panels import main_panel

__all__ = ["Frame", "find_film"]


def find_film(picture: Image.Image) -> Frame:
    """The film in a grey picture, on any scale. Its own empty margins go too, since a border may merge with them.

    What a program drew around the film is left behind first, exactly, so the steps that must judge how flat is flat
    see the same pixels with or without it. Each step sees only what the last one left, and they go on until neither
    cuts anything, so there is nothing more to find within the result.
    """
    pixels, frame = np.asarray(picture), Frame(0, 0, *picture.size)
    frame = frame.part(main_panel(pixels))
    while True:
        start = frame
        while (found := frame.part(without_margins(frame.within(pixels)))) != frame:
            frame = found
        if frame == start or (found := frame.part(main_panel(frame.within(pixels)))) == frame:
            return frame
        frame = found
