"""What version 0.1.0 stored and documented still works. The expected texts are what that version wrote."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from transformers import AutoModel, AutoProcessor, AutoTokenizer, pipeline

from cxr_report import InputError, annotate, read_film, sample_path
from cxr_report.pipelines.adapters.info import FIRST_RELEASE, FIRST_RELEASE_ADVICE, AdapterInfo, Stage
from cxr_report.pipelines.adapters.merging import fingerprint

ROOT = Path(__file__).parents[1]
STORED = ROOT.parent / "shared" / "released"
TRIPLES = (
    "lung opacity STATUS present; lung opacity LOCATED_AT base; lung opacity LOCATED_AT left; heart STATUS normal; "
    "mediastinum STATUS normal; pleural effusion STATUS absent; pneumothorax STATUS absent"
)
FINDINGS = (
    "The heart is normal in size. The mediastinum is unremarkable. Left basilar airspace disease. "
    "No pleural effusion or pneumothorax is seen."
)
IMPRESSIONS = {
    "The lungs are clear. Heart size is normal. No pneumothorax.": "Clear lungs. No acute cardiopulmonary abnormality.",
    "There is a 3 cm zorbular mass in the right upper lobe (new). Heart size is normal.": (
        "3 cm zorbular mass in the right upper lobe (new)."
    ),
}


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """That version's suite, fetched by the very command that a refused adapter's message gives."""
    found = subprocess.run(["git", "rev-parse", "--absolute-git-dir", "a51d64a^{tree}"], cwd=ROOT, capture_output=True)
    if found.returncode:
        pytest.skip("needs the repository's history")
    place, git_folder = tmp_path_factory.mktemp("first"), found.stdout.decode().splitlines()[0]
    (place / ".git").write_text(f"gitdir: {git_folder}")
    subprocess.run(re.search("`(.+)`", FIRST_RELEASE_ADVICE)[1], shell=True, cwd=place, check=True)
    return place / "suite-0.1.0"


@pytest.fixture(scope="module")
def suite(folder):
    return AutoModel.from_pretrained(folder)


@pytest.fixture
def expected():
    if not STORED.is_dir():
        pytest.skip("needs the stored adapter and results in ../shared/released")
    return json.loads((STORED / "expected.json").read_bytes())


@pytest.mark.parametrize("saved_again", [False, True])
def test_its_documented_calls_write_the_same(suite, folder, saved_again, tmp_path):
    if saved_again:
        suite.save_pretrained(folder := tmp_path)
        suite = AutoModel.from_pretrained(folder)
    processor, films = AutoProcessor.from_pretrained(folder), [read_film(sample_path())]
    inputs = processor.triples(["Cough"], films=films, steering=[["lung opacity"]])
    features = suite.triples.image_features(inputs.pop("pixel_values"))
    triples = processor.triples.batch_decode(suite.triples.generate(**inputs, image_features=features))
    written = suite.report.generate(**processor.report(triples), image_features=features, num_beams=3)
    assert (triples, processor.report.batch_decode(written)) == ([TRIPLES], [FINDINGS])

    inputs = processor.report([annotate("Small left pleural effusion.").triples], films=films)
    assert "effusion" in processor.report.batch_decode(suite.report.generate(**inputs))[0]
    write = pipeline("radiology-impression", model=suite, device="cpu", strict=False)
    assert {text: write(text)["impression"] for text in IMPRESSIONS} == IMPRESSIONS
    assert {fingerprint(getattr(suite, stage)) for stage in Stage} == FIRST_RELEASE


def test_the_auto_tokenizer_reads_its_vocabulary(folder):
    stored = json.loads((folder / "report" / "processor_config.json").read_bytes())
    assert AutoTokenizer.from_pretrained(folder / "report").words == stored["tokens"]


def test_its_suite_gives_the_same_probabilities(suite, expected):
    draft = pipeline("cxr-report", model=suite, device="cpu")({"images": [sample_path()]})
    assert draft["observations"] == pytest.approx(expected["observations"], abs=2e-3)


def test_its_adapter_writes_the_same_in_a_pipeline_and_in_the_suite(suite, folder, expected):
    write = pipeline("radiology-impression", model=suite, adapter=STORED / "adapter", device="cpu", strict=False)
    assert {text: write(text)["impression"] for text in expected["adapted"]} == expected["adapted"]
    whole, alone = AutoModel.from_pretrained(folder), AutoModel.from_pretrained(folder / "impression")
    for model in (whole, alone):
        model.load_adapter(STORED / "adapter")
    for model in (whole.impression, alone):
        written = model.generate(**model.processor(list(expected["adapted"])))
        assert model.processor.batch_decode(written) == list(expected["adapted"].values())


def test_its_adapter_on_other_weights_says_how_to_get_its_suite(toy_impression_model, tmp_path):
    AdapterInfo(stage=Stage.IMPRESSION, base=min(FIRST_RELEASE)).write(tmp_path)
    with pytest.raises(InputError, match="git archive"):
        pipeline("radiology-impression", model=toy_impression_model, adapter=tmp_path)
