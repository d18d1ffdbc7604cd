import tempfile
from pathlib import Path

import nbformat
import pytest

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


def test_lora_learns_one_institutions_style_and_leaves_the_others(run):
    made = run("lora")
    assert made["result"].info.helped
    assert made["written"]["Riverside"]["impression"] == "Normal study."
    assert made["written"]["Elsewhere"] == made["write"](made["findings"], adapter=False)


def test_evaluation_tells_the_model_from_a_constant(run):
    made = run("evaluation")
    assert made["clinical"]["micro_f1"] == 0 and made["overlap"]["rouge_l"] == pytest.approx(5 / 6)
    assert made["card"].sections["impression"]["comparison"]["differences"]["micro_f1"]["value"] > 0.5
    assert "Constant" in made["page"].read_text(encoding="utf-8")


def test_the_stock_trainer_teaches_a_habit_that_the_pipeline_then_has(run):
    made = run("trainer")
    assert made["before"] < made["after"]
    assert made["write"](made["findings"])["impression"] == "No active cardiopulmonary disease."
