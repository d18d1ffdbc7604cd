"""How far the observations move when a validation film is saved in another form.

python benchmarks/film_forms.py --data data/openi
"""

from io import BytesIO
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from PIL import Image
from transformers import pipeline

from cxr_report.datasets_scripts.prepared import load_prepared


def compressed(film: Image.Image, quality: int) -> Image.Image:
    film.save(stored := BytesIO(), "JPEG", quality=quality)
    return Image.open(stored)


def enlarged(film: Image.Image) -> Image.Image:
    return film.resize((4 * film.width, 4 * film.height), Image.Resampling.BICUBIC)


FORMS = {
    "12 bits stored in 16": lambda film: np.asarray(film).astype(np.uint16) * 16,
    "Enlarged four times": enlarged,
    "Enlarged four times, JPEG quality 75": lambda film: compressed(enlarged(film), 75),
    "JPEG quality 90": lambda film: compressed(film, 90),
    "JPEG quality 75": lambda film: compressed(film, 75),
}


def main(data: Annotated[Path, typer.Option()], count: int = 32) -> None:
    paths = [path for study in load_prepared(data)["validation"] if (path := study.image("frontal"))][:count]
    films, draft = [Image.open(path).convert("L") for path in paths], pipeline("cxr-report")

    def observations(images: list[object]) -> np.ndarray:
        return np.array([list(result["observations"].values()) for result in draft(images, batch_size=16)])

    original = observations(films)
    print("| Form | Median | Largest | Films over 0.05 |\n| --- | --- | --- | --- |")
    for name, form in FORMS.items():
        moves = np.abs(observations(list(map(form, films))) - original).max(axis=1)
        print(f"| {name} | {np.median(moves):.3f} | {moves.max():.3f} | {(moves > 0.05).sum()} of {len(films)} |")


if __name__ == "__main__":
    typer.run(main)
