import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image, ImageOps
from pydicom.data import get_testdata_file
from transformers import AutoModel, pipeline
from transformers.pipelines.pt_utils import KeyDataset

import cxr_report
from cxr_report import InputError, annotate, read_film, sample_path
from cxr_report.clinical.given import parse_triples
from cxr_report.clinical.labels import EIGHT_FINDINGS, positive_labels
from cxr_report.evaluation.benchmark.faithfulness import broken_rules
from cxr_report.imaging.overlay import display_image
from cxr_report.modeling.classifier.calibration import Calibration, Reading
from cxr_report.pipelines.draft import draft_text

NORMAL = [["heart", "STATUS", "normal"], ["lung", "STATUS", "normal"], ["pleura", "STATUS", "normal"]]


@pytest.fixture(scope="module")
def film():
    return display_image(read_film(sample_path()))


@pytest.fixture(scope="module")
def draft(drafting):
    return drafting(sample_path(), heat_maps=True)


@pytest.fixture(scope="module")
def validation_studies(shared_data):
    splits = (shared_data / "openi" / "splits.csv").read_text().splitlines()
    ids = [line.split(",")[0] for line in splits if ",validation," in line][:24]
    return [{"images": sorted((shared_data / "openi" / "images").glob(f"{id}_*"))} for id in ids]


def assert_faithful(draft):
    read = annotate(draft["findings"])
    assert set(read.triples) == set(parse_triples(draft["triples"]))
    assert " ".join(sentence["text"] for sentence in draft["sentences"]) == draft["findings"]
    assert not {*read.labels, *annotate(draft["impression"]).labels} & {*draft["not_assessed"]}
    assert positive_labels(annotate(draft["impression"]).labels) <= positive_labels(read.labels)
    assert draft["impression"]


def test_a_dicom_gives_a_faithful_draft(draft):
    assert_faithful(draft)
    assert json.loads(json.dumps(draft)) == draft
    assert {*EIGHT_FINDINGS, "pneumothorax", "lung lesion"} <= draft["observations"].keys()
    assert "fracture" in draft["not_assessed"]


def test_the_sample_with_its_large_masses_is_not_called_normal(draft):
    assert "lung lesion" in positive_labels(annotate(draft["impression"]).labels)
    assert "no finding" not in annotate(draft["impression"]).labels


def test_the_bundled_weights_give_their_known_scores(draft):
    known = {"lung opacity": 0.922, "pneumothorax": 0.205, "support devices": 0.164}
    assert {label: draft["observations"][label] for label in known} == pytest.approx(known, abs=0.015)


def test_every_readable_form_says_what_was_not_assessed_or_excluded(drafting, film):
    draft = drafting(film, thresholds={"pneumothorax": (0.001, 0.99)})
    assert draft["impression"].endswith(line := "Not excluded: pneumothorax.")
    for shown in (draft_text(draft), draft._repr_html_()):
        assert "Not assessed" in shown and "fracture" in shown and shown.count(line) == 1


def test_a_border_changes_no_probability_and_the_heat_map_covers_the_whole_picture(drafting, film):
    film = film.reduce(2)
    plain, barred = drafting([film, ImageOps.expand(film, (film.width, 0, 0, 0), 255)], heat_maps=True)
    assert barred["observations"] == pytest.approx(plain["observations"], abs=0.01)
    before, after = (np.array(draft["heat_maps"]["lung lesion"]) for draft in (plain, barred))
    assert not after[:, :15].any()
    assert after.max(axis=0).argmax() == pytest.approx(16 + before.max(axis=0).argmax() / 2, abs=1.5)


def test_each_observation_has_a_heat_map(draft):
    assert draft["heat_maps"].keys() == draft["observations"].keys()
    grids = np.array(list(draft["heat_maps"].values()))
    assert 0 <= grids.min() < grids.max() <= 1


def test_the_form_of_the_film_does_not_matter(drafting, draft, film):
    twelve_bits = np.asarray(film).astype(np.uint16) * 16
    for other in drafting([film.convert("RGB"), twelve_bits, get_testdata_file("RG1_J2KI.dcm")], batch_size=3):
        assert other["observations"] == pytest.approx(draft["observations"], abs=0.05)


@pytest.mark.parametrize(
    "added",
    [
        [["pleural effusion", "STATUS", "present"], ["pleural effusion", "LOCATED_AT", "left"]],
        [["pneumothorax", "LOCATED_AT", "right"], ["large", "MODIFY", "pneumothorax"]],
        [["lung opacity", "LOCATED_AT", "left"], ["lung opacity", "SUGGESTIVE_OF", "pneumonia"]],
        [
            ["atelectasis", "LOCATED_AT", "right"],
            ["pleural effusion", "LOCATED_AT", "left"],
            ["Cardiomegaly", "status", "present"],
        ],
    ],
)
def test_edited_triples_rewrite_the_report(drafting, film, added):
    edited = drafting({"images": [film], "triples": NORMAL + added})
    assert_faithful(edited)
    assert set(parse_triples(added)) <= set(annotate(edited["findings"]).triples)
    assert set(parse_triples(added[:1])) <= set(annotate(edited["impression"]).triples)


def test_a_finding_added_to_a_drafts_triples_overrules_its_denial(drafting, film):
    added = [["pleural effusion", "STATUS", "present"], ["pleural effusion", "LOCATED_AT", "left"]]
    edited = drafting({"images": [film], "triples": [["pleural effusion", "STATUS", "absent"], *added]})
    assert_faithful(edited)
    assert edited["triples"] == added


def test_normal_triples_give_a_normal_impression(drafting, film):
    assert "no finding" in annotate(drafting({"images": film, "triples": NORMAL})["impression"]).labels


def test_triples_that_leave_out_the_lungs_do_not_clear_an_abnormal_film(drafting, film, monkeypatch):
    assessed = drafting.drafter.observer.calibration.assessed
    monkeypatch.setitem(assessed, "no finding", replace(assessed["no finding"], threshold=1.0))
    assert "no finding" not in annotate(drafting({"images": film, "triples": NORMAL[:1]})["impression"]).labels


@pytest.mark.parametrize("abnormal", [False, True])
def test_a_film_of_which_little_or_nothing_can_be_told_still_gets_a_whole_draft(drafting, film, monkeypatch, abnormal):
    observations = dict.fromkeys(drafting.drafter.observer.calibration.assessed, 0.1)
    reading = Reading(observations, observations, abnormal=abnormal, denied=frozenset(observations if abnormal else ()))
    monkeypatch.setattr(Calibration, "read", lambda *_: reading)
    draft = drafting(film)
    assert draft["findings"] and not broken_rules(draft)
    assert "no finding" not in annotate(f"{draft['findings']} {draft['impression']}").labels


def test_a_suggested_finding_is_stated_once(drafting, film):
    triples = [["opacity", "LOCATED_AT", place] for place in ("right", "lower lobe")]
    edited = drafting({"images": film, "triples": [*triples, ["opacity", "SUGGESTIVE_OF", "pneumonia"]]})
    assert_faithful(edited)
    assert edited["findings"].count("pneumonia") == 1


def test_a_key_dataset_is_many_studies(drafting, film):
    drafts = drafting(KeyDataset([{"film": film}] * 2, "film"), batch_size=2)
    assert [bool(draft["findings"]) for draft in drafts] == [True, True]


def test_a_prepared_row_is_drafted_from_its_film_and_not_its_report(drafting, draft):
    row = {"images": [str(sample_path())], "triples": NORMAL, "coded_triples": None}
    assert drafting(row)["findings"] == draft["findings"]


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ({"images": []}, "needs an image"),
        (None, "needs an image"),
        (torch.zeros(8, 8), "too small"),
        ({"images": ["a.png"] * 17}, "limit is 16"),
        ("missing.dcm", "missing.dcm"),
        ({"images": "a.png", "indication": 3}, "must be text"),
        ({"images": "a.png", "triples": []}, "between 1 and"),
        ({"images": "a.png", "triples": [["edema", "STATUS", "present"], ["edema", "STATUS", "absent"]]}, "contradict"),
        ({"images": "a.png", "triples": [["edema", "STATUS", "absent"], ["mild", "MODIFY", "edema"]]}, "contradict"),
        (Image.new("L", (300, 300)), "chest radiograph|blank"),
        (get_testdata_file("RG3_UNCI.dcm"), "chest radiograph"),
    ],
)
def test_bad_input_is_refused_with_its_cause(drafting, study, message):
    with pytest.raises(InputError, match=message):
        drafting(study)


def test_a_negative_is_refused(drafting, film):
    with pytest.raises(InputError, match="not a chest radiograph"):
        drafting(ImageOps.invert(film))


@pytest.mark.parametrize("strict", [True, False])
def test_batches_and_the_order_of_views_change_no_text(drafting, validation_studies, strict):
    def texts(drafts):
        return [(draft["findings"], draft["impression"]) for draft in drafts]

    reversed_views = ({"images": study["images"][::-1]} for study in validation_studies[:8])
    assert texts(drafting(reversed_views, batch_size=8, strict=strict)) == texts(
        drafting(validation_studies[:8], strict=strict)
    )


def test_real_studies_get_varied_faithful_drafts(drafting, validation_studies):
    drafts = drafting(validation_studies, batch_size=16)
    for draft in drafts:
        assert_faithful(draft)
    assert len({draft["findings"] for draft in drafts}) >= 6


def test_a_saved_suite_drafts_the_same(drafting, draft, tmp_path):
    drafting.save_pretrained(tmp_path)
    assert isinstance(AutoModel.from_pretrained(tmp_path, subfolder="triples"), cxr_report.TripleExtractor)
    again = pipeline("cxr-report", model=str(tmp_path), device="cpu")(sample_path(), heat_maps=True)
    renamed = draft["model"]["checkpoint"].replace("bundled", tmp_path.name)
    assert again == draft | {"model": {"checkpoint": renamed, "adapters": []}}


def test_the_bundled_weights_fit_their_limits():
    sizes = [file.stat().st_size for file in cxr_report.BUNDLED.rglob("*") if file.is_file()]
    assert max(sizes) < 45e6 and sum(sizes) < 60e6
