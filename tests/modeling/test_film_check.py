import itertools
import json

import numpy as np
import pytest
import torch
from PIL import Image, ImageOps
from safetensors.torch import load_file, save_file

from cxr_report.checkpoints import BUNDLED
from cxr_report.clinical.errors import InputError
from cxr_report.imaging.read import read_film
from cxr_report.imaging.sample import sample_path
from cxr_report.imaging.study import Region, read_study
from cxr_report.modeling.film_check.configuration import FilmCheckConfig
from cxr_report.modeling.film_check.modeling import FilmCheck, View, misplacement, regions_shown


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
def test_borders_change_no_answer(bundled, chest, level):
    assert bundled.judge(ImageOps.expand(chest, (150, 40), level))[1:] == bundled.judge(chest)[1:]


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


def part(film, *shares):
    return read_film(film.resize((400, 400), box=tuple(np.multiply(shares, film.size * 2))))


def test_tells_which_way_round_an_adults_whole_chest_is(bundled, chest):
    films = [bundled.judge(picture) for picture in (chest, ImageOps.mirror(chest))]
    assert [film[3:] for film in films] == [(False, False, set(Region)), (False, True, set(Region))]
    pixels = np.asarray(chest)
    assert bundled.judge(read_film(pixels + pixels[:, ::-1])).mirrored is None


@pytest.mark.parametrize(
    ("box", "shown"),
    [
        ((0, 0, 1, 0.55), {"right apex", "left apex"}),
        ((0, 0.25, 1, 1), {"right base", "left base", "heart"}),
        ((0, 0, 0.8, 1), {"right apex", "left apex", "right base", "heart"}),
    ],
)
def test_names_the_patients_regions_that_are_left_in_a_cut_film_either_way_round(bundled, chest, box, shown):
    cut = part(chest, *box)
    assert bundled.judge(cut).regions == bundled.judge(ImageOps.mirror(cut)).regions == shown


def test_a_region_must_be_shown_either_way_round_if_that_is_unknown():
    right_edge_cut = torch.tensor([[0.9, 0, 0.3], [0, 0.7, 0]])
    missing = [set(Region) - regions_shown(right_edge_cut, mirrored) for mirrored in (False, True, None)]
    assert missing == [{"left base"}, {"right base"}, {"left base", "right base"}]


@pytest.mark.parametrize("box", [(0, 0, 1, 0.33), (0, 0.6, 1, 1), (0, 0, 0.5, 0.5)])
def test_refuses_less_than_half_of_a_chest(bundled, chest, box):
    with pytest.raises(InputError, match=r"(too little|most) of the chest"):
        bundled.judge(part(chest, *box))


def test_refuses_a_childs_film_with_no_tags_unless_overruled(bundled, shared_data):
    film = shared_data / "children" / "kermany-IM-0213-0001.jpg"
    with pytest.raises(InputError, match="judged from its pixels, the patient is a child"):
        read_study([film], bundled.judge)
    assert read_study([film], bundled.judge, ignore_tags=True).judged[0].child


def test_a_check_saved_with_patches_alone_tells_only_the_view(bundled, chest, tmp_path):
    """As 0.1.0 and 0.2.0 saved it."""
    bundled.save_pretrained(tmp_path)
    config, weights = json.loads((tmp_path / "config.json").read_text()), load_file(tmp_path / "model.safetensors")
    for key in ("whole_channels", "child_threshold", "mirror_threshold"):
        del config[key]
    (tmp_path / "config.json").write_text(json.dumps(config))
    kept = {name: weight for name, weight in weights.items() if name.startswith(("features", "view", "place"))}
    save_file(kept, tmp_path / "model.safetensors")
    cut = part(chest, 0, 0, 1, 0.55)
    film = FilmCheck.from_pretrained(tmp_path).judge(cut)
    assert film[1:] == (View.FRONTAL, pytest.approx(bundled.judge(cut).score), False, None, set(Region))


def test_a_one_sided_white_out_is_a_frontal_film(bundled, shared_data):
    assert bundled.judge(read_film(shared_data / "hannover" / "93fd0adb.png")).view == View.FRONTAL
