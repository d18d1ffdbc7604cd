"""PNG, JPEG and TIFF files, PIL images and arrays to one grey channel."""

from typing import BinaryIO

import imagecodecs
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from PIL.PngImagePlugin import PngImageFile
from PIL.TiffImagePlugin import TiffImageFile

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.files import check_size

_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_WHITE_IS_ZERO = 0


def grey_from_file(file: BinaryIO) -> Image.Image:
    try:
        image = Image.open(file, formats=("PNG", "JPEG", "TIFF", "BMP", "WEBP", "JPEG2000"))
    except UnidentifiedImageError:
        raise InputError("not a DICOM, PNG, JPEG or TIFF image, or a damaged one") from None
    check_raster(image)
    image.draft("L", image.size)  # No colour is decoded, but every pixel is: the film may be a small part.
    return grey_from_image(image)


def check_raster(image: Image.Image) -> None:
    """Refuse an image that is too large, or a stack. The further frames of a camera's MPO file are previews."""
    check_size(*image.size, frames=1 if image.format == "MPO" else getattr(image, "n_frames", 1))


def grey_from_image(image: Image.Image) -> Image.Image:
    """An upright image in mode "L" or "F", with every bit of the source's depth."""
    grey = _deep_colour(image) or _decoded(image)
    # Asked after decoding, since Pillow turns a TIFF itself as it loads and then drops the tag.
    grey.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
    ImageOps.exif_transpose(grey, in_place=True)
    return grey


def grey_from_array(pixels: np.ndarray) -> Image.Image:
    """An image in mode "F" from grey, grey and alpha, RGB or RGBA, with the channels last or first."""
    if pixels.ndim == 4 and len(pixels) == 1:  # a batch of one
        pixels = pixels[0]
    if pixels.ndim == 2:
        pixels = pixels[..., None]
    elif pixels.ndim == 3 and pixels.shape[0] <= 4 < pixels.shape[2]:
        pixels = np.moveaxis(pixels, 0, -1)
    if pixels.ndim != 3 or not 1 <= pixels.shape[2] <= 4 or pixels.dtype.kind not in "buif":
        raise InputError(f"an array of shape {pixels.shape} and type {pixels.dtype} is not one image")
    height, width, channels = pixels.shape
    check_size(width, height)

    grey = pixels[..., 0].astype(np.float32, copy=False) if channels < 3 else np.einsum("hwc,c", pixels[..., :3], _LUMA)
    if channels in (2, 4):
        grey = grey * pixels[..., -1]
    if not np.isfinite(grey).all():
        raise InputError("some pixels are not finite numbers")
    return Image.fromarray(np.ascontiguousarray(grey, np.float32))


def _deep_colour(image: Image.Image) -> Image.Image | None:
    """Decode 16-bit colour, of which Pillow keeps the high byte: 16 grey levels of a 12-bit film."""
    if not isinstance(image, PngImageFile | TiffImageFile) or not image.fp:
        return None
    if not image.mode.startswith("RGB") or not any(";16" in str(tile.args) for tile in image.tile):
        return None
    decode = imagecodecs.png_decode if isinstance(image, PngImageFile) else imagecodecs.tiff_decode
    image.fp.seek(0)
    return grey_from_array(decode(image.fp.read()))


def _decoded(image: Image.Image) -> Image.Image:
    if isinstance(image, TiffImageFile):
        # Given a name, Pillow maps the file into memory, and that scrambles a TIFF stored on its side.
        name, image.filename = image.filename, ""
        try:
            image.load()
        finally:
            image.filename = name
    if image.mode.startswith(("I", "F")):
        # Pillow honours this TIFF tag only up to 8 bits.
        inverted = getattr(image, "tag_v2", {}).get(ExifTags.Base.PhotometricInterpretation) == _WHITE_IS_ZERO
        pixels = np.asarray(image, np.float32)
        return grey_from_array(-pixels if inverted else pixels)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "black"), image.convert("RGBA"))
    return image.convert("L")
