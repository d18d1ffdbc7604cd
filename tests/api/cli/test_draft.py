import csv
import json
import shutil

import pytest
from PIL import Image
from typer.testing import CliRunner

from cxr_report import sample_path
from cxr_report.cli.main import app


def run(*arguments):
    return CliRunner().invoke(app, ["draft", *map(str, arguments)])


def test_the_sample_is_drafted_with_heat_maps(tmp_path):
    result = run("--sample", "--heat-maps", tmp_path)
    assert result.exit_code == 0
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
    assert "pneumothorax" in good["Not assessed"]
    assert "gone.png" in bad["error"]


def test_a_folder_is_drafted_by_study(tmp_path):
    shutil.copy(sample_path(), tmp_path / "IM0001")
    row = json.loads(run(tmp_path).stdout)
    assert row["study_uid"].startswith("1.3.6.1") and row["findings"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Pass one of"),
        (["gone.dcm"], "gone.dcm"),
        (["--sample", "--model", "./nowhere/at/all"], "Cannot load the model"),
    ],
)
def test_a_mistake_gets_one_line(arguments, message):
    result = run(*arguments)
    assert result.exit_code == 1
    assert message in result.stderr and len(result.stderr.splitlines()) == 1
