import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from cxr_report import InputError, annotate
from cxr_report.cli.main import app
from cxr_report.datasets_scripts import prepared
from cxr_report.datasets_scripts.study import Study
from cxr_report.training import run
from cxr_report.training.ablations import experiments
from cxr_report.training.ablations.scores import text_rows, triples_row
from cxr_report.training.ablations.tables import Results, over_seeds

QUICK_IMPRESSION = (
    "stages.impression={text_encoder: null, max_impression_words: 8, model: {hidden_size: 16, glove_size: 8},"
    " optimisation: {epochs: 1}}"
)


@pytest.fixture(scope="module")
def splits(toy_studies):
    return {"train": toy_studies[:24], "validation": toy_studies[24:27], "test": toy_studies[27:33]}


@pytest.fixture(scope="module")
def changes(tiny_backbone):
    small = (
        f"{{backbone: {tiny_backbone}, image_size: 32,"
        " model: {hidden_size: 32, layers: 1, feed_forward_size: 128, dropout: 0, max_output_tokens: 20},"
        " optimisation: {epochs: 10, validate_every: 8, batch_size: 4, learning_rate: 0.01, weight_decay: 0}}"
    )
    return [f"stages.triples={small}", f"stages.report={small}", QUICK_IMPRESSION]


@pytest.fixture(scope="module")
def finished(splits, changes, tmp_path_factory):
    """One seed, killed at its first report generator and then resumed."""
    output = tmp_path_factory.mktemp("ablations")
    with pytest.MonkeyPatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setitem(run.STAGES, "report", lambda *_: 1 / 0)
        experiments.ablate(splits, output, [0], "small", changes)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(run.STAGES, "triples", None)
        experiments.ablate(splits, output, [0], "small", changes)
    return output


def test_the_tables_have_the_papers_rows(finished):
    tables = json.loads((finished / "tables.json").read_text())["tables"]
    assert {number: len(rows) for number, rows in tables.items()} == {"1": 3, "2": 6, "III": 4}
    assert tables["1"]["CXR → Trp"]["test F1"]["mean"] > tables["1"]["Constant"]["test F1"]["mean"]
    assert tables["2"]["Upper bound: GT-Trp → RR"]["F1"]["mean"] == 1
    assert tables["2"]["Constant"]["Distinct"]["mean"] == 1
    assert "| LexRank |" in (finished / "tables.md").read_text(encoding="utf-8")


def test_the_models_share_their_image_features(finished):
    assert len(list((finished / "features").iterdir())) == 2, "one for training and one for scoring"


def test_the_command_repeats_no_finished_work(finished, splits, changes, monkeypatch):
    monkeypatch.setattr(prepared, "load_prepared", lambda _: splits)
    monkeypatch.setattr(experiments, "Trained", None)
    before = (finished / "tables.md").read_text(encoding="utf-8")
    options = ["--data", "any", "--output", str(finished), "--seeds", "0", "--size", "small"]
    result = CliRunner().invoke(app, ["ablate", *options, *(f"--set={change}" for change in changes)])
    assert (result.exit_code, result.stdout) == (0, before)


def test_another_size_cannot_join_a_run(finished, splits):
    with pytest.raises(InputError, match="another recipe"):
        experiments.ablate(splits, finished, [0], "small")


def test_reports_without_films_give_table_iii_and_a_later_run_adds_seeds(toy_reports, tmp_path):
    splits = {"train": toy_reports[:36], "validation": toy_reports[36:38], "test": toy_reports[48:]}
    first, both = (experiments.ablate(splits, tmp_path, seeds, "small", [QUICK_IMPRESSION]) for seeds in ([0], [0, 1]))
    assert list(both.tables) == ["III"]
    assert both.tables["III"]["PG"]["ROUGE-L"].values[:-1] == first.tables["III"]["PG"]["ROUGE-L"].values
    weights = {file.read_bytes() for file in tmp_path.glob("seed-*/paper-impression/impression/model.safetensors")}
    assert len(weights) == 2


def test_data_with_no_test_split_is_refused_before_anything_is_written(splits, tmp_path):
    with pytest.raises(InputError, match="test studies"):
        experiments.ablate(splits | {"test": ()}, tmp_path / "out", [0], "small")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("seeds", ["", "one", "-1", "1.5"])
def test_bad_seeds_are_named(seeds):
    result = CliRunner().invoke(app, ["ablate", "--data", "any", "--output", "any", "--seeds", seeds])
    assert result.exit_code == 1 and "--seeds" in result.stderr


def test_a_change_spares_what_defines_a_variant():
    findings, impressions = experiments.EXPERIMENTS
    change = ["stages.report.masking=0.2", "stages.impression.text_encoder=other"]
    masking = [findings.recipe(name, change).stages.report.masking for name in ("paper-report", "paper-report-no-mask")]
    encoders = [impressions.recipe(name, change).stages.impression.text_encoder for name in impressions.variants]
    assert (masking, encoders) == ([0.2, 0], ["other", None])


def test_clinical_scores_count_labels_over_all_studies():
    studies = [Study("1", findings="Cardiomegaly. Left pleural effusion."), Study("2", findings="Right pneumothorax.")]
    row = text_rows("findings", {"Model": ["Cardiomegaly.", "No pneumothorax. Pulmonary edema."]}, studies)["Model"]
    assert [row[key] for key in ("P", "R", "F1", "Distinct")] == pytest.approx([1 / 2, 1 / 3, 2 / 5, 2])


def test_each_splits_triples_are_scored_apart():
    right, wrong = (annotate(text).triples for text in ("Cardiomegaly.", "No pneumothorax."))
    study = Study("1", triples=right)
    splits = {"train": [study], "validation": [study], "test": [study, replace(study, id="2")]}
    row = triples_row({"train": [wrong], "validation": [right], "test": [right, wrong]}, splits)
    assert row == {"train F1": 0, "val F1": 1, "test F1": 0.5, "Finding F1": pytest.approx(2 / 3), "Distinct": 2}


def test_a_cell_is_the_mean_and_standard_deviation_over_seeds():
    runs = [{"1": {"Constant": {"test F1": 0.1}}}, *({"1": {"Model": {"test F1": f1}}} for f1 in (0.2, 0.3, 0.7))]
    text = Results(size="small", changes=[], seeds=[0, 1, 2], studies={}, tables=over_seeds(runs)).markdown()
    assert "| Constant | 0.100 |\n| Model | 0.400 ± 0.265 |" in text
