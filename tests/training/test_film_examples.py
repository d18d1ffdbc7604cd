from random import Random

import numpy as np
import pytest
import torch
from PIL import Image, ImageDraw, ImageOps

from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.datasets_scripts.study import Box, Study
from cxr_report.modeling.classifier.modeling import SIDES, UNKNOWN, region_loss
from cxr_report.training.augment.drawing import Drawing
from cxr_report.training.augment.films import FilmAugmentation
from cxr_report.training.classifier.examples import FilmExamples
from cxr_report.training.film_cache import FilmCache

LABELS = sorted(default_lexicon().labels)
MOVED = FilmAugmentation(rotation=7, zoom=(0.95, 1.1), shift=0.04, horizontal_flip=True)


@pytest.fixture
def chest():
    ribs = np.sin(np.add.outer(np.arange(128), np.arange(128)) / 4)
    film = Image.fromarray((170 + 25 * ribs).astype(np.uint8))
    for left in (18, 72):
        ImageDraw.Draw(film).ellipse((left, 18, left + 38, 98), fill=40)
    return film


def batch(film, path, drawing, **known):
    film.save(path)
    study = Study("1", images=(str(path),), views=("frontal",), **known)
    cache = FilmCache(path.parent / "films", 128, "find")
    pixels, targets = FilmExamples(LABELS, cache, MOVED, drawing).frontals([study] * 24, 128, Random(0))
    return pixels[:, 0], targets


def sides_of(regions):
    columns = (regions.sum(dim=1) * torch.arange(32)).sum(dim=1) / regions.sum(dim=(1, 2))
    return [SIDES.index("left" if column > 16 else "right") for column in columns]


def test_a_box_and_its_side_follow_the_film_through_borders_and_flips(chest, tmp_path):
    ImageDraw.Draw(chest).rectangle((84, 40, 100, 56), fill=255)
    box = Box("lung lesion", *np.array([84 + 32, 40 + 32, 100 + 32, 56 + 32]) / 192)
    known = {"labels": {"lung lesion": True}, "boxes": (box,)}
    pixels, targets = batch(ImageOps.expand(chest, 32), tmp_path / "a.png", Drawing(), **known)
    column = LABELS.index("lung lesion")
    for film, region in zip(pixels, targets["regions"][:, column], strict=True):
        assert film[::4, ::4][region > 0.9].mean() > film.quantile(0.95)
    assert targets["sides"][:, column].tolist() == sides_of(targets["regions"][:, column])
    assert len(set(targets["sides"][:, column].tolist())) == 2
    assert (targets["labels"][:, LABELS.index("edema")] == UNKNOWN).all()


@pytest.mark.parametrize(("kind", "label"), [("lesions", "lung lesion"), ("pneumothoraces", "pneumothorax")])
def test_a_drawn_finding_is_in_the_targets_on_its_side(chest, tmp_path, kind, label):
    _, targets = batch(chest, tmp_path / "a.png", Drawing(**{kind: 1}), labels={"no finding": True, label: False})
    column = LABELS.index(label)
    answers = {(*row,) for row in targets["labels"][:, [column, LABELS.index("no finding")]].tolist()}
    assert answers == {(1, 0), (UNKNOWN, UNKNOWN)}, "a plain one is a case, and a faint one only a place"
    sides, regions = targets["sides"][:, column], targets["regions"][:, column]
    both = sides == SIDES.index("bilateral")
    assert sides[~both].tolist() == sides_of(regions[~both]) != []
    assert all(region[:, :16].any() and region[:, 16:].any() for region in regions[both])


def test_nothing_is_drawn_where_no_lungs_are_found(tmp_path):
    blank = Image.linear_gradient("L")
    _, targets = batch(blank, tmp_path / "a.png", Drawing(devices=1), labels={"support devices": False})
    assert not (targets["labels"] == 1).any()


def test_the_region_loss_asks_for_the_evidence_to_lie_in_the_region():
    regions, maps = torch.zeros(1, 2, 8, 8), torch.zeros(1, 2, 4, 4)
    regions[0, 0, :4, :4] = 1
    inside, outside = maps.clone(), maps.clone()
    inside[0, 0, 0, 0] = outside[0, 0, 3, 3] = inside[0, 1, 3, 3] = 20
    assert region_loss(inside, regions) < 0.01 < region_loss(maps, regions) < region_loss(outside, regions)
