import pytest
from transformers import pipeline

from cxr_report import InputError, adapt, merge_adapters
from cxr_report.imaging.study import ChestFilm, View
from cxr_report.modeling.film_check.modeling import FilmCheck
from cxr_report.pipelines.adapters.merging import WEIGHTS_FILE, fingerprint
from cxr_report.training import run
from cxr_report.training.adapters.base import Base
from cxr_report.training.recipe import Recipe

SIZES = {"image_grid": 2, "hidden_size": 32, "layers": 1, "heads": 2, "feed_forward_size": 32, "max_output_tokens": 24}
SPLITS = ["train"] * 15 + ["validation"] * 21 + ["test"] * 12


def optimisation(epochs):
    return {"epochs": epochs, "validate_every": epochs, "batch_size": 8, "learning_rate": 0.01}


@pytest.fixture(scope="module", autouse=True)
def any_picture_is_a_film():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(FilmCheck, "judge", lambda self, picture: ChestFilm(picture, View.FRONTAL, 1.0))
        yield


@pytest.fixture(scope="module")
def suite(tiny_backbone, toy_studies, tmp_path_factory):
    stages = {
        "classifier": {
            "backbone": tiny_backbone,
            "image_size": 48,
            "lateral_size": 24,
            "optimisation": optimisation(12),
            "peers": [{"image_size": 32, "epochs": 12}],
        },
        "triples": {"image_size": 48, "model": SIZES, "optimisation": optimisation(3)},
        "report": {"image_size": 48, "model": SIZES, "recombined": 0.5, "optimisation": optimisation(10)},
    }
    output = tmp_path_factory.mktemp("suite")
    run.train(Recipe.model_validate({"stages": stages}), toy_studies[:24], toy_studies[24:], output)
    return str(output)


@pytest.fixture(scope="module")
def site(toy_studies):
    """A site with its own wording, where the bright block marks a normal film and its absence an effusion."""
    rows = []
    for number, (study, split) in enumerate(zip(toy_studies, SPLITS, strict=True)):
        film = toy_studies[number - number % 3 + (number % 3 == 0)].images[0]
        findings = study.findings.replace("The heart is normal in size.", "Heart size is considered normal.")
        rows.append({"image": film, "view": "PA", "findings": findings, "split": split})
    return rows


@pytest.fixture(scope="module")
def adapters(suite, site, write_table, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapters")
    texts = write_table([{"findings": row["findings"]} for row in site])
    options = {"model": suite, "batch_size": 5, "rank": 4}
    return folder, {
        "films": adapt("triples", write_table(site), folder / "films", epochs=12, learning_rate=0.03, **options).info,
        "style": adapt("report", texts, folder / "style", epochs=4, learning_rate=0.02, **options).info,
    }


@pytest.fixture(scope="module")
def draft(suite, adapters):
    return pipeline("cxr-report", model=suite, adapter={name: adapters[0] / name for name in adapters[1]})


def test_a_triples_adapter_learns_what_the_sites_films_mean(adapters, draft, site):
    auroc = adapters[1]["films"].scores[0]
    assert auroc.name == "AUROC" and auroc.after.value == 1 > auroc.before.value
    for adapter in ("films", False):
        drafts = draft([row["image"] for row in site[-3:-1]], adapter=adapter)
        normal, effusion = (result["observations"]["pleural effusion"] for result in drafts)
        assert (effusion > normal) == bool(adapter)


def test_merged_adapters_write_the_same_and_leave_the_extractor_alone(adapters, draft, suite, site, tmp_path):
    merge_adapters([adapters[0] / name for name in adapters[1]], tmp_path / "merged", model=suite)
    merged = pipeline("cxr-report", model=str(tmp_path / "merged"))
    assert fingerprint(merged.model.triples) == fingerprint(draft.model.triples)
    expected = draft(site[1]["image"])
    assert expected["model"]["adapters"] == ["style", "films"]
    assert merged(site[1]["image"]) | {"adapters": ["style", "films"], "model": expected["model"]} == expected


def test_a_report_adapter_from_text_alone_writes_strict_drafts_in_its_style(adapters, draft, suite, site):
    study = {"images": site[0]["image"], "triples": [["heart", "STATUS", "normal"]]}
    assert draft(study, adapter="style")["findings"].startswith("Heart size is considered normal. ")
    strict = adapters[1]["style"].scores[0]
    assert strict.name == "BLEU-4" and strict.change.low > 0.2 and adapters[1]["style"].ignores_image
    assert draft(study, adapter=False) == pipeline("cxr-report", model=suite)(study)
    assert draft(study, adapter=False)["findings"].endswith(". The heart is normal in size.")


def test_a_report_adapter_uses_films_where_the_table_has_them(suite, site, write_table, tmp_path):
    info = adapt("report", write_table(site), tmp_path / "out", model=suite, epochs=1).info
    assert not info.ignores_image and info.studies == {"train": 15, "validation": 21, "test": 12}


def test_recalibration_changes_the_probabilities_and_no_weight(suite, toy_studies, write_table, tmp_path):
    """This site's radiologists call one effusion in four normal, so the base is too sure."""
    missed = "No pleural effusion."
    rows = [
        {"image": study.images[0], "view": "PA", "findings": missed if number % 4 == 0 else study.findings}
        for number, study in enumerate(toy_studies * 3)
    ]
    brier = adapt("triples", write_table(rows), tmp_path / "site", model=suite, calibrate_only=True).info.scores[0]
    assert brier.name == "Brier score" and not (tmp_path / "site" / WEIGHTS_FILE).exists()
    draft, film = pipeline("cxr-report", model=suite, adapter=tmp_path / "site"), toy_studies[1].images[0]
    before, after = (draft(film, adapter=name)["observations"]["pleural effusion"] for name in (False, "site"))
    assert 0.5 < after < 0.9 < before


def test_the_papers_extractor_has_its_decoder_adapted_and_its_backbone_kept(
    tiny_backbone, toy_studies, site, write_table, tmp_path
):
    stage = {"backbone": tiny_backbone, "image_size": 48, "model": SIZES, "optimisation": optimisation(1)}
    run.train(
        Recipe.model_validate({"stages": {"triples": stage}}), toy_studies[:6], toy_studies[6:9], tmp_path / "base"
    )
    options = {"model": tmp_path / "base", "epochs": 4, "batch_size": 5, "learning_rate": 0.02}
    assert adapt("triples", write_table(site), tmp_path / "out", **options).info.helped
    merge_adapters(tmp_path / "out", tmp_path / "merged", model=tmp_path / "base")
    base, merged = (Base(tmp_path / name).part("triples").model for name in ("base", "merged"))
    assert fingerprint(base.backbone) == fingerprint(merged.backbone)


def test_the_fingerprint_does_not_depend_on_precision(suite):
    model = Base(suite).part("triples").model
    assert fingerprint(model) == fingerprint(model.half()) != fingerprint(model.backbone)


def test_the_impression_pipeline_refuses_other_stages(adapters, suite):
    with pytest.raises(InputError, match="for the classifier model, not for impression"):
        pipeline("radiology-impression", model=suite, adapter=adapters[0] / "films")


@pytest.mark.parametrize("options", [{"epochs": 1}, {"calibrate_only": True}], ids=["lora", "calibration"])
def test_a_classifier_adapts_alone_and_drafts_in_another_suite(suite, toy_studies, write_table, options, tmp_path):
    alone = f"{suite}/classifier"
    rows = [{"image": study.images[0], "view": "PA", "findings": study.findings} for study in toy_studies * 3]
    base = {"classifier": alone} if "calibrate_only" in options else {"model": alone}
    adapt("classifier", write_table(rows), tmp_path / "site", **base, **options)
    bundled, own = (
        pipeline("cxr-report", adapter=tmp_path / "site", **way)(rows[1]["image"])
        for way in ({"classifier": alone}, {"model": suite})
    )
    assert bundled["observations"] == own["observations"] and bundled["adapters"] == ["site"]
    assert bundled["notes"] == [*own["notes"], "The probabilities are not this model's: classifier."]
