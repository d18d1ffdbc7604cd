import json

import pytest
from typer.testing import CliRunner

from cxr_report.cli.main import app
from cxr_report.pipelines.adapters.info import AdapterInfo


def publish(*arguments):
    return CliRunner().invoke(app, ["publish", *map(str, arguments)])


def test_one_part_goes_to_a_folder_that_is_then_not_overwritten(tmp_path):
    assert publish("--part", "film_check", "--folder", tmp_path).exit_code == 0
    assert json.loads((tmp_path / "config.json").read_bytes())["architectures"] == ["FilmCheck"]
    again = publish("--part", "triples", "--folder", tmp_path)
    assert again.exit_code == 1 and "not an empty folder" in again.stderr


def test_an_adapter_leaves_its_fingerprints_and_strays_behind(tmp_path):
    (source := tmp_path / "adapter").mkdir()
    AdapterInfo(stage="report", base="0" * 64, rank=4).write(source)
    for name in ("adapter_config.json", "trained_on.json", "README.md", "reports.csv"):
        (source / name).write_text("Quixley")
    arguments = ("--adapter", source, "--folder", folder := tmp_path / "out")
    assert "has no adapter_model.safetensors" in publish(*arguments).stderr and not folder.exists()
    (source / "adapter_model.safetensors").touch()
    assert publish(*arguments).exit_code == 0
    names = {"README.md", "LICENSE.md", "adapter_config.json", "adapter_info.json", "adapter_model.safetensors"}
    (wheel,) = folder.glob("*.whl")
    assert {file.name for file in folder.iterdir()} == names | {wheel.name}
    assert f"pip install ./{wheel.name}" in (folder / "README.md").read_text()
    assert "Quixley" not in (folder / "README.md").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "either a repository id or --folder"),
        ("site/model --folder out", "either a repository id or --folder"),
        ("--folder out --space report --part report", "one thing at a time"),
        ("--folder out --public", "for a Hub repository"),
        ("--folder out --adapter .", "not an adapter"),
        ("--folder out --model .", "Cannot load the model"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(arguments, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = publish(*arguments.split())
    assert result.exit_code == 1 and cause in result.stderr
    assert not list(tmp_path.iterdir())
