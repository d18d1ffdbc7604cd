import csv
import json
import shutil
from unittest.mock import Mock

import pydicom
import pytest
from PIL import Image
from typer.testing import CliRunner

from cxr_report import sample_path
from cxr_report.cli.main import app
from cxr_report.imaging import read
from cxr_report.imaging.overlay import display_image


def run(*arguments):
    return CliRunner().invoke(app, ["draft", *map(str, arguments)])


def test_the_sample_is_drafted_with_heat_maps_from_one_reading(tmp_path, monkeypatch):
    monkeypatch.setattr(read, "read_dicom", decode := Mock(wraps=read.read_dicom))
    result = run("--sample", "--heat-maps", tmp_path)
    assert (result.exit_code, decode.call_count) == (0, 1)
    assert all(title in result.stdout for title in ("Findings: ", "Impression: ", "Not assessed: ", "cardiomegaly"))
    assert Image.open(tmp_path / "pleural-effusion.png").mode == "RGB"
    assert "already holds pictures" in run("--sample", "--heat-maps", tmp_path).stderr


def test_edited_triples_come_from_a_file(tmp_path):
    (edited := tmp_path / "edited.json").write_text(json.dumps({"triples": [["effusion", "LOCATED_AT", "left"]]}))
    findings = json.loads(run(sample_path(), "--triples", edited, "--json").stdout)["findings"].lower()
    assert "left" in findings and "effusion" in findings


def test_a_bad_row_of_a_table_costs_the_others_nothing(tmp_path):
    shutil.copy(sample_path(), tmp_path / "chest")
    (table := tmp_path / "studies.csv").write_text("id,image\n007,chest\n008,gone.png\n")
    output = tmp_path / "out.csv"
    assert run("--table", table, "--output", output).exit_code == 1
    good, bad = csv.DictReader(output.read_text(encoding="utf-8-sig").splitlines())
    assert (good["id"], good["error"]) == ("007", "")
    assert "fracture" in good["Not assessed"]
    assert "gone.png" in bad["error"]


def test_a_folder_is_drafted_by_study(tmp_path):
    shutil.copy(sample_path(), tmp_path / "IM0001")
    row = json.loads(run(tmp_path).stdout)
    assert row["study_uid"].startswith("1.3.6.1") and row["findings"]


def test_one_study_goes_back_as_sr_and_fhir(tmp_path):
    (empty := tmp_path / "dose.dcm").touch()
    result = run(empty, sample_path(), "--dicom-sr", tmp_path / "sr", "--fhir", tmp_path / "fhir")
    assert result.exit_code == 0 and "no: the file is empty" in result.stdout
    (sr,), (fhir,) = (tmp_path / "sr").iterdir(), (tmp_path / "fhir").iterdir()
    assert pydicom.dcmread(sr).StudyInstanceUID == pydicom.dcmread(sample_path()).StudyInstanceUID
    assert json.loads(fhir.read_text())["resourceType"] == "DiagnosticReport"


def test_a_worklist_with_reports_and_a_second_try(tmp_path):
    shutil.copy(sample_path(), tmp_path / "chest")
    display_image(read.read_film(sample_path())).save(tmp_path / "chest.png", compress_level=0)
    rows = "Acc #,MRN,Exam Date,File\n../A1,M77,,chest\nA2,M78,2024-05-31,chest.png\nA3,M79,20240601,late\n"
    (table := tmp_path / "studies.csv").write_text(rows)
    output, out = tmp_path / "out.csv", tmp_path / "out"
    command = ["--table", table, "--output", output, "--dicom-sr", out, "--fhir", out]
    assert run(*command).stderr.count('"Acc #" is id') == 1
    dicom, png, late = csv.DictReader(output.read_text().splitlines())
    assert [row["study_date"] for row in (dicom, png, late)] == ["2004-08-26", "2024-05-31", "2024-06-01"]
    assert 0 <= float(dicom["priority"]) <= 1 and 0 <= float(dicom["cardiomegaly"]) <= 1
    assert "Not excluded" in dicom and "chest" in dicom["films"]
    assert png["findings"] and "not DICOM" in png["error"]
    assert {path.name for path in out.iterdir()} == {dicom["dicom_sr"], dicom["fhir"], png["fhir"]}
    assert "M7" not in output.read_text() + (out / dicom["fhir"]).read_text()

    shutil.copy(sample_path(), tmp_path / "late")
    assert "1 of 3 studies failed" in run(*command).stderr
    assert len(list(out.iterdir())) == 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Pass one of"),
        (["gone.dcm"], "gone.dcm"),
        (["--sample", "--fhir", __file__], "not a folder"),
        (["--sample", "--model", "./nowhere/at/all"], "Cannot load the model"),
    ],
)
def test_a_mistake_gets_one_line(arguments, message):
    result = run(*arguments)
    assert result.exit_code == 1
    assert message in result.stderr and len(result.stderr.splitlines()) == 1
