"""`cxr-report calibrate`, on films whose grey level is the score that a stand-in classifier gives them."""

import json

import numpy as np
import pytest
import torch
from PIL import Image
from scipy.special import expit, logit
from transformers import ResNetConfig, ResNetForImageClassification, ViTImageProcessorPil, pipeline
from typer.testing import CliRunner

from cxr_report import InputError, adapt, merge_adapters, sample_path
from cxr_report.cli.main import app
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables import read_rows
from cxr_report.modeling.classifier.calibration import Calibration, LabelCalibration, Scores
from cxr_report.pipelines.adapters.info import AdapterInfo
from cxr_report.pipelines.adapters.merging import fingerprint
from cxr_report.training.classifier.calibrate import fit_calibration

TOO_HIGH = 2


def eager(film):
    """The true log-odds of an effusion and of an edema are `TOO_HIGH` less."""
    odds = np.asarray(film)[8, 8, 0] / 32 - 4 + TOO_HIGH
    return {"Effusion": expit(odds), "Edema": expit(odds - 5), "Zorbs": 0.1}


@pytest.fixture(scope="module")
def table(write_table, tmp_path_factory):
    folder, random, rows = tmp_path_factory.mktemp("films"), np.random.default_rng(0), []
    for number, level in enumerate(random.integers(1, 200, 250)):
        pixels = np.full((64, 64), level, np.uint8)
        pixels[30:40], pixels[50:60] = 0, 255
        Image.fromarray(pixels).save(path := folder / f"{number}.png")
        labels = {"Effusion": int(random.random() < expit(level / 32 - 4)), "Edema": int(number < 2)}
        rows.append({"image": path, "view": "PA", "split": "test" if number >= 240 else "", **labels})
    return write_table(rows)


@pytest.fixture(scope="module")
def fitted(table, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapters") / "site"
    return folder, adapt("triples", table, folder, calibrate_only=True, classifier=eager, sensitivity=0.95)


def test_it_mends_the_probabilities_and_measures_each_finding(fitted, table):
    folder, result = fitted
    assert result.info.scores[0].name == "Brier score" and result.info.scores[0].improved
    assert result.info.studies == {"cross-validation": 240} and "Zorbs" in " ".join(result.info.notes)
    findings, thresholds = result.grids
    assert findings.rows[0] == ["edema", "2", "needs 3 more with it"]
    _, denial = thresholds.rows
    shown = Calibration.from_dict(result.info.calibration).assessed["pleural effusion"]
    assert denial[1] == f"denied below {shown.denial:.3f}"
    films = [Image.open(row["image"]).convert("RGB") for row in list(read_rows(table))[:240] if row["effusion"] == "1"]
    chances = shown.probability(logit([eager(film)["Effusion"] for film in films])).round(4)
    assert 0.95 <= np.mean(chances >= shown.denial) < 1
    page = (folder / "calibration.html").read_text()
    assert page.count("<polyline") == 3 and denial[1] in page


def test_it_reads_observations_even_once_merged_and_denies_only_what_it_could_test(fitted, tmp_path):
    merge_adapters(fitted[0], tmp_path / "merged")
    for source in ({"adapter": fitted[0]}, {"model": str(tmp_path / "merged")}):
        studies = [{"observations": {"Effusion": chance, "Edema": 0.001}} for chance in (0.5, 0.01)]
        even, low = pipeline("cxr-report", **source)(studies)
        assert even["observations"]["pleural effusion"] == pytest.approx(expit(-TOO_HIGH), abs=0.05)
        assert ["pleural effusion", "STATUS", "absent"] in low["triples"] and "edema" in low["not_assessed"]
        assert "calibration of eager" in low["notes"][0]


def test_it_is_applied_to_no_other_classifier(fitted):
    draft = pipeline("cxr-report", adapter=fitted[0])
    assert draft(sample_path(), classifier=eager)["adapters"] == ["site"]
    for other in (None, lambda film: eager(film)):
        with pytest.raises(InputError, match="fitted to the classifier eager"):
            draft(sample_path(), classifier=other)
    with pytest.raises(InputError, match="which has no pneumothorax"):
        draft({"observations": {"Effusion": 0.5, "Pneumothorax": 0.5}})


def test_the_command_knows_a_classifier_by_its_weights(table, tmp_path):
    def save(name, bias):
        sizes = {"embedding_size": 4, "hidden_sizes": [4], "depths": [1]}
        torch.manual_seed(0)
        model = ResNetForImageClassification(ResNetConfig(id2label={0: "Effusion", 1: "Edema"}, **sizes))
        for name_of, weight in model.named_parameters():  # Brighter is then likelier.
            weight.data = weight.abs() / 10 if "convolution" in name_of else weight.abs()
        model.classifier[1].bias.data.fill_(bias)
        model.save_pretrained(tmp_path / name)
        ViTImageProcessorPil(size={"height": 32, "width": 32}, do_normalize=False).save_pretrained(tmp_path / name)
        return str(tmp_path / name)

    command = ["calibrate", str(table), "-o", str(tmp_path / "out"), "--classifier", save("theirs", 1), "--json"]
    assert json.loads(CliRunner().invoke(app, command).stdout)["findings"][1]["Finding"] == "pleural effusion"
    draft = pipeline("cxr-report", adapter=tmp_path / "out")
    assert draft(sample_path(), classifier=save("copy", 1))["thresholds"]["pleural effusion"] < 0.5
    with pytest.raises(InputError, match="other weights"):
        draft(sample_path(), classifier=save("theirs", 2))


def test_the_bundled_classifiers_calibration_says_where_it_was_not_used(drafting, tmp_path):
    calibration = Calibration({"pleural effusion": LabelCalibration(intercept=-3)}).to_dict()
    AdapterInfo(stage="triples", base=fingerprint(drafting.model.triples), calibration=calibration).write(tmp_path)
    draft = pipeline("cxr-report", model=drafting.model, adapter=tmp_path)({"observations": {"Effusion": 0.8}})
    assert draft["observations"] == {"pleural effusion": 0.8} and "was not used" in draft["notes"][-1]


def test_a_label_with_no_cases_follows_the_others_and_keeps_its_sides():
    random, labels = np.random.default_rng(0), ["pleural effusion", "atelectasis", "cardiomegaly", "pneumothorax"]
    logits = random.normal(-2, 1.5, (300, 4))
    cases = (random.random((300, 3)) < expit(logits[:, :3] + 1.5)).tolist()
    studies = [Study("", labels=dict(zip(labels, row, strict=False))) for row in cases]
    base = Calibration(dict.fromkeys(labels, LabelCalibration(denial=0.05, confidences={"side": 0.6})))
    moved = fit_calibration(labels, studies, [Scores(row, *np.zeros((3, 4, 3))) for row in logits], base)
    assert [moved.assessed[label].intercept for label in labels] == pytest.approx([1.5] * 4, abs=0.45)
    assert moved.assessed["pneumothorax"].confidences == {"side": 0.6}
