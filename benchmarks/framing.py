"""How far the probabilities move when a film is framed, saved in another form, or processed in another way.

python benchmarks/framing.py --data data/nih --split validation [--model FOLDER]
"""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from random import Random
from typing import Annotated

import numpy as np
import typer
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.overlay import display_image
from cxr_report.imaging.read import read_film


def thin_white_frame(film: Image.Image, random: Random) -> Image.Image:
    return ImageOps.expand(film, max(1, round(film.width * random.uniform(0.002, 0.03))), 255)


def black_bars(film: Image.Image, random: Random) -> Image.Image:
    bar = round(film.width * random.uniform(0.1, 0.45))
    return ImageOps.expand(film, random.choice([(bar, 0), (0, bar)]), 0)


def nested_frames(film: Image.Image, random: Random) -> Image.Image:
    for share in (0.01, 0.2, 0.05):
        widths = tuple(round(film.width * random.uniform(0, share)) for _ in range(4))
        film = ImageOps.expand(film, widths, random.randrange(256))
    return film


def screenshot(film: Image.Image, random: Random) -> Image.Image:
    """A viewer's window, dark or light, with a toolbar, thumbnails, a report, and text at the film's corners."""
    unit = film.height // 32
    width, height = round(film.width * random.uniform(2, 2.8)), round(film.height * random.uniform(1.15, 1.7))
    panel, ink = random.choice([((38, 44, 58), "white"), ((232, 234, 240), "black")])
    window = Image.new("RGB", (width, height), panel)
    draw = ImageDraw.Draw(window)
    viewport = (8 * unit, 3 * unit, width - 14 * unit, height - unit)
    draw.rectangle(viewport, random.choice(["black", "#141414"]), outline="#3399ff", width=2)
    for left in range(unit, width // 2, 3 * unit):
        draw.ellipse((left, unit // 2, left + 2 * unit, 5 * unit // 2), tuple(random.choices(range(256), k=3)))
    for top in range(4 * unit, height - 7 * unit, 8 * unit):
        window.paste(film.resize((6 * unit, 6 * unit)), (unit, top))
    draw.text((viewport[2] + unit, 4 * unit), "Series 1: chest, PA view, 120 kV\n" * 30, ink, font_size=0.7 * unit)
    left, top, right, bottom = viewport
    window.paste(film, (random.randint(left, right - film.width), random.randint(top, bottom - film.height)))
    for top in (viewport[1] + 4, viewport[3] - 3 * unit):
        draw.text((viewport[0] + 8, top), "Image 1 of 1\nW 4096 L 2048\nZoom 100%", "yellow", font_size=0.6 * unit)
    return window


def noisy_frame(film: Image.Image, random: Random) -> Image.Image:
    width = round(film.width * random.uniform(0.03, 0.2))
    noise = np.random.default_rng(random.getrandbits(32)).normal(size=(film.height + 2 * width, film.width + 2 * width))
    framed = Image.fromarray((random.uniform(0, 255) + random.uniform(1, 10) * noise).clip(0, 255).astype(np.uint8))
    framed.paste(film, (width, width))
    return framed


def collimation(film: Image.Image, random: Random, tilt: float = 0.0) -> Image.Image:
    """Shaded and grainy, dark or white. A tilted opening hides the film's corners, and shows its mirror image."""
    width = round(film.width * random.uniform(0.08, 0.2))
    exposed = Image.fromarray(np.pad(np.asarray(film), width, "symmetric"))
    rng = np.random.default_rng(random.getrandbits(32))
    shade = Image.fromarray(rng.uniform(0, 14, (3, 3)).astype(np.float32)).resize(
        exposed.size, Image.Resampling.BICUBIC
    )
    lead = random.choice([4, 232]) + np.asarray(shade) + rng.normal(0, 1.5, exposed.size[::-1])
    opening = ImageOps.expand(Image.new("L", film.size, 255), width).rotate(tilt, Image.Resampling.BILINEAR)
    return Image.composite(exposed, Image.fromarray(lead.clip(0, 255).astype(np.uint8)), opening)


def compressed(picture: Image.Image, quality: int = 80) -> bytes:
    picture.save(stored := BytesIO(), "JPEG", quality=quality)
    return stored.getvalue()


Form = Callable[[Image.Image, Random], Image.Image | np.ndarray | bytes]
FRAMINGS: dict[str, Form] = {
    "Thin white frame": thin_white_frame,
    "Black bars": black_bars,
    "Collimation": collimation,
    "A viewer's screenshot": screenshot,
    "Nested frames of any grey": nested_frames,
    "Noisy frame": noisy_frame,
    "Tilted collimation": lambda film, random: collimation(film, random, random.uniform(-4, 4)),
    "12 bits in a frame at 65,535": lambda film, _: np.pad(np.asarray(film, np.uint16) * 16, 90, constant_values=65535),
    "Thin white frame, JPEG": lambda film, random: compressed(thin_white_frame(film, random)),
    "Screenshot, JPEG": lambda film, random: compressed(screenshot(film, random)),
    "No frame, JPEG": lambda film, _: compressed(film),
}


def noisy(film: Image.Image, random: Random) -> Image.Image:
    grain = np.random.default_rng(random.getrandbits(32)).normal(0, 5, film.size[::-1])
    return Image.fromarray((np.asarray(film) + grain).clip(0, 255).astype(np.uint8))


PROCESSINGS: dict[str, Form] = {
    "Sharpened": lambda film, _: film.filter(ImageFilter.UnsharpMask(film.width / 160, 150, 0)),
    "Local contrast raised": lambda film, _: film.filter(ImageFilter.UnsharpMask(film.width / 20, 70, 0)),
    "Noisy": noisy,
    "Tilted by 3 degrees": lambda film, _: film.rotate(3, Image.Resampling.BICUBIC),
    "Mirrored": lambda film, _: ImageOps.mirror(film),
}


def main(
    data: Annotated[Path, typer.Option(help="A prepared folder.")],
    model: str | None = None,
    split: str = "validation",
    count: int = 100,
    side: Annotated[int, typer.Option(help="Smaller films are first enlarged to this.")] = 1024,
    processing: Annotated[bool, typer.Option(help="Change the films themselves, and follow six findings.")] = False,
) -> None:
    from transformers import pipeline

    from cxr_report.datasets_scripts.prepared import load_prepared
    from cxr_report.evaluation.benchmark.safety import PANEL_FINDINGS

    paths = [path for study in load_prepared(data)[split] if (path := study.image("frontal"))]
    draft, random = pipeline("cxr-report", model=model, device="cpu"), Random(0)
    forms, tolerance = (PROCESSINGS, 0.1) if processing else (FRAMINGS, 0.05)

    def probabilities(image: object) -> np.ndarray:
        """Infinite for a refused image, which so counts as moved."""
        try:
            seen = draft(image)["observations"]
            return np.array([seen[label] for label in (PANEL_FINDINGS if processing else seen)])
        except InputError:
            return np.array([np.inf])

    rows, chosen = [], random.sample(paths, min(count, len(paths)))
    for path in chosen:
        film = display_image(read_film(path))
        film = ImageOps.scale(film, max(1, side / min(film.size)))
        if np.isfinite(plain := probabilities(film)).all():
            rows.append([np.abs(probabilities(form(film, random)) - plain).max() for form in forms.values()])

    moves = dict(zip(forms, np.array(rows).T, strict=True))
    print(f"{len(rows)} of {len(chosen)} {split} films were accepted as they are.\n")
    print(f"| Form | Every probability within {tolerance} | Median move | Refused |\n| --- | --- | --- | --- |")
    for name, moved in moves.items():
        print(f"| {name} | {np.mean(moved <= tolerance):.1%} | {np.median(moved):.3f} | {np.isinf(moved).sum()} |")


if __name__ == "__main__":
    typer.run(main)
