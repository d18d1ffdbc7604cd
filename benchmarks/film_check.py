"""What the film check makes of chest films, of parts of them and of other images, from the pixels alone.

python benchmarks/film_check.py MODEL HANNOVER WORLD PHOTOS --data data/openi --data data/nih --data data/children
"""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer
from PIL import Image, ImageDraw, ImageOps
from pydicom import dcmread

from cxr_report.datasets_scripts.prepared import load_prepared
from cxr_report.datasets_scripts.tables import read_rows
from cxr_report.imaging.read import read_film
from cxr_report.imaging.sample import sample_path
from cxr_report.imaging.study import ChestFilm, Region, View, verdict
from cxr_report.modeling.film_check.modeling import FilmCheck

# One file for each distinct picture in pydicom-data.
DICOMS = {
    "leg radiograph": ["RG3_UNCR"],
    "CT": ["693_UNCR", "explicit_VR-UN", "eCT_Supplemental"],
    "MRI": ["MR2_UNCR", "MR-SIEMENS-DICOM-WithOverlays", "emri_small"],
    "ultrasound": ["US1_UNCR", "OBXXXX1A", "gdcm-US-ALOKA-16"],
    "bone scan and test cards": ["JPEG2000_UNC", "mlut_18", "vlut_04"],
}

Images = Iterator[tuple[str, list[Image.Image]]]


def judged(model: FilmCheck, picture: Image.Image) -> ChestFilm | None:
    film = verdict(model.judge, picture)
    return film if isinstance(film, ChestFilm) else None


def poses(picture: Image.Image) -> list[Image.Image]:
    """Four turns of a picture and of its negative, so that few pictures make more trials."""
    turns = [np.rot90(np.asarray(picture), turn) for turn in range(4)]
    return [read_film(sign * pixels) for pixels in turns for sign in (1, -1)]


def other_pictures(photos: Path) -> Images:
    for kind, names in DICOMS.items():
        datasets = [dcmread(sample_path().with_name(f"{name}.dcm")) for name in names]
        frames = [d.pixel_array[0] if int(d.get("NumberOfFrames", 1)) > 1 else d.pixel_array for d in datasets]
        yield kind, [pose for frame in frames for pose in poses(read_film(frame))]
    paths = sorted(path for path in photos.iterdir() if path.suffix in (".png", ".jpg"))
    for kind, half in (("photos, even by name", paths[::2]), ("photos, odd by name", paths[1::2])):
        yield kind, [pose for path in half for pose in poses(read_film(path))]


def drawn_pictures() -> Images:
    random = np.random.default_rng(0)
    coarse = [read_film(random.random((cells, cells))) for cells in (4, 8, 16, 64, 256) for _ in range(40)]
    yield "noise", [read_film(noise.resize((256, 256), Image.Resampling.BICUBIC)) for noise in coarse]
    page = Image.new("L", (400, 500))
    ImageDraw.Draw(page).text((20, 20), "The lungs are clear. The heart is normal in size.\n" * 20, 255, font_size=16)
    plain = (page, Image.linear_gradient("L"), Image.radial_gradient("L"), Image.new("L", (256, 256)))
    yield "text, gradients and blanks", [pose for picture in plain for pose in poses(read_film(picture))]


def spoilt_films(films: Sequence[Image.Image]) -> Images:
    yield "negatives", [read_film(-np.asarray(film)) for film in films]
    yield "turned films", [film.rotate(90 * (1 + index % 3), expand=True) for index, film in enumerate(films)]
    yield "lowest third of a film", [read_film(np.asarray(film)[2 * film.height // 3 :]) for film in films]


def bordered(film: Image.Image) -> Image.Image:
    return ImageOps.expand(film, (film.width // 4, film.height // 10))


def cut_films(world: Path) -> Iterator[tuple[str, Image.Image, set[Region]]]:
    """Each film cut in several ways by the radiologists' lung boxes, with the regions that are then missing."""
    apices, bases = {Region.RIGHT_APEX, Region.LEFT_APEX}, {Region.RIGHT_BASE, Region.LEFT_BASE, Region.HEART}
    for cells in read_rows(world / "films.csv"):
        film = read_film(world / "images" / cells["image"])
        lungs = np.array([cells[f"{side}_lung"].split() for side in ("right", "left")], dtype=float)
        starts, ends = lungs[:, :2], lungs[:, :2] + lungs[:, 2:]
        top, bottom, middle = starts[:, 1].max(), ends[:, 1].min(), (ends[0, 0] + starts[1, 0]) / 2
        height = bottom - top
        for name, box, missing in (
            ("The lowest 15% of the lungs", (0, 0, 1, bottom - 0.15 * height), bases),
            ("The lowest 30%", (0, 0, 1, bottom - 0.3 * height), bases),
            ("The lowest 70%", (0, 0, 1, bottom - 0.7 * height), bases),
            ("The top 15%", (0, top + 0.15 * height, 1, 1), apices),
            ("The top 30%", (0, top + 0.3 * height, 1, 1), apices),
            ("The top 70%", (0, top + 0.7 * height, 1, 1), apices),
            ("The right lung", (middle, 0, 1, 1), {Region.RIGHT_APEX, Region.RIGHT_BASE, Region.HEART}),
            ("The left lung", (0, 0, middle, 1), {Region.LEFT_APEX, Region.LEFT_BASE, Region.HEART}),
        ):
            # Enlarged, so that no part is refused for its few pixels.
            yield name, read_film(film.resize((512, 512), box=tuple(np.multiply(box, film.size * 2)))), missing


def chest_films(data: Sequence[Path], split: str, hannover: Path, world: Path) -> dict[tuple[str, str], list[Path]]:
    """The paths under each source's name and view."""
    films = defaultdict(list)
    for folder in data:
        for study in load_prepared(folder)[split]:
            for path, view in zip(study.images, study.views, strict=True):
                films[folder.name, view].append(Path(path))
    others = {"Hannover": hannover.glob("*.png"), "Other hospitals": (world / "images").iterdir()}
    return films | {(name, View.FRONTAL): sorted(paths) for name, paths in others.items()}


def chest_row(model: FilmCheck, name: str, view: str, pictures: Iterable[Image.Image]) -> None:
    verdicts = [judged(model, picture) for picture in pictures]
    films = [film for film in verdicts if film and film.view == view]
    answers = [(f.child, f.mirrored is True, f.mirrored is None, len(f.regions) < len(Region)) for f in films]
    row(f"{name}, {view}", len(verdicts), len(films), *(np.sum(answers, axis=0) if view == View.FRONTAL else ()))


def row(*cells: object) -> None:
    print("", *cells, "", sep=" | ")


def main(
    checkpoint: Path,
    hannover: Path,
    world: Path,
    photos: Path,
    data: Annotated[list[Path], typer.Option(help="Prepared data, of adults or children. Repeat it for several.")],
    split: str = "test",
) -> None:
    torch.set_num_threads(1)
    model = FilmCheck.from_pretrained(checkpoint)
    sources = chest_films(data, split, hannover, world)
    foreign = [read_film(path) for path in sources["Hannover", View.FRONTAL]]

    row("Chest films", "Films", "Accepted as their view", "A child's", "Mirrored", "Can't tell", "A region missing")
    for (name, view), paths in sources.items():
        chest_row(model, name, view, map(read_film, paths))
        if view == View.FRONTAL:
            chest_row(model, f"{name} at 224 px", view, (read_film(read_film(p).resize((224, 224))) for p in paths))
    chest_row(model, "Hannover in wide black borders", View.FRONTAL, map(bordered, foreign))
    chest_row(model, "The sample DICOM", View.FRONTAL, [read_film(sample_path())])

    row("Cut off", "Films", "Refused", "Told as missing")
    outcomes = defaultdict(list)
    for name, picture, missing in cut_films(world):
        film = judged(model, picture)
        outcomes[name].append((film is None, film is not None and not film.regions & missing))
    for name, pairs in outcomes.items():
        row(name, len(pairs), *np.sum(pairs, axis=0))

    row("Other images", "Trials", "Refused")
    chests = [read_film(path) for view in View for path in sources[data[0].name, view][:100]] + foreign
    for name, films in (*other_pictures(photos), *drawn_pictures(), *spoilt_films(chests)):
        row(name, len(films), model.views(films).count(None))

    start = time.process_time()
    for picture in foreign:
        judged(model, picture)
    print(f"\n{(time.process_time() - start) / len(foreign) * 1000:.1f} ms of one core for each Hannover film.")


if __name__ == "__main__":
    typer.run(main)
