import numpy as np
import torch
from PIL import Image

from cxr_report.datasets_scripts.study import Study
from cxr_report.imaging.read import read_film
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


def test_learns_two_views_and_saves_their_thresholds(tmp_path):
    rows, columns = np.mgrid[0:1:128j, 0:1:128j]
    drawings = {View.FRONTAL: rows * (2 + np.sin(40 * rows)), View.LATERAL: rows * (2 + np.sin(40 * columns))}
    paths = tuple(str(tmp_path / f"{view}.tif") for view in drawings)
    for path, drawing in zip(paths, drawings.values(), strict=True):
        Image.fromarray(drawing).save(path)
    studies = [Study("1", images=(*paths, "never read"), views=("frontal", "lateral", ""))] * 8
    optimisation = {"epochs": 30, "batch_size": 16, "learning_rate": 6e-3, "validate_every": 30}
    torch.manual_seed(0)
    film_check.run(
        film_check.StageSettings(optimisation=optimisation, refused_share=0.1, min_threshold=0.01),
        Context(studies, studies, tmp_path),
    )

    model = FilmCheck.from_pretrained(tmp_path / "film_check")
    assert model.views([read_film(path) for path in paths]) == list(drawings)
    assert all(0.01 < threshold < 0.5 for threshold in model.config.thresholds)
