import datasets
import numpy as np
import pytest
import torch
from PIL import ImageOps
from pydicom import Dataset

from cxr_report import InputError
from cxr_report.datasets_scripts.tables.studies import read_studies
from cxr_report.evaluation.drafting import report_request
from cxr_report.pipelines.draft import draft_text


@pytest.fixture
def film(small_film):
    return small_film


def data_set(film, **tags):
    dataset = Dataset()
    dataset.set_pixel_data(np.asarray(film), "MONOCHROME2", 8)
    dataset.update(tags)
    return dataset


def test_every_form_of_an_image_is_one_study(drafting, film, tmp_path):
    film.save(path := tmp_path / "a.png")
    rows = datasets.Dataset.from_dict({"image": [str(path)], "label": [1], "medication": ["none"], "image_id": ["a"]})
    decoded, undecoded = (rows.cast_column("image", datasets.Image(decode=decode))[0] for decode in (True, False))
    expected, tensor = drafting(film)["observations"], torch.tensor(np.asarray(film))[None]
    for study in (path.read_bytes(), data_set(film), tensor, decoded, undecoded, undecoded["image"]):
        assert drafting(study)["observations"] == expected


def test_a_draft_says_what_became_of_each_film(drafting, film):
    draft = drafting({"images": [ImageOps.invert(film), b"", film]}, heat_maps=True)
    assert [(given["view"], given["used"]) for given in draft["films"]] == [(None, False)] * 2 + [("frontal", True)]
    assert draft["main_film"] == 2
    assert "Image 2: the file is empty." in draft_text(draft)
    assert draft["observations"] == drafting(film)["observations"]


def test_every_frontal_film_is_read_and_a_heat_map_names_the_one_that_gave_the_score(drafting, film):
    both = [film, ImageOps.mirror(film).resize((400, 400))]
    alone = [draft["observations"] for draft in drafting(both)]
    first, second = drafting([{"images": both}, {"images": both[::-1]}], heat_maps=True)
    assert first["observations"] == second["observations"] and first["main_film"] == 1 - second["main_film"]
    assert {*first["heat_map_films"].values()} == {0, 1}
    for label, at in first["heat_map_films"].items():
        worst = (min if label == "no finding" else max)(own[label] for own in alone)
        assert (first["observations"][label], alone[at][label]) == pytest.approx((worst, worst), abs=2e-4)
        assert second["heat_map_films"][label] == 1 - at


def test_a_small_film_is_refused_however_large_the_picture(drafting, film):
    with pytest.raises(InputError, match=r"too small to read: .* the least is 160"):
        drafting(ImageOps.expand(film.resize((128, 128)), 400, 255))


def test_a_child_or_a_wrong_body_part_is_overruled_by_the_option(drafting, film):
    studies = [
        (data_set(film, PatientAge="007Y"), "child"),
        (data_set(film, BodyPartExamined="KNEE"), "KNEE"),
        ({"image": film, "columns": {"Patient Age": "7"}}, "child"),
        ({"image": film, "columns": {"Pt Age at Exam": "7 y.o."}}, "child"),
        ({"image": film, "Age (months)": 30}, "child"),
    ]
    for study, cause in studies:
        with pytest.raises(InputError, match=f"{cause}.*ignore_tags"):
            drafting(study)
        assert drafting(study, ignore_tags=True)["films"][0]["used"]


@pytest.mark.parametrize(
    ("key", "advice"),
    [
        ("indicaton", "'indication'"),
        ("Indication", "'indication'"),
        ("triple", "'triples'"),
        ("tripels", "'triples'"),
        ("lateral", "under 'images'"),
        ("image", "under 'images'"),
        ("imgaes", "under 'images'"),
        ("strict", "option of the call"),
        ("thresholds", "option of the call"),
        ("style", "option of the call"),
        ("observation", "'observations'"),
        ("probabilities", "'observations'"),
        ("prior_images", "'prior'"),
        ("Previous report", "'prior'"),
    ],
)
def test_a_key_that_would_be_dropped_is_an_error(drafting, film, key, advice):
    with pytest.raises(InputError, match=advice):
        drafting({"images": [film], key: film if "images" in advice else "x"})


def test_a_data_sets_other_columns_pass(drafting, film):
    columns = {"id": 1, "impression": "", "image_id": "a", "lateral": False, "column": 2, "age": 70, "medication": ""}
    columns |= {"priority": "urgent", "problem": "cough"}
    assert drafting({"image": film, **columns})["films"][0]["used"]


@pytest.mark.parametrize(("view", "named"), [("Left lateral decubitus", "decubitus"), ("RAO", "oblique")])
def test_a_view_that_a_table_names_and_the_model_lacks_is_set_aside(drafting, film, tmp_path, view, named):
    film.convert("L").save(tmp_path / "a.png")
    ImageOps.mirror(film.convert("L")).save(tmp_path / "b.png")
    rows = f"id,image,view\n1,b.png,{view}\n1,a.png,PA\n2,a.png,{view}\n3,a.png;b.png,PA and {view}\n4,a.png,PA\n"
    (tmp_path / "studies.csv").write_text(rows)
    mixed, alone, unclear, plain = map(report_request, read_studies(tmp_path / "studies.csv"))

    draft = drafting(mixed)
    assert [given["used"] for given in draft["films"]] == [False, True]
    assert f"Image 1: its listed view is {named}" in draft_text(draft)
    assert draft["observations"] == drafting(plain)["observations"]
    for study in (alone, unclear, {"image": film, "view": view}):
        with pytest.raises(InputError, match=f"view is {named}"):
            drafting(study)
        assert all(given["used"] for given in drafting(study | {"ignore_tags": True})["films"])
