"""Drafts from a caller's own classifier, probabilities and thresholds."""

import re

import numpy as np
import pytest
import torch
from scipy.special import logit
from transformers import ResNetConfig, ResNetForImageClassification, ViTImageProcessor, pipeline

from cxr_report import InputError, annotate
from cxr_report.clinical.labels import positive_labels

CHANCES = {"Pleural_Effusion": 0.8, "Cardiomegaly": 0.9, "Pneumothorax": 0.1}
OBSERVED = {"pleural effusion": 0.8, "cardiomegaly": 0.9, "pneumothorax": 0.1}
TORCHXRAYVISION = {
    "Atelectasis": "atelectasis",
    "Consolidation": "consolidation",
    "Infiltration": "lung opacity",
    "Pneumothorax": "pneumothorax",
    "Edema": "edema",
    "Emphysema": "hyperinflation",
    "Fibrosis": "scarring",
    "Effusion": "pleural effusion",
    "Pneumonia": "pneumonia",
    "Pleural_Thickening": "pleural other",
    "Cardiomegaly": "cardiomegaly",
    "Nodule": "lung lesion",
    "Mass": "lung lesion",
    "Hernia": "hiatal hernia",
    "Lung Lesion": "lung lesion",
    "Fracture": "fracture",
    "Lung Opacity": "lung opacity",
    "Enlarged Cardiomediastinum": "enlarged cardiomediastinum",
}


def stated(draft):
    return positive_labels(annotate(draft["findings"]).labels)


def tiny_classifier(problem_type="multi_label_classification"):
    """It gives `CHANCES` for any film."""
    sizes = {"embedding_size": 4, "hidden_sizes": [4], "depths": [1], "layer_type": "basic"}
    config = ResNetConfig(id2label=dict(enumerate(CHANCES)), problem_type=problem_type, **sizes)
    model = ResNetForImageClassification(config).eval()
    model.classifier[1].weight.data.zero_()
    model.classifier[1].bias.data = torch.tensor(logit([*CHANCES.values()])).float()
    return model


def saved(model, folder):
    model.save_pretrained(folder)
    ViTImageProcessor(size={"height": 32, "width": 32}).save_pretrained(folder)
    return folder


@pytest.mark.parametrize("form", ["function", "folder", "model", "pipeline"])
def test_any_classifier_reaches_the_wording_and_is_named(drafting, small_film, tmp_path, form):
    def ours(film):
        assert (film.mode, film.size) == ("RGB", small_film.size)
        assert np.asarray(film).mean() == pytest.approx(np.asarray(small_film).mean(), abs=5)
        return CHANCES

    folder = saved(tiny_classifier(), tmp_path / "ours")
    model, classify = (
        ResNetForImageClassification.from_pretrained(folder),
        pipeline("image-classification", str(folder)),
    )
    draft = drafting(
        small_film, classifier={"function": ours, "folder": folder, "model": model, "pipeline": classify}[form]
    )
    assert draft["observations"] == OBSERVED
    assert stated(draft) == {"pleural effusion", "cardiomegaly"}
    assert draft["model"]["classifier"] == "ours" and "ours" in " ".join(draft["notes"])


def test_a_classifier_that_cannot_be_used_is_refused(drafting, small_film, tmp_path):
    for classifier, cause in [
        (saved(tiny_classifier("single_label_classification"), tmp_path), "multi-label"),
        (tiny_classifier(), "image processor"),
        (3, "A classifier is"),
        (lambda film: [0.1, 0.9], "label: probability"),
        (lambda film: {"edema": 2.5}, "from 0 to 1"),
        (lambda film: {"LABEL_0": 0.5}, "LABEL_0"),
    ]:
        with pytest.raises(InputError, match=cause):
            drafting(small_film, classifier=classifier)


def test_every_label_of_torchxrayvision_is_stated(drafting, small_film):
    for name, label in TORCHXRAYVISION.items():
        chances = {other: np.float32(0.9 if other == name else 0.1) for other in TORCHXRAYVISION}
        draft = drafting(small_film, classifier=lambda film, chances=chances: chances, style="prose")
        assert draft["observations"][label] == 0.9 and "unmapped" not in draft
        assert label in stated(draft)


def test_the_checkpoint_is_named_and_credited_with_its_own_probabilities(drafting, small_film):
    draft = drafting(small_film)
    assert re.fullmatch(r"bundled [0-9a-f]{8}", draft["model"]["checkpoint"])
    assert draft["model"].keys() == {"checkpoint", "adapters"} and draft["model"]["adapters"] == draft["notes"] == []


def test_observations_need_no_film_and_overrule_every_classifier(drafting, small_film):
    studies = [{"observations": CHANCES}, {"observations": CHANCES, "images": [small_film]}, small_film]
    alone, with_film, other = drafting(studies, classifier=lambda film: {"edema": 0.9}, batch_size=3)
    for draft in (alone, with_film):
        assert draft["observations"] == OBSERVED and stated(draft) == {"pleural effusion", "cardiomegaly"}
        assert draft["model"]["classifier"] == "given with the study"
    assert alone["films"] == [] and stated(other) == {"edema"}


def test_with_no_thresholds_a_label_is_stated_from_one_half_and_never_denied(drafting):
    draft = drafting({"observations": {"edema": 0.5, "cardiomegaly": 0.49, "pneumothorax": 0}})
    assert annotate(draft["findings"]).labels == {"edema": "uncertain"}
    assert {"cardiomegaly", "pneumothorax"} <= {*draft["not_assessed"]}


@pytest.mark.parametrize(("chance", "is_normal"), [(0.1, True), (0.9, False)])
def test_a_label_that_cannot_be_mapped_is_named_and_if_likely_bars_a_normal_impression(
    drafting, observe, chance, is_normal
):
    observations = observe()["observations"]
    study = {"observations": observations | {"Wibble": chance}}
    draft = drafting(study, thresholds=dict.fromkeys(observations, (0.1, 0.2)))
    assert draft["unmapped"] == {"Wibble": chance} and "Wibble" in " ".join(draft["notes"])
    assert ("no finding" in annotate(draft["impression"]).labels) == is_normal


@pytest.mark.parametrize(
    ("threshold", "status"), [(0.3, "uncertain"), (0.5, None), ((0.35, 0.5), None), ((0.45, 0.5), "absent")]
)
def test_thresholds_decide_what_is_stated_and_denied(drafting, threshold, status):
    draft = drafting({"observations": {"pneumothorax": 0.4}}, thresholds={"Pneumothorax": threshold})
    assert annotate(draft["findings"]).labels.get("pneumothorax") == status


def test_a_calls_thresholds_add_to_the_pipelines_for_that_call_alone(drafting, small_film):
    own = pipeline("cxr-report", model=drafting.model, device="cpu", thresholds={"cardiomegaly": 0})
    draft = own(small_film, thresholds={"lung lesion": (1, 1)})
    assert (draft["thresholds"]["cardiomegaly"], draft["thresholds"]["lung lesion"]) == (0, 1)
    assert "cardiomegaly" in stated(draft) and "lung lesion" not in stated(draft)
    assert "lung lesion" in stated(own(small_film))


@pytest.mark.parametrize(
    ("thresholds", "cause"),
    [
        (0.5, "must be"),
        ({"wibble": 0.5}, "no label"),
        ({"edema": 50}, "from 0 to 1"),
        ({"edema": (0.6, 0.4)}, "may not be the greater"),
        ({"Nodule": 0.3, "Mass": 0.4}, "one label"),
        ({"fracture": 0.5}, "does not assess"),
    ],
)
def test_a_threshold_that_cannot_hold_is_refused(drafting, small_film, thresholds, cause):
    with pytest.raises(InputError, match=cause):
        drafting(small_film, thresholds=thresholds)


@pytest.mark.parametrize("observations", [{}, [0.5], {"edema": float("nan")}, {"edema": "0.5"}, {"edema": None}])
def test_observations_that_are_no_probabilities_are_refused(drafting, observations):
    with pytest.raises(InputError, match="`observations`"):
        drafting({"observations": observations})
