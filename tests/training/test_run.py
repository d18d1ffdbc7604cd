import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import torch
import yaml
from transformers import AutoModel, AutoProcessor, Dinov2Config, pipeline

from cxr_report import InputError, annotate, read_film
from cxr_report.clinical.given import parse_triples, triples_of
from cxr_report.clinical.labels import labels_from
from cxr_report.imaging.study import ChestFilm, View
from cxr_report.modeling.backbones.features import pooled
from cxr_report.modeling.classifier.modeling import shrunk
from cxr_report.modeling.common.films import film_tensor
from cxr_report.modeling.report.processing import report_words
from cxr_report.training import run
from cxr_report.training.augment.films import FilmAugmentation
from cxr_report.training.augment.phrasebook import phrased, random_finding
from cxr_report.training.augment.recombine import Recombiner, is_exact
from cxr_report.training.recipe import Recipe, load_recipe, recipe_names
from cxr_report.training.stage import Context
from cxr_report.training.stages.feature_cache import FeatureCache
from cxr_report.training.stages.triples import steering_of

SIZES = {"image_grid": 2, "hidden_size": 32, "layers": 1, "heads": 2, "feed_forward_size": 32, "max_output_tokens": 24}


@pytest.fixture(scope="module")
def recipe_file(tiny_backbone, tmp_path_factory):
    def optimisation(epochs):
        return {"epochs": epochs, "validate_every": epochs, "batch_size": 8, "learning_rate": 0.01}

    stages = {
        "classifier": {
            "backbone": tiny_backbone,
            "image_size": 48,
            "lateral_size": 24,
            "optimisation": optimisation(12),
            "blur": 1,
            "early_sizes": [32],
            "peers": [{"image_size": 32, "epochs": 12}],
        },
        "triples": {"image_size": 48, "consensus": 8, "model": SIZES, "optimisation": optimisation(20)},
        "report": {
            "image_size": 48,
            "model": SIZES,
            "recombined": 0.25,
            "optimisation": optimisation(60) | {"learning_rate": 0.005, "max_gradient_norm": 1},
        },
    }
    path = tmp_path_factory.mktemp("recipe") / "toy.yaml"
    path.write_text(yaml.safe_dump({"stages": stages}))
    return path


@pytest.fixture(scope="module")
def trained(recipe_file, toy_studies, tmp_path_factory):
    """A run that was killed in its last stage and then resumed."""
    output, recipe = tmp_path_factory.mktemp("suite"), load_recipe(recipe_file)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setitem(run.STAGES, "report", lambda *_: 1 / 0)
        run.train(recipe, toy_studies[:24], toy_studies[24:], output)
    with pytest.raises(InputError, match="run with another recipe"):
        run.train(recipe, toy_studies[:23], toy_studies[24:], output)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(run.STAGES, "classifier", None)
        run.train(recipe, toy_studies[:24], toy_studies[24:], output)
    return output


def test_the_trained_suite_says_what_the_image_shows(trained, toy_studies, monkeypatch):
    draft = pipeline("cxr-report", model=str(trained), device="cpu")
    suite = draft.model
    monkeypatch.setattr(suite.film_check, "judge", lambda picture: ChestFilm(picture, View.FRONTAL, 1))
    studies = [{"image": study.images[0], "indication": "Cough"} for study in toy_studies[24:27]]
    unchecked = draft(studies, strict=False)
    decoded = [labels_from(parse_triples(each["triples"]))["pleural effusion"] for each in unchecked]
    assert decoded == ["absent", "present", "present"]
    written = [annotate(each["findings"]).labels.get("pleural effusion") for each in unchecked]
    assert written == ["absent", "present", "present"], "the report generator's own text, with no plain sentence"
    assert "pleural effusion" in draft(studies[0])["not_assessed"], "a few cases do not show that it can be denied"
    read = [annotate(each["findings"]) for each in draft(studies, thresholds={"pleural effusion": (0.4, 0.4)})]
    assert [report.labels["pleural effusion"] for report in read] == ["absent", "present", "present"]
    assert not any("cardiomegaly" in report.labels for report in read), (
        "no heart was ever enlarged, so it is not assessed"
    )
    assert suite.triples.dtype == torch.float32
    assert suite.triples.backbone.config.input_blur == 1


def test_a_peer_is_saved_and_sees_the_finding_by_itself(trained, toy_studies):
    classifier = AutoModel.from_pretrained(trained).classifier
    (peer,), column = classifier.peers, classifier.config.labels.index("pleural effusion")
    films = film_tensor([read_film(study.images[0]) for study in toy_studies[24:27]], 48)
    with torch.no_grad():
        alone, first = peer(shrunk(films, 32 / 48)).logits, classifier.evidence(films, None, None, None).logits
        torch.testing.assert_close(classifier(films).raw_logits, (alone + first) / 2)
    assert alone[0, column] < alone[1:, column].min()


def test_a_saved_peer_sees_films_as_it_did_in_training(trained, recipe_file):
    settings = load_recipe(str(recipe_file)).stages.classifier
    own, suite = settings.of_peer(settings.peers[0], 48), AutoModel.from_pretrained(trained)
    (peer,), (scale,) = suite.classifier.peers, suite.classifier.config.peer_scales
    assert peer.backbone.config.input_blur == pytest.approx(own.blur)
    sizes = [shrunk(torch.zeros(1, 1, size, size), scale).shape[-1] for size in (48, 24)]
    assert sizes == [own.image_size, own.lateral_size]


def test_a_model_may_begin_with_a_suites_backbone_and_sees_films_as_that_does(trained, toy_studies, tmp_path):
    stage = {"backbone": str(trained), "freeze_backbone": True, "model": SIZES, "optimisation": {"epochs": 1}}
    run.train(Recipe(stages={"triples": stage}), toy_studies[:24], toy_studies[24:], tmp_path)
    old, new = (AutoModel.from_pretrained(folder).triples for folder in (trained, tmp_path))
    pixels = new.processor(images=toy_studies[1].images[0], text="")["pixel_values"]
    assert (new.processor.image_size, new.processor.framing) == (48, "find")
    torch.testing.assert_close(new.image_features(pixels), old.image_features(pixels))


def test_collections_that_share_ids_keep_their_own_steering(trained, toy_studies, tmp_path):
    studies = [replace(study, id="1", collection=name) for study, name in zip(toy_studies, "ab", strict=False)]
    steering = steering_of(AutoModel.from_pretrained(trained).classifier, Context(studies, (), tmp_path))
    assert [steering[study.key] for study in studies] == [set(), {"pleural effusion"}]


def test_a_finished_model_is_not_overwritten(trained, recipe_file, toy_studies):
    with pytest.raises(InputError, match="not empty"):
        run.train(load_recipe(recipe_file), toy_studies[:24], toy_studies[24:], trained)
    assert not (trained / "work").exists()


def test_fine_tuning_learns_new_words_and_keeps_the_other_parts(trained, recipe_file, toy_studies, tmp_path):
    changes = [
        f"start_from={trained}",
        "stages.classifier=null",
        "stages.triples=null",
        "stages.report.optimisation.epochs=1",
    ]
    studies = [replace(study, findings=f"{study.findings} Dictated remotely.") for study in toy_studies]
    run.train(load_recipe(recipe_file, changes), studies[:24], studies[24:], tmp_path)
    before, after = (AutoProcessor.from_pretrained(folder).report.tokens for folder in (trained, tmp_path))
    assert after == [*before, "dictated", "remotely"]
    assert (tmp_path / "triples/model.safetensors").read_bytes() == (trained / "triples/model.safetensors").read_bytes()


@pytest.mark.parametrize("name", recipe_names())
def test_only_the_papers_recipes_flip_films_without_swapping_the_sides(name):
    augmentations = [
        getattr(stage, "augmentation", None) for key, stage in load_recipe(name).stages if key != "classifier"
    ]
    assert name.startswith("paper-") or not any(getattr(found, "horizontal_flip", False) for found in augmentations)


@pytest.mark.parametrize(
    ("change", "message"),
    [("stages.report.maskin=0", "stages.report.maskin"), ("seed", "KEY=VALUE"), ("seed=[", "YAML")],
)
def test_a_mistake_in_a_recipe_is_named(change, message):
    with pytest.raises(InputError, match=message):
        load_recipe("openi", [change])


def test_augmentation_keeps_a_finding_on_its_side(toy_studies):
    augment = FilmAugmentation(rotation=10, zoom=(0.9, 1.15), shift=0.05, gamma=1.5)
    for seed in range(20):
        pixels = np.asarray(augment(read_film(toy_studies[1].images[0]), Random(seed)))
        assert np.nonzero(pixels > 0.9)[1].mean() > 24


@pytest.mark.parametrize("own_style", [False, True])
def test_a_recombined_text_states_exactly_its_triples(toy_studies, own_style):
    texts = [
        "Mild cardiomegaly. Stable 2 cm nodule.",
        "There is a small left pleural effusion.",
        "Patchy XXXX opacity.",
    ]
    studies = [replace(study, findings=text) for study, text in zip(toy_studies, texts, strict=False)]
    vocabulary = {"right", *(word for text in texts for word in report_words(text))}
    recombiner = Recombiner(studies, vocabulary, own_style=own_style)
    pairs = [recombiner.pair(studies[seed % 3], Random(seed)) for seed in range(150)]
    for facts, text in pairs:
        assert set(annotate(text).triples) == set(triples_of(facts)), text
    written = {sentence.text for _, text in pairs for sentence in annotate(text).sentences}
    assert "There is a small right pleural effusion." in written
    assert "Mild cardiomegaly." in written
    assert not any("Stable" in text or "XXXX" in text for text in written)


def test_the_phrasebook_says_each_finding_in_a_sentence_that_a_draft_keeps():
    random = Random(0)
    pairs = [(phrased(facts, random), facts) for facts in (random_finding(random) for _ in range(600))]
    assert [text for text, facts in pairs if not is_exact(text, facts)] == []


def test_the_classifier_trains_alone_and_then_drafts(trained, recipe_file, toy_studies, tmp_path, monkeypatch):
    recipe = load_recipe(recipe_file, ["stages.triples=null", "stages.report=null"])
    run.train(recipe, toy_studies[:24], toy_studies[24:], tmp_path)
    assert list(AutoModel.from_pretrained(tmp_path).parts) == ["classifier"]
    draft, films = pipeline("cxr-report", model=trained), [study.images[0] for study in toy_studies[24:27]]
    monkeypatch.setattr(draft.model.film_check, "judge", lambda picture: ChestFilm(picture, View.FRONTAL, 1))
    assert draft(films, classifier=tmp_path) == draft(films), "the same seed gave the suite the same classifier"


def test_the_extractor_follows_its_steering_and_without_any_reads_the_film(trained, toy_studies):
    model = AutoModel.from_pretrained(trained / "triples")

    def effusions(**steering):
        inputs = model.processor(["Cough"] * 2, [study.images[0] for study in toy_studies[24:26]], **steering)
        return [
            labels_from(own)["pleural effusion"] for own in model.processor.decode_triples(model.generate(**inputs))
        ]

    assert effusions() == effusions(steering=[[], ["pleural effusion"]]) == ["absent", "present"]
    assert model.processor("Cough", steering=[[]])["input_ids"][0, -1] == model.processor.tokenizer.sep_token_id


def test_a_frozen_prefix_that_matches_nothing_is_refused(recipe_file, toy_studies, tmp_path):
    recipe = load_recipe(recipe_file, ["stages.classifier.frozen=[embedder, encoder.stage.0]"])
    with pytest.raises(InputError, match=r"has encoder\.stage\.0, but .* begin with embedder, encoder\."):
        run.train(recipe, toy_studies[:24], toy_studies[24:], tmp_path)


def test_cached_features_follow_how_the_backbone_prepares_films(trained, toy_studies, tmp_path):
    model, films = AutoModel.from_pretrained(trained).triples, [toy_studies[0].images[0]]
    for blur in (0, 2):
        model.backbone.config.input_blur = blur
        features = pooled(model.image_features(model.processor(images=films, text=[""])["pixel_values"]), 2)
        torch.testing.assert_close(FeatureCache(model, films, tmp_path)[films], features, rtol=0.01, atol=0.01)


def test_lora_changes_layers_by_its_rank_and_leaves_the_rest(trained, toy_studies, tmp_path):
    stage = {"optimisation": {"epochs": 1, "batch_size": 8, "lora_rank": 1}}
    stages = {"classifier": stage | {"frozen": ["embedder"]}, "report": stage}
    with pytest.raises(InputError, match="needs `start_from`"):
        run.train(Recipe(stages=stages), toy_studies[:24], toy_studies[24:], tmp_path)
    recipe = Recipe(stages=stages, start_from=str(trained), half_precision_weights=False)
    run.train(recipe, toy_studies[:24], toy_studies[24:], tmp_path)
    before, after = (AutoModel.from_pretrained(folder).state_dict() for folder in (trained, tmp_path))
    changed = {name: after[name] - old for name, old in before.items() if not old.equal(after[name])}
    assert not [name for name in changed if "embedder" in name or "norm" in name or "report.backbone" in name]
    for name in ("classifier.frontal_head.weight", "report.image_projection.weight"):
        assert torch.linalg.matrix_rank(changed[name].flatten(1), rtol=0.01) == 1


def test_the_rad_dino_recipe_keeps_its_backbone_and_takes_its_processors_size(toy_studies, tmp_path):
    config = Dinov2Config(hidden_size=8, num_hidden_layers=1, num_attention_heads=1, patch_size=14, image_size=56)
    (backbone := AutoModel.from_config(config)).save_pretrained(tmp_path / "dino")
    processing = {"size": {"shortest_edge": 42}, "crop_size": 42, "image_mean": [0.5] * 3, "image_std": [0.25] * 3}
    (tmp_path / "dino/preprocessor_config.json").write_text(
        json.dumps({"image_processor_type": "BitImageProcessor"} | processing)
    )
    quick = "optimisation: {epochs: 1, loader_workers: 0}"
    changes = [
        f"stages.classifier={{backbone: {tmp_path / 'dino'}, lateral_size: 28, {quick}}}",
        f"stages.triples={{model: {{max_output_tokens: 8}}, {quick}}}",
        "stages={report: null, impression: null}",
        "half_precision_weights=false",
    ]
    run.train(load_recipe("rad-dino", changes), toy_studies[:12], toy_studies[12:15], tmp_path / "suite")
    suite = AutoModel.from_pretrained(tmp_path / "suite")
    for part in (suite.classifier, suite.triples):
        assert (part.processor.image_size, part.backbone.config.input_range) == (42, [[-2] * 3, [2] * 3])
        torch.testing.assert_close(part.backbone.state_dict(), backbone.state_dict(), rtol=0, atol=0)
