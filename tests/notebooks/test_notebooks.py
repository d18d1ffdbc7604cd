import tempfile
from functools import partial
from pathlib import Path

import nbformat
import pytest

import cxr_report

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a notebook's code in this process, which spares a kernel's start, and returns its variables."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def run(name):
        notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
        nbformat.validate(notebook)
        variables = {}
        for cell in notebook.cells:
            if cell.cell_type == "code":
                assert not cell.outputs, "Commit notebooks without their outputs."
                exec(compile(cell.source, f"{name}.ipynb, {cell.id}", "exec"), variables)
        return variables

    return run


def test_drafting_shows_a_draft_and_rewrites_it(run, capsys):
    made = run("drafting")
    assert "Not assessed" in made["draft"]._repr_html_()
    assert "masses" in made["corrected"]["findings"]
    assert "Not assessed" in capsys.readouterr().out


def test_lora_turns_a_spreadsheet_into_drafts_in_its_style(run, monkeypatch):
    monkeypatch.setattr(cxr_report, "adapt", partial(cxr_report.adapt, epochs=1))
    made = run("lora")
    before, after = made["before"], made["after"]
    assert [line.split(":")[0] for line in after["findings"].splitlines()][:3] == ["LUNGS", "PLEURA", "HEART"]
    assert "LUNGS" not in before["findings"] and after["triples"] == before["triples"]
    assert sorted(after["adapters"]) == ["impression", "report"]


def test_evaluation_tells_the_model_from_a_constant(run):
    made = run("evaluation")
    assert made["clinical"]["micro_f1"] == 0 and made["overlap"]["rouge_l"] == pytest.approx(5 / 6)
    assert made["card"].sections["impression"]["comparison"]["differences"]["micro_f1"]["value"] > 0.5
    assert "Constant" in made["page"].read_text(encoding="utf-8")


def test_the_stock_trainer_teaches_a_habit_that_the_pipeline_then_has(run):
    made = run("trainer")
    assert made["before"] < made["after"]
    assert made["write"](made["findings"])["impression"] == "No active cardiopulmonary disease."
