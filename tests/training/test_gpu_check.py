"""The GPU check's logic, with the CPU in the GPU's place."""

import pytest
import torch
import yaml
from typer.testing import CliRunner

from cxr_report import InputError, sample_path
from cxr_report.cli.main import app
from cxr_report.cli.training.check_gpu import run_checks
from cxr_report.training import gpu_check
from cxr_report.training.recipe import load_recipe, recipe_names


@pytest.fixture
def check(tmp_path):
    return gpu_check.GpuCheck(sample_path(), tmp_path, "cpu", "no", study_count=9)


def test_without_a_gpu_it_says_so(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    result = CliRunner().invoke(app, ["check-gpu"])
    assert (result.exit_code, result.stdout) == (1, "")
    assert "no CUDA GPU, so nothing was checked" in result.stderr


def test_a_failed_check_is_shown_and_the_rest_go_on(check, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(gpu_check, "BATCH_SIZE", 2)
    drafting = check.drafting

    def coarse_by_default(device, dtype):
        draft = drafting(device, dtype)
        if dtype == "auto":
            for name, weights in draft.model.named_parameters():
                weights.data += "frontal_head.bias" in name
        return draft

    monkeypatch.setattr(check, "drafting", coarse_by_default)
    sizes = {"hidden_size": 8, "background_size": 4, "attention_size": 4, "findings_layers": 1}
    for name, rate in (("diverging", 1e9), ("sound", 1e-3)):
        stage = {"model": sizes, "max_impression_words": 4, "optimisation": {"learning_rate": rate}}
        recipe = {"extends": "paper-impression-no-bert", "stages": {"impression": stage}}
        (tmp_path / name).write_text(yaml.safe_dump(recipe))
    with pytest.raises(InputError, match=r"failed: drafts in the default precision, recipe \S+diverging\.$"):
        run_checks(check.checks([str(tmp_path / "diverging"), str(tmp_path / "sound")]))
    lines, messages = capsys.readouterr()
    assert [line.split()[0] for line in lines.splitlines()] == ["passed", "FAILED", "passed", "FAILED", "passed"]
    assert "2 of 2 texts equal" in lines and "studies a second" in lines and "diverged" in lines
    assert messages.count("Traceback") == 2


@pytest.mark.parametrize("name", recipe_names())
def test_no_built_in_recipe_needs_a_download(name):
    stages = [settings.model_dump() for _, settings in load_recipe(name).stages if settings]
    named = {stage[key] for stage in stages for key in ("backbone", "text_encoder") if stage.get(key)}
    # Fine-tuning takes its models from the suite, whatever the defaults name.
    assert load_recipe(name).start_from or named <= gpu_check.STAND_INS.keys()
