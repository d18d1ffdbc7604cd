import base64
import hashlib
import importlib.metadata
import runpy
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from huggingface_hub import SpaceCard
from packaging.requirements import Requirement

from cxr_report import BUNDLED
from cxr_report.model_cards.repositories import wheel
from cxr_report.model_cards.repositories.publishing import export
from cxr_report.model_cards.repositories.space import SpaceRepository

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def space(tmp_path_factory):
    export(SpaceRepository("annotate"), folder := tmp_path_factory.mktemp("space"))
    return folder


def requirements(space):
    lines = (space / "requirements.txt").read_text().splitlines()[1:]
    return {needed.name: needed.specifier for needed in map(Requirement, lines)}


def test_the_header_and_requirements_match_what_runs_here(space):
    header, gradio = SpaceCard.load(space / "README.md").data, importlib.metadata.version("gradio")
    assert (header.sdk, header.sdk_version, header.app_file) == ("gradio", gradio, "app.py")
    pins = requirements(space)
    assert pins["gradio"] == f"=={gradio}" and pins["torch"] == f"=={importlib.metadata.version('torch').split('+')[0]}"
    assert not pins.keys() & {"pytest", "scispacy", "cxr-report"}


def test_the_requirements_allow_the_highest_versions_that_a_spaces_gradio_takes(space):
    pins = requirements(space)
    for needed in map(Requirement, importlib.metadata.requires("gradio")):
        for limit in needed.specifier:
            if limit.operator in ("<=", "==") and needed.marker and needed.name in pins:
                assert limit.version in pins[needed.name], needed


def test_the_app_runs_its_main_with_the_wheel_first_on_the_path(space, monkeypatch):
    seen = []
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("cxr_report.spaces.annotate.main", lambda: seen.extend(Path(sys.path[0]).glob("*/spaces/*")))
    runpy.run_path(str(space / "app.py"))
    assert "annotate.py" in [file.name for file in seen]


def test_the_wheel_is_a_distribution_with_a_true_record(space):
    (file,) = space.glob("*.whl")
    (distribution,) = importlib.metadata.distributions(path=[str(file)])
    assert distribution.name == "cxr-report" and distribution.entry_points["cxr-report"]
    with zipfile.ZipFile(file) as archive:
        assert set(map(str, distribution.files)) == set(archive.namelist())
        for entry in filter(lambda entry: entry.hash, distribution.files):
            assert base64.urlsafe_b64decode(entry.hash.value + "=") == hashlib.sha256(archive.read(str(entry))).digest()


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_the_wheel_has_every_tracked_file_of_the_package():
    folders = [marker.parent.name for marker in ROOT.glob("*/__init__.py")]
    tracked = subprocess.check_output(["git", "ls-files", *folders], cwd=ROOT, text=True).splitlines()
    needed = {f"cxr_report/{name.removeprefix('api/')}" for name in tracked if not name.endswith(".md")}
    assert needed - wheel.package_files().keys() == set()


def test_a_users_checkpoint_beside_the_bundled_one_stays_out():
    assert wheel._belongs(BUNDLED / "triples" / "model.safetensors")
    assert not wheel._belongs(BUNDLED.with_name("ward7") / "model.safetensors")
