"""The suite's classifier alone: in stock `transformers` calls, and back in a draft."""

import copy

import numpy as np
import pytest
import torch
from datasets import Dataset
from peft import LoraConfig, get_peft_model
from transformers import (
    AutoImageProcessor,
    AutoModel,
    AutoModelForImageClassification,
    AutoProcessor,
    Trainer,
    TrainingArguments,
    pipeline,
)

from cxr_report import InputError, read_film, sample_path


@pytest.fixture(scope="module")
def folder(drafting, tmp_path_factory):
    drafting.model.classifier.save_pretrained(folder := tmp_path_factory.mktemp("part") / "classifier")
    return folder


@pytest.fixture(scope="module")
def classify(folder):
    return pipeline("image-classification", model=folder, device="cpu", top_k=100)


@pytest.fixture(scope="module")
def default(drafting, small_film):
    return drafting(small_film, heat_maps=True)


def test_the_stock_pipeline_gives_a_drafts_probabilities_and_no_other(classify, default, small_film, tmp_path):
    small_film.save(path := tmp_path / "film.png")
    for scores in classify([small_film, str(path), np.array(small_film)], batch_size=2):
        assert {each["label"]: each["score"] for each in scores} == pytest.approx(default["observations"], abs=1e-4)
    assert len(default["observations"]) < len(classify.model.config.labels)


def test_a_film_that_the_stock_pipeline_flattens_is_refused(classify):
    with pytest.raises(InputError, match="read_film"):
        classify(read_film(sample_path()))


def test_its_processor_takes_a_lateral_film_and_an_indication(folder, small_film):
    model, processor = AutoModelForImageClassification.from_pretrained(folder), AutoProcessor.from_pretrained(folder)
    plain = model(**AutoImageProcessor.from_pretrained(folder)(small_film, return_tensors="pt")).logits[0]
    studies = {"images": [small_film, small_film, [small_film, small_film]], "text": ["", "Dyspnea", ""]}
    alone, indicated, paired = model(**processor(**studies)).logits
    torch.testing.assert_close(alone, plain, atol=1e-4, rtol=0)
    assert (indicated - plain).abs().max() > 0.01 < (paired - plain).abs().max()


@pytest.mark.parametrize("names", [{}, {"id2label": {0: "edema", 1: "fracture"}, "ignore_mismatched_sizes": True}])
def test_trainer_trains_it_on_its_labels_or_on_new_ones(folder, small_film, names, tmp_path):
    model = AutoModelForImageClassification.from_pretrained(folder, **names)
    pixels = AutoImageProcessor.from_pretrained(folder, image_size=64)([small_film] * 2)["pixel_values"]
    rows = Dataset.from_dict({"pixel_values": pixels, "labels": [[1] * model.config.num_labels] * 2})
    model.backbone.requires_grad_(False)
    model.train = lambda mode=True: model  # Two films would spoil BatchNorm's statistics.
    arguments = TrainingArguments(tmp_path, max_steps=2, learning_rate=1e-3, use_cpu=True, save_strategy="no")
    trainer = Trainer(model, arguments, train_dataset=rows)
    before = trainer.predict(rows)
    trainer.train()
    trainer.save_model(tmp_path)
    tuned = AutoModelForImageClassification.from_pretrained(tmp_path)
    assert tuned.config.id2label == names.get("id2label", model.config.id2label)
    assert before.predictions.shape == (2, tuned.config.num_labels)
    assert tuned(pixels, labels=torch.tensor(rows["labels"][:])).loss < before.metrics["test_loss"]


def test_given_as_the_classifier_it_gives_the_default_draft(drafting, folder, classify, default, small_film):
    for given in (folder, classify, drafting.model):
        assert drafting(small_film, heat_maps=True, classifier=given) == default
    assert pipeline("cxr-report", model=drafting.model, classifier=folder)(small_film, heat_maps=True) == default


def test_another_one_keeps_its_own_calibration_places_and_maps(drafting, default, small_film, tmp_path):
    other = copy.deepcopy(drafting.model.classifier)
    other.config.calibration["cardiomegaly"]["intercept"] = 20
    other.save_pretrained(tmp_path / "site")
    standing = pipeline("cxr-report", model=drafting.model, classifier=tmp_path / "site")
    draft = standing(small_film, heat_maps=True)
    assert draft == drafting(small_film, heat_maps=True, classifier=tmp_path / "site")
    assert draft["observations"] == default["observations"] | {"cardiomegaly": 1}
    assert draft["model"]["classifier"] == "site" and ["cardiomegaly", "STATUS", "present"] in draft["triples"]
    assert draft["heat_maps"]["lung lesion"] == default["heat_maps"]["lung lesion"]
    assert draft["not_assessed"] == default["not_assessed"]


def test_a_plain_lora_of_it_reaches_a_draft(drafting, folder, default, small_film, tmp_path):
    torch.manual_seed(0)
    lora = get_peft_model(AutoModel.from_pretrained(folder), LoraConfig(init_lora_weights=False)).eval()
    lora.save_pretrained(tmp_path)
    expected = lora(**lora.processor(small_film)).logits.sigmoid()[0].tolist()
    draft = pipeline("cxr-report", model=drafting.model, adapter=tmp_path)(small_film)
    assert draft["observations"] == pytest.approx(dict(zip(lora.config.label2id, expected, strict=True)), abs=2e-4)
    assert draft["observations"] != default["observations"]


def test_a_default_draft_does_not_run_the_extractor(drafting, default, small_film, monkeypatch):
    monkeypatch.setattr(drafting.model.triples.backbone, "forward", None)
    monkeypatch.setattr(drafting.model.triples, "generate", None)
    assert drafting(small_film, heat_maps=True) == default
