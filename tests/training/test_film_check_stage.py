from random import Random

import numpy as np
import torch
from PIL import Image
from torch.nn import functional

from cxr_report.datasets_scripts.study import Study
from cxr_report.imaging.read import read_film
from cxr_report.imaging.sample import sample_path
from cxr_report.modeling.film_check.configuration import FilmCheckConfig
from cxr_report.modeling.film_check.modeling import FilmCheck, View
from cxr_report.training.augment.film_check import FilmVariations
from cxr_report.training.stage import Context
from cxr_report.training.stages import film_check


def test_a_framing_says_where_each_pixel_came_from():
    axis = (torch.arange(100) + 0.5) / 50 - 1
    heights = axis[:, None].expand(1, 1, 100, 100)
    spans, angles, shifts = torch.tensor([[0.5, 0.6]]), torch.tensor([0.2]), torch.tensor([[0.1, -0.2]])
    images, framings = FilmVariations(100, seed=0).framed(heights, spans, angles, shifts)
    torch.testing.assert_close(images[0, 0, 70, 20], framings[0, 1] @ torch.tensor([axis[20], axis[70], 1]))


def test_the_targets_follow_the_film_through_mirroring_and_cuts(tmp_path, monkeypatch):
    pixels = 0.85 + 0.15 * np.sin(np.mgrid[:224, :224].sum(axis=0) / 6)  # Not flat, or it would be cut as a border.
    pixels[28:168, 21:91], pixels[28:168, 119:182] = 0, 0.1  # The patient's right lung is the darker.
    Image.fromarray(pixels).save(tmp_path / "film.tif")
    study = Study("1", images=(str(tmp_path / "film.tif"),), views=("frontal",), columns={"age": "4"})
    films = film_check.load_films([study] * 24, 10, Random(0))
    for step in ("whited_out", "diseased", "exposed"):
        monkeypatch.setattr(FilmVariations, step, lambda self, images: images)
    batch = film_check.FilmCheckTask(FilmCheck(FilmCheckConfig()), films, [], None).batch(films, 1, seed=0)

    compared = []
    for image, (child, mirrored), lungs in zip(
        *(batch[key][:-1] for key in ("pixel_values", "traits", "lungs")), strict=True
    ):
        points = torch.tensor([[-0.6, 0, 1], [0.05 - 0.1 * mirrored, 0, 1], [0.6, 0, 1]]) @ lungs.T
        if points.abs().max() < 0.95:
            first, between, second = functional.grid_sample(
                image[None], points[None, None], align_corners=False
            ).flatten()
            assert child and between > max(first, second) + 1 and (first > second) == mirrored
            compared.append(bool(mirrored))
    assert len(compared) > 12 and len(set(compared)) == 2
    assert batch["traits"][-1].isnan().all()


def test_a_check_of_patches_alone_gains_the_rest_but_says_that_it_knows_no_children(tmp_path, capsys):
    FilmCheck(FilmCheckConfig()).save_pretrained(tmp_path / "old" / "film_check")
    studies = [Study("1", images=(str(sample_path()),), views=("frontal",))]
    context = Context(studies, studies, tmp_path, start_from=tmp_path / "old")
    film_check.run(film_check.StageSettings(optimisation={"epochs": 1}), context)
    config = FilmCheck.from_pretrained(tmp_path / "film_check").config
    assert config.whole_channels and config.child_threshold is None
    assert "will not refuse children's films" in capsys.readouterr().err


def test_learns_two_views_and_children_and_saves_their_thresholds(tmp_path):
    rows, columns = np.mgrid[0:1:200j, 0:1:200j]
    drawings = {View.FRONTAL: rows * (2 + np.sin(40 * rows)), View.LATERAL: rows * (2 + np.sin(40 * columns))}
    paths = tuple(str(tmp_path / f"{view}.tif") for view in drawings)
    for path, drawing in zip(paths, drawings.values(), strict=True):
        Image.fromarray(drawing).save(path)
    studies = [Study("1", images=(*paths, "never read"), views=("frontal", "lateral", ""))] * 8
    child = tmp_path / "child.tif"
    Image.fromarray(rows * (2 + np.sin(40 * rows) * np.sign(np.sin(25 * columns)))).save(child)
    studies += [Study("2", images=(str(child),), views=("frontal",), columns={"age": "3"})]
    optimisation = {"epochs": 30, "batch_size": 16, "learning_rate": 6e-3, "validate_every": 30}
    torch.manual_seed(0)
    film_check.run(
        film_check.StageSettings(
            optimisation=optimisation,
            children_share=0.4,
            adults_refused_share=0.1,
            refused_share=0.1,
            min_threshold=0.01,
        ),
        Context(studies, studies, tmp_path),
    )

    model = FilmCheck.from_pretrained(tmp_path / "film_check")
    assert model.views([read_film(path) for path in paths]) == list(drawings)
    assert all(0.01 < threshold < 0.5 for threshold in model.config.thresholds)
    assert [model.judge(read_film(path)).child for path in (paths[0], child)] == [False, True]
