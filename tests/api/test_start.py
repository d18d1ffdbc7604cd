"""What a fresh interpreter loads, and that the pipelines are registered whoever imports transformers first."""

import subprocess
import sys
from typing import get_args

import pytest

MODELS = {"torch", "transformers", "peft", "spacy", "gradio", "evaluate"}
NUMBERS = {"numpy", "pandas", "pyarrow", "datasets", "sklearn"}
REPORT = "FINDINGS: Small left effusion. IMPRESSION: Small left effusion."
RUN = "from cxr_report.cli.main import app\nrun = lambda *words: app(words, standalone_mode=False)\n"


def loaded_by(program, folder):
    program += "\nimport sys; print('\\n', *sys.modules)"
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, cwd=folder)
    assert ended.returncode == 0, ended.stderr
    assert "Error:" not in ended.stderr
    return set(ended.stdout.splitlines()[-1].split())


def test_help_loads_no_library_of_the_commands(tmp_path):
    name = "each.callback.__name__.replace('_', '-')"
    program = f"{RUN}run('--help')\nfor each in app.registered_commands: run({name}, '--help')"
    assert not loaded_by(program, tmp_path) & {*MODELS, *NUMBERS, "yaml"}


def test_reading_reports_loads_no_model_or_array_library(tmp_path):
    (tmp_path / "report.txt").write_text(REPORT)
    (tmp_path / "reports.csv").write_text(f"id,report\na,{REPORT}\n")
    program = f"""{RUN}
import cxr_report
cxr_report.annotate("No effusion.")
cxr_report.audit("No effusion.", "Effusion.")
for command in "annotate", "audit":
    run(command, "report.txt")
    run(command, "--table", "reports.csv", "--output", command + ".csv")
"""
    assert not loaded_by(program, tmp_path) & (MODELS | NUMBERS)
    assert "pleural effusion" in (tmp_path / "annotate.csv").read_text(encoding="utf-8")


def test_reading_films_preparing_and_scoring_load_no_model_library(tmp_path):
    (tmp_path / "reports.csv").write_text("id,report\n" + "".join(f"s{row},{REPORT}\n" for row in range(20)))
    program = f"""{RUN}
import cxr_report
cxr_report.read_film(cxr_report.sample_path())
run("prepare", "table", "reports.csv", "--output", "prepared")
run("evaluate", "--predictions", "reports.csv", "--references", "reports.csv", "--resamples", "100")
"""
    assert not loaded_by(program, tmp_path) & MODELS
    assert any((tmp_path / "prepared").iterdir())


def test_drafting_loads_nothing_of_training_or_the_apps(tmp_path):
    loaded = loaded_by(f"{RUN}run('draft', '--sample')", tmp_path)
    assert "torch" in loaded
    assert not loaded & {"peft", "spacy", "gradio", "evaluate", "datasets", "pandas", "sklearn", "cxr_report.training"}


@pytest.mark.parametrize(
    "imports",
    [
        "cxr_report, transformers",
        "transformers, cxr_report",
        "cxr_report, peft",
        "cxr_report, evaluate",
        "cxr_report.pipelines.report",
        "cxr_report.modeling.impression.modeling",
    ],
)
def test_the_pipelines_and_models_are_registered_in_any_order(imports, tmp_path):
    program = f"""
import {imports}
from transformers import AutoConfig
from transformers.pipelines import get_supported_tasks
assert {{"cxr-report", "radiology-impression"}} <= set(get_supported_tasks())
AutoConfig.for_model("cxr-report")
"""
    assert "cxr_report.registration" in loaded_by(program, tmp_path)


def test_the_commands_offer_every_stage_and_part():
    from cxr_report.cli.training import adapt, publish
    from cxr_report.modeling.suite.configuration import PARTS
    from cxr_report.pipelines.adapters.info import Stage

    assert get_args(publish.PartName) == PARTS
    assert get_args(adapt.StageName) == tuple(Stage)
