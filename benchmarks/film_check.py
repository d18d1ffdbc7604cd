"""How many chest films the film check accepts, and how many other images it refuses, from the pixels alone.

python benchmarks/film_check.py MODEL OPENI NIH HANNOVER PHOTOS
"""

import csv
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
import typer
from PIL import Image, ImageDraw, ImageOps
from pydicom import dcmread

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.read import read_film
from cxr_report.imaging.sample import sample_path
from cxr_report.modeling.film_check.modeling import FilmCheck, View

# One file for each distinct picture in pydicom-data.
DICOMS = {
    "leg radiograph": ["RG3_UNCR"],
    "CT": ["693_UNCR", "explicit_VR-UN", "eCT_Supplemental"],
    "MRI": ["MR2_UNCR", "MR-SIEMENS-DICOM-WithOverlays", "emri_small"],
    "ultrasound": ["US1_UNCR", "OBXXXX1A", "gdcm-US-ALOKA-16"],
    "bone scan and test cards": ["JPEG2000_UNC", "mlut_18", "vlut_04"],
}

Images = Iterator[tuple[str, list[Image.Image]]]


def openi_studies(folder: Path, split: str) -> list[dict[Path, str]]:
    """The image paths and views of each study that has a frontal film."""
    with (folder / "splits.csv").open() as splits, (folder / "views.csv").open() as views:
        studies: dict[str, dict[Path, str]] = {r["study_id"]: {} for r in csv.DictReader(splits) if r["split"] == split}
        for row in csv.DictReader(views):
            path, study = folder / "images" / f"{row['image_id']}.jpg", row["image_id"].split("_")[0]
            if study in studies and path.exists():
                studies[study][path] = row["view"]
    return [study for study in studies.values() if View.FRONTAL in study.values()]


def nih_films(folder: Path, split: str) -> list[Path]:
    with (folder / "splits.csv").open() as splits:
        names = [name for name, *cells in csv.reader(splits) if split in cells]
    return [folder / "images" / Path(name).with_suffix(".jpg") for name in names]


def view_of(model: FilmCheck, picture: Image.Image) -> View | None:
    try:
        return model.judge(picture).view
    except InputError:
        return None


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


def row(name: str, hits: Sequence[bool]) -> None:
    print(f"| {name} | {sum(hits)} of {len(hits)} ({np.mean(hits):.1%}) |")


def main(checkpoint: Path, openi: Path, nih: Path, hannover: Path, photos: Path, split: str = "test") -> None:
    torch.set_num_threads(1)
    model = FilmCheck.from_pretrained(checkpoint)
    studies = openi_studies(openi, split)
    foreign = [read_film(path) for path in sorted(hannover.glob("*.png"))]

    print("| Chest films | Accepted as their view |\n| --- | --- |")
    for view in View:
        paths = [path for study in studies for path in study if study[path] == view]
        row(f"Open-i {split}, {view}", [view_of(model, read_film(path)) == view for path in paths])
    for name, frontals in {
        f"NIH {split}": map(read_film, nih_films(nih, split)),
        "Hannover": foreign,
        "The same, in wide black borders": map(bordered, foreign),
        "The sample DICOM": [read_film(sample_path())],
    }.items():
        row(name, [view_of(model, film) == View.FRONTAL for film in frontals])

    print("\n| Other images | Refused |\n| --- | --- |")
    chests = [read_film(path) for study in studies[:100] for path in study] + foreign
    for name, films in (*other_pictures(photos), *drawn_pictures(), *spoilt_films(chests)):
        row(name, [view is None for view in model.views(films)])

    start = time.process_time()
    for film in foreign:
        model.views([film])
    print(f"\n{(time.process_time() - start) / len(foreign) * 1000:.1f} ms of one core for each Hannover film.")


if __name__ == "__main__":
    typer.run(main)
