import json
import shutil

import pytest
from huggingface_hub import ModelCard

from cxr_report import BUNDLED
from cxr_report.model_cards.__main__ import bundled_cards
from cxr_report.model_cards.cards import adapter_card, model_card
from cxr_report.model_cards.identity import bundled_part, identities
from cxr_report.model_cards.release import Release
from cxr_report.modeling.common.loading import load_model
from cxr_report.pipelines.adapters.info import AdapterInfo, Interval, Score
from cxr_report.pipelines.adapters.merging import fingerprint


@pytest.fixture
def results():
    return json.loads((BUNDLED / "results.json").read_bytes())


def scores(card):
    return {result.metric_type: result.metric_value for result in card.data.eval_results or ()}


def test_the_committed_cards_are_current():
    for file, card in bundled_cards().items():
        assert file.read_text(encoding="utf-8") == card.content, "run python -m cxr_report.model_cards"


@pytest.mark.parametrize(
    ("kind", "printed"),
    [
        ("suite", "Not assessed:"),
        ("film_check", "frontal"),
        ("classifier", "lung lesion"),
        ("triples", "STATUS"),
        ("report", "effusion"),
        ("impression", "left pleural effusion"),
    ],
)
def test_each_usage_snippet_runs(exported, run_snippet, kind, printed):
    assert printed in run_snippet(exported(kind))


def test_the_bundled_card_has_its_figures_origins_and_terms(exported, results):
    card = ModelCard.load(exported("suite") / "README.md")
    assert scores(card)["findings_finding_f1"] == round(results["findings"]["default"]["finding_f1"]["value"], 3)
    assert {result.dataset_name for result in card.data.eval_results} == {"Open-i"}
    assert card.data.base_model == ["timm/mobilenetv3_large_100.ra_in1k", "sentence-transformers/all-MiniLM-L6-v2"]
    assert f"{results['per_finding']['cardiomegaly']['auroc']['value']:.3f} [" in card.text
    assert f"**Not assessed:** {', '.join(results['drafts']['not_assessed'])}." in card.text
    assert "non-commercial research only" in card.text and "unsettled" in card.text


def test_a_users_model_gets_neither_the_bundled_figures_nor_its_data(own_suite, tmp_path):
    shutil.copy(BUNDLED / "results.json", tmp_path)  # As when a copy of the bundled folder is trained on.
    own_suite.name_or_path = str(tmp_path)
    card = model_card(Release.of(own_suite))
    assert "not measured" in card.text and not scores(card)
    assert not any(claim in card.content.lower() for claim in ("open-i", "timm/", "auroc"))
    assert card.data.license == "unknown"


def test_a_new_calibration_is_not_the_measured_model():
    suite = load_model(None)
    suite.classifier.config.calibration["cardiomegaly"]["threshold"] = 0.99
    assert Release.of(suite).results is None
    assert Release.of(suite, "impression").bundled_results


def test_a_users_own_results_are_shown_as_theirs(own_suite, results, tmp_path):
    results["weights"] = identities(own_suite.parts)
    results["observations"]["default"]["mean_auroc"]["value"] = 0.4321
    (tmp_path / "results.json").write_text(json.dumps(results))
    own_suite.name_or_path = str(tmp_path)
    card = model_card(Release.of(own_suite))
    assert scores(card)["observations_mean_auroc"] == 0.432
    assert "open-i" not in card.content.lower()


def test_an_adapters_card_has_its_scores_and_none_of_its_words(tmp_path):
    figures = [Interval(value=value, low=value - 0.05, high=value + 0.05) for value in (0.3, 0.5, 0.2)]
    AdapterInfo(
        stage="impression",
        base="0" * 64,
        base_name="site/base",
        rank=4,
        where={"radiologist": ["Quixley"]},
        studies={"train": 60, "test": 20},
        words=["meniscus"],
        scores=[Score(name="ROUGE-L", before=figures[0], after=figures[1], change=figures[2])],
    ).write(tmp_path)
    card = adapter_card(tmp_path, "site/knees")
    assert scores(card) == {"rouge_l": 0.5} and card.data.base_model == "site/base"
    assert "| ROUGE-L | 0.300 [0.250,0.350] | 0.500 [0.450,0.550] | +0.200 [+0.150,+0.250] |" in card.text
    assert 'model="site/base", trust_remote_code=True, adapter="site/knees"' in card.text
    assert "Quixley" not in card.content and "meniscus" not in card.content


@pytest.mark.parametrize("stage", ["impression", "classifier"])
def test_an_adapters_snippet_runs_even_outside_its_domain(stage, run_snippet, tmp_path):
    base = bundled_part(stage)
    if stage == "impression":
        changes = {"domain": base.processor.domain | {"topics": []}}
    else:
        changes = {"calibration": base.config.calibration}
    AdapterInfo(stage=stage, base=fingerprint(base), **changes).write(tmp_path)
    adapter_card(tmp_path).save(tmp_path / "README.md")
    assert run_snippet(tmp_path).strip().endswith((".", "]"))
