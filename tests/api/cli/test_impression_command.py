import json

import pytest
from typer.testing import CliRunner

from cxr_report.cli.main import app

FINDINGS = "The heart is normal. There is a small left pneumothorax."
KNEE = "Tear of the medial meniscus."


@pytest.fixture
def impression(toy_impression_model):
    def invoke(*arguments, input=None):
        return CliRunner().invoke(
            app, ["impression", "--model", *map(str, (toy_impression_model, *arguments))], input=input
        )

    return invoke


def test_findings_alone_on_standard_input(impression):
    assert impression("--background", "Cough", input=FINDINGS).stdout == "Small left pneumothorax.\n"


def test_a_whole_report_is_read_for_its_findings_only(impression, tmp_path):
    (tmp_path / "report.txt").write_text(f"HISTORY: Right effusion\nFINDINGS: {FINDINGS}\nIMPRESSION: Pneumonia.")
    assert json.loads(impression(tmp_path / "report.txt", "--json").stdout)["impression"] == "Small left pneumothorax."


def test_a_report_without_findings_is_refused(impression):
    result = impression(input="IMPRESSION: Pneumonia.")
    assert result.exit_code == 1 and "no findings section" in result.stderr


def test_a_table_goes_on_past_a_refused_row(impression, tmp_path):
    (tmp_path / "reports.csv").write_text(f"id,findings\n007,{KNEE}\n008,{FINDINGS}\n")
    result = impression("--table", tmp_path / "reports.csv")
    knee, chest = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1 and knee["id"] == "007" and "adapter" in knee["error"]
    assert chest["impression"] == "Small left pneumothorax."
    assert impression("--table", tmp_path / "reports.csv", "--no-strict").exit_code == 0
