"""Films a second of CPU time, and peak memory, while the papers' recipe makes its batches from the film cache.

python benchmarks/film_cache.py --studies 200    # and then ten times as many
"""

import multiprocessing
import resource
import tempfile
import time
from pathlib import Path
from random import Random

import typer
from transformers import ResNetConfig, ResNetModel

from cxr_report import read_film, sample_path
from cxr_report.datasets_scripts.study import Study
from cxr_report.imaging.overlay import display_image
from cxr_report.modeling.triples.modeling import TripleExtractor
from cxr_report.training.recipe import load_recipe
from cxr_report.training.stage import Context
from cxr_report.training.stages.fusion import starting_model
from cxr_report.training.stages.triples import TriplesTask


def measure(count: int) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder, studies = Path(name), []
        display_image(read_film(sample_path())).save(folder / "film.jpg", quality=95)
        for number in range(count):
            (path := folder / f"{number}.jpg").hardlink_to(folder / "film.jpg")
            studies.append(Study(str(number), images=(str(path),), views=("frontal",)))
        # The model is never run, and a small one lets any growth in memory show.
        ResNetModel(ResNetConfig(depths=[1], hidden_sizes=[8])).save_pretrained(folder / "backbone")
        settings = load_recipe("paper-triples", [f"stages.triples.backbone={folder / 'backbone'}"]).stages.triples
        context = Context(studies, (), folder)
        task = TriplesTask(starting_model(TripleExtractor, settings, context), settings, context)

        def epoch(random: Random | None) -> str:
            start = time.process_time()
            for at in range(0, count, settings.optimisation.batch_size):
                task.images(studies[at : at + settings.optimisation.batch_size], random)
            return f"{count / (time.process_time() - start):.0f}"

        rates = [epoch(None), epoch(None), epoch(Random(0))]
    return f"| {count:,} | {' | '.join(rates)} | {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB |"


def main(studies: int = 200) -> None:
    print("| Studies | Decoding | From the cache | And augmented | Peak memory |\n| --- | --- | --- | --- | --- |")
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:  # Each size has its own peak.
        print(*pool.imap(measure, (studies, 10 * studies)), sep="\n")


if __name__ == "__main__":
    typer.run(main)
