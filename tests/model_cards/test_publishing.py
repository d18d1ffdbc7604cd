from pathlib import Path
from types import SimpleNamespace
from unittest.mock import create_autospec

import pytest
from huggingface_hub import HfApi, ModelInfo
from transformers import pipeline
from typer.testing import CliRunner

from cxr_report import BUNDLED, InputError
from cxr_report.cli.main import app
from cxr_report.model_cards.repositories import publishing
from cxr_report.modeling.film_check.modeling import FilmCheck


@pytest.fixture
def hub(monkeypatch):
    """Stands in for `HfApi` and holds calls to its real signatures. `uploads` gets each commit's files."""
    api = create_autospec(HfApi, instance=True)
    api.uploads = []
    api.create_repo.return_value = SimpleNamespace(repo_id="site/model")
    api.repo_info.return_value = ModelInfo(id="site/model", private=True, siblings=[{"rfilename": ".gitattributes"}])

    def upload_folder(*, folder_path, **_):
        found = [file for file in Path(folder_path).rglob("*") if file.is_file()]
        api.uploads.append({file.relative_to(folder_path).as_posix(): file.read_bytes() for file in found})
        return SimpleNamespace(commit_url="the commit")

    api.upload_folder.side_effect = upload_folder
    monkeypatch.setattr(publishing, "HfApi", lambda token: api)
    monkeypatch.setattr("cxr_report.modeling.common.hub.get_token", lambda: "a token")
    monkeypatch.setattr("cxr_report.model_cards.repositories.wheel.package_files", dict)
    return api


@pytest.fixture
def check():
    return FilmCheck.from_pretrained(BUNDLED)


def test_every_way_of_pushing_a_suite_gives_one_private_repository(hub, own_suite, tmp_path):
    own_suite.save_pretrained(tmp_path / "model", push_to_hub=True)
    assert own_suite.push_to_hub("model", private=None) == "the commit"
    pipeline("cxr-report", model=own_suite, device="cpu").push_to_hub("model")
    assert CliRunner().invoke(app, ["publish", "model", "--model", str(tmp_path / "model")]).stdout == "the commit\n"
    assert [call.kwargs["private"] for call in hub.create_repo.call_args_list] == [True] * 4
    assert all(files == hub.uploads[0] for files in hub.uploads)
    assert {"cxr_report_entry.py", "report/processor_config.json"} < hub.uploads[0].keys()
    (wheel,) = (name for name in hub.uploads[0] if name.endswith(".whl"))
    card = hub.uploads[0]["README.md"].decode()
    assert (
        'model="site/model"' in card and f"hf download site/model {wheel} --local-dir .\npip install ./{wheel}" in card
    )


def test_a_part_and_its_pipeline_push_that_part_with_its_processor(hub, own_suite):
    own_suite.impression.push_to_hub("site/model")
    pipeline("radiology-impression", model=own_suite, device="cpu").push_to_hub("site/model")
    assert hub.uploads[0] == hub.uploads[1]
    assert {"README.md", "model.safetensors", "processor_config.json"} < hub.uploads[0].keys()
    with pytest.raises(InputError, match="not pushed alone"):
        own_suite.processor.push_to_hub("site/model")


def test_a_missing_token_is_reported_before_any_work(hub, check, monkeypatch, tmp_path):
    monkeypatch.setattr("cxr_report.modeling.common.hub.get_token", lambda: None)
    for push in (lambda: check.push_to_hub("site/model"), lambda: check.save_pretrained(tmp_path, push_to_hub=True)):
        with pytest.raises(InputError, match="hf auth login"):
            push()
    result = CliRunner().invoke(app, ["publish", "site/model", "--model", str(tmp_path / "no such model")])
    assert result.exit_code == 1 and "hf auth login" in result.stderr
    assert not hub.method_calls and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("existing", "refusal", "consent"),
    [
        ({"private": False}, "is public", {"private": False}),
        ({"private": True, "siblings": [{"rfilename": "config.json"}]}, "already has files", {"overwrite": True}),
    ],
)
def test_an_existing_repository_takes_consent(hub, check, existing, refusal, consent):
    hub.repo_info.return_value = ModelInfo(id="site/model", **existing)
    with pytest.raises(InputError, match=refusal):
        check.push_to_hub("site/model")
    assert not hub.uploads
    check.push_to_hub("site/model", **consent)
    assert len(hub.uploads) == 1


def test_a_space_is_created_as_a_private_gradio_space(hub):
    assert CliRunner().invoke(app, ["publish", "site/model", "--space", "annotate"]).exit_code == 0
    hub.create_repo.assert_called_once_with(
        "site/model", repo_type="space", private=True, space_sdk="gradio", exist_ok=True
    )
    assert hub.upload_folder.call_args.kwargs["repo_type"] == "space"
