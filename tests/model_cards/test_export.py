import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import venv

import numpy as np
import pytest
from huggingface_hub import ModelCard
from transformers import AutoModel, AutoProcessor, pipeline
from transformers.pipelines import get_supported_tasks

import cxr_report
from cxr_report import BUNDLED, InputError, TripleExtractor, read_film, sample_path
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.drafting import run_model
from cxr_report.model_cards.release import Release
from cxr_report.model_cards.repositories.export import ModelRepository
from cxr_report.model_cards.repositories.publishing import export
from cxr_report.modeling.common.loading import load_model
from cxr_report.modeling.suite.modeling import PART_MODELS
from cxr_report.pipelines.adapters.merging import fingerprint

OFFLINE_USER = """
import json, sys
from transformers import AutoProcessor, pipeline

assert "cxr_report" not in sys.modules
assert pipeline("radiology-impression", model=sys.argv[1], trust_remote_code=True, device="cpu")("No pneumothorax.")
assert AutoProcessor.from_pretrained(sys.argv[1], trust_remote_code=True).report.tokens
draft = pipeline(model=sys.argv[1], trust_remote_code=True, device="cpu")
assert sys.modules["cxr_report"].__file__.startswith(sys.prefix)
print(json.dumps(draft(sys.argv[2])))
draft.save_pretrained("again")
"""


def files(folder):
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}


def test_a_suite_installed_by_its_cards_line_drafts_the_same_offline_with_no_checkout(exported, tmp_path):
    # The new environment borrows the dependencies. A folder named in a .pth file has its own .pth files left unread.
    venv.create(tmp_path / "venv", symlinks=True)
    (packages,) = (tmp_path / "venv").glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python = tmp_path / "venv/bin/python"
    assert subprocess.run([python, "-c", "import cxr_report"], cwd=tmp_path, capture_output=True).returncode
    (line,) = re.findall(r"```sh\n(.*)\n```", (exported("suite") / "README.md").read_text(encoding="utf-8"))
    install = [python, "-m", *shlex.split(line), "--no-index", "--no-deps", "--ignore-installed"]
    subprocess.run(install, cwd=exported("suite"), check=True, capture_output=True)

    environment = os.environ | {name: str(tmp_path / "cache") for name in ("HF_HOME", "HF_HUB_CACHE")}
    command = [python, "-c", OFFLINE_USER, exported("suite"), sample_path()]
    done = subprocess.run(command, env=environment | {"HF_HUB_OFFLINE": "1"}, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    there, here = json.loads(done.stdout), pipeline("cxr-report", device="cpu")(sample_path())
    assert there.pop("model")["checkpoint"].split()[1] == here.pop("model")["checkpoint"].split()[1]
    assert there == here
    # Saved again, it is an ordinary folder that needs no remote code.
    assert not list((tmp_path / "again").rglob("*.py"))
    assert pipeline("radiology-impression", model=tmp_path / "again", device="cpu")("No pneumothorax.")["impression"]


def test_evaluation_runs_a_published_suite_with_no_remote_code(exported):
    study = Study("1", images=(str(sample_path()),), views=("frontal",), findings="Large masses in both lungs.")
    system, _ = run_model(str(exported("suite")), [study])
    assert system.reports["1"].findings


@pytest.mark.parametrize("part", ["triples", "report", "impression"])
def test_each_part_loads_from_a_suite_with_no_remote_code(exported, part):
    folder, model_class = exported("suite"), PART_MODELS[part]
    expected = model_class.from_pretrained(BUNDLED / part)
    for model in (model_class.from_pretrained(folder), AutoModel.from_pretrained(folder, subfolder=part)):
        assert fingerprint(model) == fingerprint(expected) and model.dtype == expected.dtype
    processors = (
        model_class.processor_class.from_pretrained(folder),
        AutoProcessor.from_pretrained(folder, subfolder=part),
    )
    assert all(p.tokenizer.words == expected.processor.tokenizer.words for p in processors)


def test_a_suite_serves_the_impression_pipeline_and_the_auto_classes(exported):
    write = pipeline("radiology-impression", model=exported("suite"), trust_remote_code=True, device="cpu")
    assert "effusion" in write("There is a small left pleural effusion.")["impression"]
    assert isinstance(load_model(exported("suite")), cxr_report.CxrReportModel)
    assert isinstance(AutoProcessor.from_pretrained(exported("suite")), cxr_report.CxrReportProcessor)


def test_an_impression_model_alone_names_its_task(exported):
    write = pipeline(model=exported("impression"), trust_remote_code=True, device="cpu")
    assert write.task == "radiology-impression"


def test_the_header_names_no_removed_task_or_made_up_data_set_and_links_its_licence(exported):
    card = ModelCard.load(exported("suite") / "README.md")
    assert not card.data.pipeline_tag and not card.data.datasets
    assert {result.task_type for result in card.data.eval_results} <= set(get_supported_tasks())
    assert "non-commercial research only" in (exported("suite") / card.data.license_link).read_text(encoding="utf-8")


def test_another_models_folder_is_refused_and_not_left_random(exported):
    with pytest.raises(InputError, match="holds a cxr-report-generator model"):
        TripleExtractor.from_pretrained(exported("report"))


def test_the_classifier_alone_serves_the_stock_pipeline(exported, drafting):
    film, folder = np.array(read_film(sample_path())), exported("classifier")
    scores = pipeline("image-classification", model=folder, trust_remote_code=True, device="cpu")(film, top_k=100)
    assert {each["label"]: each["score"] for each in scores} == pytest.approx(drafting(film)["observations"], abs=1e-4)
    assert ModelCard.load(folder / "README.md").data.pipeline_tag == "image-classification"


def test_only_known_files_leave_and_none_names_a_local_path(own_suite, tmp_path):
    own_suite.save_pretrained(source := tmp_path / "ward7")
    for stray in ("trained_on.json", "results.json", "reports.csv", "triples/film.png"):
        (source / stray).write_text("Quixley")
    export(ModelRepository(Release.of(load_model(source))), folder := tmp_path / "out")
    assert {name.rpartition("/")[2] for name in files(folder) if not name.endswith(".whl")} == {
        "LICENSE.md",
        "README.md",
        "config.json",
        "cxr_report_entry.py",
        "generation_config.json",
        "model.safetensors",
        "preprocessor_config.json",
        "processor_config.json",
        "tokenizer.json",
        "tokenizer_config.json",
    }
    assert not any(word in (folder / name).read_bytes() for name in files(folder) for word in (b"ward7", b"Quixley"))
    # These weights do not fit half precision, so they are not rounded to it.
    assert next(TripleExtractor.from_pretrained(folder).parameters()).equal(next(own_suite.triples.parameters()))


def test_the_bundled_suite_keeps_its_size_its_record_and_no_path(exported):
    folder = exported("suite")
    assert (folder / "trained_on.json").read_bytes() == (BUNDLED / "trained_on.json").read_bytes()
    sizes = [(root / "triples/model.safetensors").stat().st_size for root in (folder, BUNDLED)]
    assert sizes[0] < 1.05 * sizes[1]
    settings = folder.rglob("*config.json")
    assert not any(': "/' in file.read_text(encoding="utf-8") for file in settings)


def test_a_missing_package_is_not_sought_on_pypi(exported, monkeypatch):
    class NotInstalled:
        def find_spec(self, name, *_):
            raise ModuleNotFoundError(name=name)

    entry = compile((exported("film_check") / "cxr_report_entry.py").read_bytes(), "entry", "exec")
    with monkeypatch.context() as patch:
        for name in [name for name in sys.modules if name.startswith("cxr_report")]:
            patch.delitem(sys.modules, name)
        patch.setattr(sys, "meta_path", [NotInstalled()])
        with pytest.raises(ImportError, match=r"not on PyPI.*cxr_report-.*\.whl"):
            exec(entry, {})
