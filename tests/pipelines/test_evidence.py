"""What a draft may deny and conclude, given its probabilities and what its film shows."""

import re

import numpy as np
import pytest
from pydicom import Dataset

from cxr_report import annotate
from cxr_report.clinical.given import facts_from
from cxr_report.clinical.labels import EIGHT_FINDINGS
from cxr_report.imaging.study import ChestFilm, Region, View
from cxr_report.modeling.classifier.calibration import Calibration, Reading

STATED, UNDECIDED = 0.9, 0.15
ABNORMAL = {"no finding": 0.1}
ONLY_EIGHT = {label: None for label in ("pneumothorax", "lung lesion") if label not in EIGHT_FINDINGS}
LUNGS, PLEURA = {"lung", "consolidation"}, {"pleural effusion", "pneumothorax"}


def negatives(draft):
    return {head for head, _, tail in draft["triples"] if tail in ("normal", "absent")} - {"pulmonary vasculature"}


def triples(text):
    return [triple.as_list() for triple in annotate(text).triples]


@pytest.fixture
def judged(drafting, monkeypatch):
    """Sets what the film check sees in every picture."""

    def judged(**seen):
        monkeypatch.setattr(drafting.model.film_check, "judge", lambda film: ChestFilm(film, View.FRONTAL, 1, **seen))

    return judged


@pytest.fixture
def classified(drafting, small_film, monkeypatch):
    """Drafts a film in which the checkpoint's classifier sees what `text` says."""

    def classified(text, film=small_film):
        facts = facts_from(annotate(text).triples)
        chances = dict.fromkeys(drafting.drafter.observer.calibration.assessed, 0.4)
        monkeypatch.setattr(Calibration, "read", lambda *_: Reading(chances, chances, tuple(facts)))
        return drafting(film)

    return classified


@pytest.mark.parametrize(
    ("chances", "expected"),
    [
        ({}, {"heart", *LUNGS, *PLEURA}),
        ({"lung lesion": UNDECIDED}, {"heart", "consolidation", *PLEURA}),
        ({"cardiomegaly": UNDECIDED, "pleural effusion": UNDECIDED}, {*LUNGS, "pneumothorax"}),
        ({"cardiomegaly": STATED, "atelectasis": STATED}, {"consolidation", *PLEURA}),
        (ABNORMAL, {"heart", *PLEURA}),
        (ONLY_EIGHT, {"heart", "consolidation", "pleural effusion"}),
    ],
)
def test_a_negative_needs_all_that_it_rules_out_to_be_denied(observe, chances, expected):
    assert negatives(observe(chances)) == expected


def test_a_normal_impression_needs_everything_assessed_and_denied(observe):
    assert re.fullmatch(r"No acute [\w ]+\.", observe()["impression"])
    for chances in ({"edema": UNDECIDED}, ABNORMAL, ONLY_EIGHT):
        assert "no finding" not in annotate(observe(chances)["impression"]).labels


def test_an_abnormal_score_with_no_finding_is_told(observe):
    assert "scores as abnormal" in observe(ABNORMAL)["impression"]
    assert "scores as abnormal" not in observe(ABNORMAL | {"edema": STATED})["impression"]


def test_what_is_not_excluded_comes_most_urgent_first(observe):
    draft = observe({"edema": STATED, "cardiomegaly": 0.19, "pneumothorax": 0.11})
    assert draft["not_excluded"] == ["pneumothorax", "cardiomegaly"]
    assert draft["impression"].endswith("\nNot excluded: pneumothorax, cardiomegaly.")


def test_what_could_never_be_denied_is_not_assessed_unless_it_is_stated(drafting):
    observations = {"pneumothorax": 0.01, "edema": 0.3, "cardiomegaly": 0.8, "pleural effusion": 0.01}
    draft = drafting({"observations": observations}, thresholds={"edema": (0.1, 0.5), "pleural effusion": (0.1, 0.5)})
    assert draft["not_excluded"] == ["edema"]
    assert {*draft["not_assessed"]} & {*observations, "fracture"} == {"pneumothorax", "fracture"}


def test_edited_triples_settle_only_what_they_speak_of(observe):
    chances = {"edema": STATED, "pneumothorax": UNDECIDED, "cardiomegaly": UNDECIDED}
    assert {*observe(chances, triples=triples("The heart is normal."))["not_excluded"]} == {"edema", "pneumothorax"}
    settled = observe(chances, triples=triples("The heart is normal. Clear lungs. Small pneumothorax."))
    assert not settled["not_excluded"]


def test_only_what_a_person_changed_is_marked_as_edited(observe):
    draft, added = observe({"edema": STATED}), [["fracture", "STATUS", "present"]]
    assert "edited" not in draft
    assert observe({"edema": STATED}, triples=draft["triples"] + added)["edited"] == added


def test_priority_is_the_chance_of_any_acute_finding(drafting):
    observations = {"pneumothorax": 0.5, "edema": 0.2, "scoliosis": 0.9, "no finding": 0.3}
    assert drafting({"observations": observations})["priority"] == 0.6
    assert drafting({"observations": {"scoliosis": 0.9}})["priority"] is None


def test_an_opacity_and_what_it_may_be_are_linked_unless_their_sides_differ(classified):
    link = ["lung opacity", "SUGGESTIVE_OF", "atelectasis"]
    assert link in classified("Left basilar opacity. Possible left atelectasis.")["triples"]
    assert link not in classified("Left basilar opacity. Possible right atelectasis.")["triples"]


def test_an_opacity_takes_from_what_it_may_be_the_side_or_zone_that_it_lacks(classified):
    def places(seen):
        return {tail for _, relation, tail in classified(seen)["triples"] if relation == "LOCATED_AT"}

    assert places("Opacity. Possible left basilar atelectasis.") == {"left", "base"}
    assert places("Upper zone opacity. Possible left basilar atelectasis.") == {"left", "upper zone"}


@pytest.mark.parametrize(
    ("tag", "mirrored", "side"),
    [
        (None, None, "left"),
        ("L", False, "left"),
        ("R", True, "left"),
        ("R", False, None),
        ("R", None, None),
        ("L", True, None),
        (None, True, None),
    ],
)
def test_a_side_is_given_only_where_the_tag_and_the_anatomy_agree(classified, judged, small_film, tag, mirrored, side):
    film = Dataset()
    film.set_pixel_data(np.asarray(small_film), "MONOCHROME2", 8)
    film.PatientOrientation = tag and [tag, "F"]
    judged(mirrored=mirrored)
    draft = classified("Left pneumothorax.", film)
    for text in (draft["findings"], draft["impression"]):
        assert "pneumothorax" in text.lower()
        assert {word for word in ("left", "right") if word in text.lower()} == {side} - {None}
    assert any("No side is given from image 1" in note for note in draft["notes"]) == (side is None)


def test_a_film_that_is_surely_mirrored_is_read_the_usual_way_round(drafting, judged, small_film):
    drafts = []
    for tag, pixels in (("L", np.asarray(small_film)), ("R", np.fliplr(small_film))):
        film = Dataset()
        film.set_pixel_data(np.ascontiguousarray(pixels), "MONOCHROME2", 8)
        film.PatientOrientation = [tag, "F"]
        judged(mirrored=tag == "R")
        drafts.append(drafting(film, heat_maps=True))
    usual, mirrored = drafts
    assert mirrored["observations"] == usual["observations"]
    assert mirrored["heat_maps"]["pneumothorax"] == np.fliplr(usual["heat_maps"]["pneumothorax"]).tolist()


@pytest.mark.parametrize(
    ("missing", "denied", "unseen"),
    [
        (Region.LEFT_APEX, {"heart", "pleural effusion"}, "pneumothorax"),
        (Region.RIGHT_BASE, {"heart"}, "pleural effusion"),
        (Region.HEART, {"pleural effusion"}, "cardiomegaly"),
    ],
)
def test_nothing_is_denied_of_what_is_out_of_the_picture(observe, judged, small_film, missing, denied, unseen):
    judged(regions=frozenset(Region) - {missing})
    draft = observe(images=[small_film])
    assert negatives(draft) == denied
    assert unseen in draft["not_assessed"] and not draft["not_excluded"]
    assert f"Out of the picture: {missing}." in draft["notes"]
    assert "no finding" not in annotate(draft["impression"]).labels
    assert ["edema", "STATUS", "present"] in observe({"edema": STATED}, images=[small_film])["triples"]
