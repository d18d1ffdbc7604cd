"""Another classifier, a house style and an earlier report, through the command line and the service."""

import csv
import json

import pytest
import torch
from fastapi.testclient import TestClient
from pydicom import dcmread
from transformers import ResNetConfig, ResNetForImageClassification, ViTImageProcessorPil
from typer.testing import CliRunner

from cxr_report import sample_path
from cxr_report.cli.main import app

EARLIER = "FINDINGS: No pleural effusion."


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture(scope="module")
def classifier(tmp_path_factory):
    """Sees an effusion on every film."""
    folder = tmp_path_factory.mktemp("models") / "theirs"
    sizes = {"embedding_size": 4, "hidden_sizes": [4], "depths": [1]}
    model = ResNetForImageClassification(ResNetConfig(id2label={0: "Effusion", 1: "Zorbs"}, **sizes))
    torch.nn.init.zeros_(model.classifier[1].weight)
    model.classifier[1].bias.data = torch.tensor([3.0, -3.0])
    model.save_pretrained(folder)
    ViTImageProcessorPil(size={"height": 32, "width": 32}).save_pretrained(folder)
    return folder


def test_one_study_takes_a_classifier_a_style_and_a_prior(classifier, tmp_path):
    (prior := tmp_path / "prior").write_text(EARLIER)
    command = ["draft", "--sample", "--json", "--classifier", classifier, "--prior", prior]
    first = run(*command, "--style", "structured", "--dicom-sr", tmp_path / "sr").stdout
    findings = json.loads(first)["findings"].lower()
    assert "pleura:" in findings and "new" in findings
    assert "Zorbs" in " ".join(str(each.value) for each in dcmread(next(tmp_path.glob("sr/*.dcm"))).iterall())
    prior.write_text(first)
    assert "again" in json.loads(run(*command).stdout)["findings"].lower()


def test_a_table_gives_priors_gets_notes_and_resumes_only_with_the_same_options(classifier, tmp_path):
    rows = f"id,image,Prior\na,{sample_path()},{EARLIER}\nb,{sample_path()},\nc,missing.png,\n"
    (table := tmp_path / "studies.csv").write_text(rows)
    command = ["draft", "--table", table, "--output", output := tmp_path / "drafts.csv"]
    assert "1 of 3 studies failed" in run(*command, "--classifier", classifier).stderr
    compared, alone, _ = csv.DictReader(output.read_text().splitlines(keepends=True))
    assert "new" in compared["findings"].lower() and "new" not in alone["findings"].lower()
    assert "theirs" in alone["notes"]
    for other in ([], ["--classifier", classifier, "--style", "structured"]):
        assert "differs in its options" in run(*command, *other).stderr


def test_options_that_clash_stop_a_run_before_its_first_study(tmp_path):
    (table := tmp_path / "reports.csv").write_text("findings\nSmall left pleural effusion.\n")
    result = run("impression", "--table", table, "--style", "structured", "--no-strict")
    assert (result.stdout, "cannot be used with strict=False" in result.stderr) == ("", True)


def test_the_service_takes_a_style_and_a_studys_observations_prior_and_thresholds(classifier, monkeypatch):
    served = []
    monkeypatch.setattr("uvicorn.run", lambda service, **_: served.append(service))
    assert run("serve", "--classifier", classifier, "--style", "structured").exit_code == 0
    client = TestClient(served[0], base_url="http://localhost")
    body = {"observations": {"Effusion": 0.4}, "prior": EARLIER, "thresholds": {"Effusion": [0.1, 0.3]}}
    draft = client.post("/draft", json=body).json()
    assert draft["thresholds"] == {"pleural effusion": 0.3}
    assert "pleura:" in draft["findings"].lower() and "new" in draft["findings"].lower()
    assert client.post("/draft", files={"images": sample_path().read_bytes()}).json()["model"]["classifier"] == "theirs"
