"""What versions 0.1.0 and 0.2.0 stored and documented still works. The expected texts are what they wrote."""

import copy
import json
import re
import subprocess
from pathlib import Path

import pytest
import torch
from peft import LoraConfig, PeftModel
from transformers import AutoModel, AutoProcessor, AutoTokenizer, pipeline

from cxr_report import InputError, annotate, read_film, sample_path
from cxr_report.pipelines.adapters.info import AdapterInfo, Stage
from cxr_report.pipelines.adapters.merging import fingerprint
from cxr_report.training.recipe import Recipe
from cxr_report.training.run import train

ROOT = Path(__file__).parents[1]
STORED = ROOT.parent / "shared" / "released"
FIRST = "0917c18843c1f1fe713f6a0b949ba807621aef81fbb5becfca4070e9dc01ba87"
SECOND = "3645255f9825121c5d0aeeb1e0647d80440e6644f5a8142c5173f649524ccdf6"
"""The fingerprints of 0.1.0's impression model and of 0.2.0's triple extractor."""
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


def fetched(base, place):
    """An earlier suite, fetched by the very command that a refused adapter's message gives."""
    found = subprocess.run(["git", "rev-parse", "--absolute-git-dir", "a51d64a^{tree}"], cwd=ROOT, capture_output=True)
    if found.returncode:
        pytest.skip("needs the repository's history")
    (place / ".git").write_text(f"gitdir: {found.stdout.decode().splitlines()[0]}")
    advice = AdapterInfo(stage=Stage.IMPRESSION, base=base).advice
    subprocess.run(re.search("`(.+)`", advice)[1], shell=True, cwd=place, check=True)
    return place / re.search(r"folder (\S+)", advice)[1]


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return fetched(FIRST, tmp_path_factory.mktemp("first"))


@pytest.fixture(scope="session")
def second(tmp_path_factory):
    return fetched(SECOND, tmp_path_factory.mktemp("second"))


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
    AdapterInfo(stage=Stage.IMPRESSION, base=FIRST).write(tmp_path)
    with pytest.raises(InputError, match="git archive"):
        pipeline("radiology-impression", model=toy_impression_model, adapter=tmp_path)


@pytest.mark.parametrize("saved_again", [False, True])
def test_the_second_suite_and_its_adapters_give_the_same(second, expected, saved_again, tmp_path):
    stored, suite = STORED / "0.2.0", AutoModel.from_pretrained(second)
    if saved_again:
        suite.save_pretrained(tmp_path)
        assert {json.loads(file.read_bytes())["format_version"] for file in tmp_path.rglob("config.json")} == {3}
        suite = AutoModel.from_pretrained(tmp_path)
    expected, film = json.loads((stored / "expected.json").read_bytes()), read_film(sample_path())
    adapters = [stored / name for name in ("recalibration", "report-adapter", "impression-adapter")]
    draft = pipeline("cxr-report", model=suite, adapter=adapters, device="cpu")
    assert draft(film, adapter=False)["observations"] == pytest.approx(expected["observations"], abs=2e-4)
    assert draft(film)["observations"] == pytest.approx(expected["recalibrated"], abs=2e-4)
    for decoder in (suite.triples, suite.report):
        torch.testing.assert_close(decoder.backbone.state_dict(), suite.classifier.backbone.state_dict())


def test_a_lora_of_the_classifier_inside_the_extractor_still_changes_it(second, tmp_path):
    """The adapter's files are laid out as 0.2.0's `adapt triples` wrote them."""
    suite = AutoModel.from_pretrained(second)
    inside = torch.nn.ModuleDict({"classifier": copy.deepcopy(suite.classifier)})
    lora = PeftModel(inside, LoraConfig(target_modules=["classifier.frontal_head"], init_lora_weights=False))
    lora.save_pretrained(tmp_path, save_embedding_layers=False)
    calibration = suite.classifier.config.calibration
    AdapterInfo(format_version=1, stage="triples", base=SECOND, rank=8, calibration=calibration).write(tmp_path)
    suite.load_adapter(tmp_path)
    torch.testing.assert_close(suite.classifier.state_dict(), lora.merge_and_unload()["classifier"].state_dict())


def test_training_from_an_earlier_suite_copies_its_other_parts_untied(second, toy_studies, tmp_path):
    recipe = Recipe(start_from=str(second), stages={"classifier": {"optimisation": {"epochs": 1}}})
    train(recipe, toy_studies[:2], toy_studies[2:4], tmp_path)
    before, after = (AutoModel.from_pretrained(suite).parts for suite in (second, tmp_path))
    assert [part for part in before if fingerprint(before[part]) != fingerprint(after[part])] == ["classifier"]
