import json

import pytest
from typer.testing import CliRunner

from cxr_report.cli.main import app
from cxr_report.datasets_scripts.tables import read_rows


def audit(*arguments, input=None):
    return CliRunner().invoke(app, ["audit", *map(str, arguments)], input=input)


def test_one_report():
    report = "FINDINGS: Left effusion. IMPRESSION: Right effusion."
    assert json.loads(audit("--json", input=report).stdout)["discrepancies"][0]["kind"] == "side"
    assert "Right effusion." in audit(input=report).stdout
    assert audit(input=report.replace("Right", "Left")).stdout == "No discrepancy found.\n"


@pytest.mark.parametrize(
    ("report", "cause"),
    [("FINDINGS: Clear lungs.", "no impression"), ("FINDINGS: Sin derrame. IMPRESSION: Derrame.", "English")],
)
def test_what_cannot_be_audited_does_not_pass(report, cause):
    result = audit(input=report)
    assert result.exit_code == 1 and cause in result.stderr


@pytest.mark.parametrize(
    "report",
    [
        "FINDINGS: Clear lungs.\nIMPRESSION: Normal.\nSigned by Roe\nADDENDUM: There is a right pneumothorax.",
        "HISTORY: Cough.\n\nLarge right pneumothorax.\n\nIMPRESSION: No pneumonia.",
        "FINDINGS: No effusion<br>Large right pneumothorax\nIMPRESSION: No acute disease.",
    ],
)
def test_a_finding_is_read_wherever_it_stands(report):
    [flag] = json.loads(audit("--json", input=report).stdout)["discrepancies"]
    assert flag["finding"] == "pneumothorax"


def test_what_was_not_checked_or_not_read_is_said():
    result = audit(input="HISTORY: Jane fell.\nFINDINGS: Left effusion.\nIMPRESSION: Left effusion. Zebra syndrome.")
    assert "No discrepancy found." not in result.stdout and "not checked: Zebra syndrome." in result.stdout
    assert "indication" in result.stderr and "Jane" not in result.stderr


def test_an_archive_gives_a_table_and_an_escaped_page(tmp_path):
    table, page = tmp_path / "t.csv", tmp_path / "audit.html"
    table.write_text(
        "id,patient name,findings,impression\n"
        "<b>1</b>,Jane Roe,Large pneumothorax <script>alert(1)</script>.,No acute disease.\n"
        "2,Jane Roe,Clear lungs.,No acute disease.\n"
        "3,Jane Roe,Clear lungs.,\n"
    )
    result = audit("--table", table, "--output", tmp_path / "out.xlsx", "--html", page)
    assert result.exit_code == 1 and "Flagged 1 of 2" in result.stderr
    assert [row["flags"] for row in read_rows(tmp_path / "out.xlsx")] == ["2", "0", ""]
    html = page.read_text()
    assert "&lt;script&gt;alert(1)" in html and "&lt;b&gt;1" in html and "no impression" in html
    assert not any(text in html for text in ("<script", "Jane", "http://", "https://"))

    assert "exists" in audit("--table", table, "--html", page).stderr
    assert page.read_text() == html
