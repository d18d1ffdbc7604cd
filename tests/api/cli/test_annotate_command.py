import json

import pytest
from typer.testing import CliRunner

from cxr_report.cli.main import app
from cxr_report.clinical.lexicon import BUNDLED_LEXICON

REPORT = "HISTORY: Pneumonia.\nFINDINGS: Small left effusion.\nIMPRESSION: No pneumothorax."
LABELS = {"pleural effusion": "present", "pneumothorax": "absent"}


def annotate(*arguments, input=None):
    return CliRunner().invoke(app, ["annotate", *map(str, arguments)], input=input)


def test_a_file_as_json_without_its_history(tmp_path):
    (tmp_path / "report.txt").write_text(REPORT, encoding="utf-8-sig")
    result = json.loads(annotate(tmp_path / "report.txt", "--json").stdout)
    assert result["labels"] == LABELS
    assert ["pleural effusion", "LOCATED_AT", "left"] in result["triples"]


def test_standard_input_for_a_person():
    shown = annotate(input="Small left effusion [/red].").stdout
    assert "[/red]" in shown and "Present: pleural effusion" in shown


def test_a_table_with_an_empty_row(tmp_path):
    rows = [{"id": "007", "report": REPORT}, {"id": "8", "report": ""}, {"id": "9", "report": "Cardiomegaly."}]
    (tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, rows)))
    result = annotate("--table", tmp_path / "t.jsonl")
    first, empty, bare = map(json.loads, result.stdout.splitlines())
    assert (first["id"], first["labels"], bare["labels"]) == ("007", LABELS, {"cardiomegaly": "present"})
    assert "t.jsonl" in empty["error"]
    assert result.exit_code == 1 and "1 of 3 studies failed" in result.stderr


def test_another_lexicon(tmp_path):
    (tmp_path / "mine.yaml").write_text(BUNDLED_LEXICON.read_text().replace("bronchopneumonia", "lungenentzundung"))
    result = annotate("--json", "--lexicon", tmp_path / "mine.yaml", input="Lungenentzundung.")
    assert json.loads(result.stdout)["labels"] == {"pneumonia": "present"}


@pytest.mark.parametrize(
    ("arguments", "input", "cause"),
    [
        (["gone.txt"], None, "gone.txt"),
        ([], " ", "empty"),
        ([], b"\xff\xfe", "UTF-8"),
        ([], "a" * 500_000, "limit"),
        (["t.csv"], None, "--table"),
        (["--output", "o.csv"], REPORT, "--table"),
    ],
    ids=["missing", "empty", "binary", "long", "table", "output"],
)
def test_refusals(arguments, input, cause):
    result = annotate(*arguments, input=input)
    assert result.exit_code == 1 and cause in result.stderr and result.stderr.count("\n") == 1
