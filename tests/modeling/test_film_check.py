import itertools

import numpy as np
import pytest
import torch
from PIL import Image, ImageOps

from cxr_report.checkpoints import BUNDLED
from cxr_report.clinical.errors import InputError
from cxr_report.imaging.read import read_film
from cxr_report.imaging.sample import sample_path
from cxr_report.modeling.film_check.configuration import FilmCheckConfig
from cxr_report.modeling.film_check.modeling import FilmCheck, View, misplacement


@pytest.fixture(scope="module")
def untrained():
    return FilmCheck(FilmCheckConfig()).eval()


@pytest.fixture(scope="module")
def bundled():
    return FilmCheck.from_pretrained(BUNDLED / "film_check")


@pytest.fixture(scope="module")
def chest():
    return read_film(sample_path()).reduce(4)


def test_a_patch_sees_only_the_pixels_around_its_centre(untrained):
    pixels = torch.randn(1, 1, 81, 81, generator=torch.Generator().manual_seed(0), requires_grad=True)
    untrained(pixels).places[0, 1].sum().backward()
    rows, columns = pixels.grad[0, 0].nonzero().T
    assert (rows.min(), rows.max(), columns.min(), columns.max()) == (0, 32, 8, 40)
    torch.testing.assert_close(untrained.patch_centres()[1], torch.tensor([24.5, 16.5]) * 2 / 81 - 1)


def test_places_must_fit_one_plausible_framing(untrained):
    centres = untrained.patch_centres()
    reframed = centres @ torch.tensor([[1.2, 0.1], [-0.1, 0.8]]) + 0.2
    wrong = [centres * 0, -centres, centres.flip(1), centres + 0.6]  # one place, upside down, on its side, off centre
    misfits = misplacement(centres, torch.stack([reframed, *wrong]), torch.ones(5, len(centres))).mean(dim=1)
    assert misfits[0] < 1e-4
    assert (misfits[1:] > 0.25).all()


@pytest.mark.parametrize("level", [0.0, 1.0])
def test_borders_change_no_thumbnail(untrained, chest, level):
    assert torch.equal(*untrained.thumbnails([chest, ImageOps.expand(chest, (150, 40), level)]))


def test_accepts_the_sample_however_it_is_framed_and_exposed(bundled, chest):
    forms = [chest, ImageOps.mirror(chest), ImageOps.expand(chest, 100), chest.rotate(8), chest.resize((300, 500))]
    forms += [read_film(np.asarray(chest) ** gamma) for gamma in (0.6, 1.6)]
    assert bundled.views(forms) == [View.FRONTAL] * len(forms)


def test_refuses_what_is_no_upright_chest(bundled, chest):
    noise = np.random.default_rng(0).random((64, 64))
    others = [-np.asarray(chest), chest.rotate(90), chest.rotate(180), noise, noise * 0, Image.radial_gradient("L")]
    assert bundled.views([read_film(other) for other in others]) == [None] * len(others)
    with pytest.raises(InputError, match=r"^b\.png: not a chest radiograph"):
        bundled.pick_views([read_film(noise).resize((256, 256))], ["b.png"])


def test_picks_the_same_views_in_any_order_and_needs_a_frontal(bundled, chest, shared_data):
    lateral, frontal = (read_film(shared_data / f"openi/images/CXR1_1_IM-0001-{n}.jpg") for n in (3001, 4001))
    picks = [bundled.pick_views(films, "abc") for films in itertools.permutations([lateral, frontal, chest])]
    assert all(first is picks[0][0] and second is lateral for first, second in picks)
    assert bundled.pick_views([frontal], ["a"]) == (frontal, None)
    with pytest.raises(InputError, match="no frontal view"):
        bundled.pick_views([lateral], ["a"])


def test_a_one_sided_white_out_is_a_frontal_film(bundled, shared_data):
    assert bundled.judge(read_film(shared_data / "hannover" / "93fd0adb.png")).view == View.FRONTAL
