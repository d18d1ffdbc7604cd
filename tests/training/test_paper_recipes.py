"""The papers' recipes have the papers' values, and train at the papers' sizes.

Tiny local folders stand in for ResNet-101 and BioBERT.
"""

import pytest
import torch
from transformers import BertConfig, BertModel, BertTokenizer, pipeline

from cxr_report.checkpoints import BUNDLED
from cxr_report.imaging.study import ChestFilm, View
from cxr_report.modeling.suite.modeling import CxrReportModel
from cxr_report.training import loop, run
from cxr_report.training.recipe import load_recipe, recipe_names
from cxr_report.training.stage import Context

INDICATION = {"use_indication": True}
VARIANTS = {
    "paper-triples": {"triples": INDICATION},
    "paper-triples-no-indication": {"triples": {"use_indication": False}},
    "paper-report": {"triples": INDICATION, "report": {"use_image": True, "use_triples": True, "masking": 0.4}},
    "paper-report-no-mask": {"triples": INDICATION, "report": {"use_image": True, "use_triples": True, "masking": 0}},
    "paper-report-no-image": {"triples": INDICATION, "report": {"use_image": False, "use_triples": True, "masking": 0}},
    "paper-lower-bound": {"report": {"use_image": True, "use_triples": False}},
    "paper-upper-bound": {"report": {"use_image": False, "use_triples": True, "masking": 0}},
    "paper-impression": {"impression": {"text_encoder": "dmis-lab/biobert-base-cased-v1.2"}},
    "paper-impression-no-bert": {"impression": {"text_encoder": None}},
}
TRANSFORMER = {
    "backbone": "microsoft/resnet-101",
    "freeze_backbone": False,
    "image_size": 224,
    "framing": "crop",
    "spelling": "words",
    "min_reports": 1,
    "model": {"image_grid": 7, "hidden_size": 512, "layers": 3, "heads": 8},
    "augmentation": {"random_crop": True, "horizontal_flip": True, "rotation": 10, "gamma": 1, "shift": 0},
    "optimisation": {"learning_rate": 1e-4, "learning_rates": {"backbone": 5e-5}, "weight_decay": 0},
}
PUBLISHED = {
    "triples": TRANSFORMER,
    "report": TRANSFORMER | {"recombined": 0},
    "impression": {
        "text_encoder_layers": None,
        "beams": 1,
        "clinical_weight": 0,
        "model": {"glove_size": 100, "hidden_size": 1024, "findings_layers": 4, "track_copying": False},
        "augmentation": {"pairs": 0, "hidden_word_rate": 0},
    },
}


def part_of(found, like):
    return {key: part_of(found[key], value) for key, value in like.items()} if isinstance(like, dict) else found


@pytest.fixture(scope="module")
def tiny_bert(tmp_path_factory):
    folder, pieces = (
        tmp_path_factory.mktemp("bert"),
        ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "heart", "pleural", "effusion"],
    )
    BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    BertModel(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
    return folder


def test_every_variant_is_a_recipe():
    assert {name for name in recipe_names() if name.startswith("paper-")} == VARIANTS.keys()


@pytest.mark.parametrize("name", VARIANTS)
def test_a_recipe_has_the_papers_values(name):
    stages = {stage: settings for stage, settings in load_recipe(name).stages if settings}
    expected = {stage: PUBLISHED[stage] | own for stage, own in VARIANTS[name].items()}
    assert stages.keys() == expected.keys()
    assert part_of({stage: settings.model_dump() for stage, settings in stages.items()}, expected) == expected
    for stage in stages.keys() - {"impression"}:
        factors = [loop.learning_rate_factor(stages[stage].optimisation, epoch) for epoch in (0, 2.9, 3, 6.5)]
        assert factors == pytest.approx([1, 1, 0.8, 0.64])


@pytest.mark.parametrize("name", VARIANTS)
def test_a_recipe_takes_a_training_step(name, tiny_backbone, tiny_bert, toy_studies, tmp_path, monkeypatch):
    stage = list(VARIANTS[name])[-1]  # The triples stage of a two-step recipe is that of `paper-triples`.
    settings = getattr(load_recipe(name).stages, stage)
    if stage == "impression":
        stand_ins = {"text_encoder": settings.text_encoder and str(tiny_bert), "min_patients": 1}
    else:
        stand_ins = {"backbone": tiny_backbone}
    stand_ins["optimisation"] = settings.optimisation.model_copy(update={"epochs": 1, "loader_workers": 0})
    steps = {}

    def fit(context, name, task, optimisation):
        before = {key: value.detach().flatten()[:4096].clone() for key, value in task.model.named_parameters()}
        loop.fit(task, optimisation, name=name)
        for key, value in task.model.named_parameters():
            steps[key] = (value.detach().flatten()[:4096] - before[key]).abs().max().item()
        assert task.model.config.hidden_size == PUBLISHED[stage]["model"]["hidden_size"]

    # Decoding and saving an untrained model of this size would be most of the time.
    monkeypatch.setattr(loop, "validate", lambda *_: {"score": 0.0})
    monkeypatch.setattr(Context, "fit", fit)
    monkeypatch.setattr(Context, "save", lambda *_: None)
    run.STAGES[stage](settings.model_copy(update=stand_ins), Context(toy_studies[1:3], toy_studies[:1], tmp_path))

    # Adam's first step moves a weight by its learning rate.
    backbone = [steps.pop(key) for key in list(steps) if key.startswith("backbone.")]
    assert max(steps.values()) == pytest.approx(settings.optimisation.learning_rate, rel=0.01)
    sees_films = stage != "impression" and VARIANTS[name][stage].get("use_image", True)
    assert max(backbone, default=0) == pytest.approx(5e-5 if sees_films else 0, rel=0.01)


def test_a_trained_two_step_suite_drafts(tiny_backbone, toy_studies, tmp_path):
    small = (
        f"{{backbone: {tiny_backbone}, image_size: 32, augmentation: {{horizontal_flip: false}},"
        " model: {image_grid: 2, hidden_size: 32, layers: 1, heads: 2, feed_forward_size: 32, dropout: 0,"
        " max_output_tokens: 30},"
        " optimisation: {epochs: 15, validate_every: 15, batch_size: 4, learning_rate: 0.01, schedule: one_cycle,"
        " learning_rates: {backbone: 0.01}, loader_workers: 0}}"
    )
    recipe = load_recipe("paper-report", [f"stages.triples={small}", f"stages.report={small}"])
    run.train(recipe, toy_studies[:18], toy_studies[18:21], tmp_path)
    drafting = pipeline("cxr-report", model=str(tmp_path), strict=False, device="cpu")
    drafting.model.film_check.judge = lambda film: ChestFilm(film, View.FRONTAL, 1.0)  # Toy films are no radiographs.
    clear, effusion = drafting([{"images": [study.images[0]], "indication": "Cough"} for study in toy_studies[21:23]])
    assert clear["findings"] == "The heart is normal in size. No pleural effusion."
    assert ["pleural effusion", "STATUS", "present"] in effusion["triples"]
    assert "There is a" in effusion["findings"]


ONE_EPOCH = "{optimisation: {epochs: 1}}"


def changed_parts(folder):
    before, after = (CxrReportModel.from_pretrained(suite).parts for suite in (BUNDLED, folder))
    return {part for part in before if not all(map(torch.equal, before[part].parameters(), after[part].parameters()))}


def test_fine_tuning_the_impression_model_needs_no_films_and_keeps_the_rest(toy_reports, tmp_path):
    run.train(
        load_recipe("finetune-impression", [f"stages.impression={ONE_EPOCH}"]),
        toy_reports[:6],
        toy_reports[6:8],
        tmp_path,
    )
    assert changed_parts(tmp_path) == {"impression"}


def test_fine_tuning_everything_keeps_only_the_film_check(toy_studies, tmp_path):
    changes = [f"stages.{stage}={ONE_EPOCH}" for stage in ("classifier", "triples", "report", "impression")]
    run.train(load_recipe("finetune", changes), toy_studies[:3], toy_studies[3:5], tmp_path)
    assert changed_parts(tmp_path) == {"classifier", "triples", "report", "impression"}
