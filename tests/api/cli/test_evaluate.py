import csv
import json
import sys
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from cxr_report.cli.main import app
from cxr_report.datasets_scripts.openi.mesh import coded_triples
from cxr_report.datasets_scripts.prepared import MANIFEST, SCHEMA, to_row
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables import read_studies
from cxr_report.evaluation.provenance import record_studies

REFERENCES = [
    ["id", "findings", "impression", "Site"],
    ["007", "The heart is enlarged.", "Cardiomegaly.", "North"],
    ["7", "There is no pleural effusion.", "Normal chest.", "north"],
    ["8", "Possible left pleural effusion.", "Possible effusion.", "South"],
]
PREDICTIONS = [
    ["id", "findings", "impression"],
    ["8", "There is no pleural effusion.", "Normal chest."],
    ["7", "There is no pleural effusion.", "Normal chest."],
    ["007", "The heart is enlarged.", "Cardiomegaly."],
]
FILES = ("--predictions", "predictions.csv", "--references", "references.csv")


def write(name, rows, **dialect):
    with open(name, "w", newline="") as file:  # noqa: PTH123
        csv.writer(file, **dialect).writerows(rows)
    return name


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("references.csv", REFERENCES)
    write("predictions.csv", PREDICTIONS)


@pytest.fixture
def prepared(tmp_path):
    codes = [["Cardiomegaly"], ["Pleural Effusion/left"], ["No Indexing"]]
    studies = zip(read_studies("references.csv"), codes, strict=True)
    test = [replace(study, coded_triples=coded_triples(tags)) for study, tags in studies]
    splits = {"test": test, "train": [Study("1", findings="The heart is big.", impression="Cardiomegaly.")]}
    (folder := tmp_path / "prepared").mkdir()
    for split, members in splits.items():
        pq.write_table(pa.Table.from_pylist(list(map(to_row, members)), SCHEMA), folder / f"{split}.parquet")
    about = {"source": "", "split_by": "", "annotator": "", "left_out": {}, "incomplete": {}}
    (folder / MANIFEST).write_text(json.dumps({"format_version": 1, "studies": {"test": 3, "train": 1}, **about}))
    return "prepared"


def run(*arguments):
    return CliRunner().invoke(app, ["evaluate", "--resamples", "100", *arguments], catch_exceptions=False)


def scores(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout, parse_constant=pytest.fail)


def refusal(*arguments):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    return result.stderr


def test_reports_are_joined_by_id_and_scored_by_section():
    result = scores(*FILES, "--by", "SITE")
    findings = result["findings"]
    assert (findings["studies"], findings["distinct"]) == (3, 2)
    assert (findings["micro_precision"], findings["micro_recall"], findings["finding_f1"]) == (1, 0.5, 0.5)
    assert findings["intervals"]["micro_recall"] == [0, 1]
    assert findings["per_label"]["pleural effusion"]["positives"] == 1
    assert findings["labels"]["references"] == "cxr-report's annotator"
    assert {site: group["micro_f1"] for site, group in findings["by"]["site"].items()} == {"North": 1, "South": 0}
    assert result["impression"]["rouge_l"] == 0.6667
    assert (result["impression"]["abnormal"]["studies"], result["impression"]["abnormal"]["rouge_l"]) == (2, 0.5)
    assert "Porter-stem" in result["about"]["settings"]["meteor"]


def test_the_order_and_separator_of_a_table_change_nothing():
    expected = scores(*FILES)
    write("references.csv", [["Export"], [], REFERENCES[0], *REFERENCES[:0:-1]], delimiter=";")
    assert scores(*FILES) == expected


@pytest.mark.parametrize(("uncertain", "f1"), [("positive", 0.6667), ("negative", 1), ("ignore", 1)])
def test_how_uncertain_counts_is_stated(uncertain, f1):
    result = scores(*FILES, "--uncertain", uncertain)
    assert (result["findings"]["micro_f1"], result["about"]["settings"]["uncertain"]) == (f1, uncertain)


def test_a_failed_row_of_a_bulk_run_is_an_empty_draft(tmp_path):
    rows = [{"id": "8", "error": "Not a chest radiograph."}, *({"id": r[0], "findings": r[1]} for r in PREDICTIONS[2:])]
    (tmp_path / "drafts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    result = scores("--predictions", "drafts.jsonl", *FILES[2:])
    assert (result["about"]["refused"], result["findings"]["rouge_l"]) == (1, 0.6667)
    assert "impression" not in result


def test_a_garbled_report_scores_as_an_empty_draft():
    garbled = "Kein Nachweis von einem Erguss, das Herz ist nicht gross."
    reports = [[row[0], f"FINDINGS: {row[1]} IMPRESSION: {row[2]}"] for row in REFERENCES[1:]]
    write("predictions.csv", [["id", "report"], *reports[:2], ["8", garbled]])
    result = scores(*FILES)
    assert (result["about"]["refused"], result["findings"]["rouge_l"]) == (1, 0.6667)
    assert "no readable report for 1" in result["about"]["notes"][0]
    assert "not in English" in refusal("--predictions", "references.csv", "--references", "predictions.csv")
    write("predictions.csv", [["id", "report"], *([row[0], garbled] for row in reports)])
    assert "not in English" in refusal(*FILES)


def test_a_column_of_scores_joins_the_intervals_and_the_paired_test():
    def with_scores(name, *cells):
        return write(name, [[*row, cell] for row, cell in zip(PREDICTIONS, ["RadGraph F1", *cells], strict=True)])

    options = (*FILES, "--score", "radgraph f1", "--compare", with_scores("other.csv", 0.1, 0.4, 0.7))
    assert "predictions.csv has no column named radgraph f1" in refusal(*options)
    with_scores("predictions.csv", 0.2, 0.5, 0.8)
    result = scores(*options, "--by", "site")
    findings = result["findings"]
    assert (findings["radgraph f1"], findings["by"]["site"]["South"]["radgraph f1"]) == (0.5, 0.2)
    assert findings["comparison"]["differences"]["radgraph f1"] == {
        "value": 0.1,
        "low": 0.1,
        "high": 0.1,
        "p_value": 0.0198,
    }
    assert "radgraph f1" not in result["impression"]
    with_scores("predictions.csv", 0.2, "", "high")
    assert "each of the 3 studies, and has 1" in refusal(*options)


def test_radeval_is_optional(monkeypatch):
    monkeypatch.setitem(sys.modules, "radeval", None)
    assert "`radeval` extra" in refusal(*FILES, "--radeval", "radgraph")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (PREDICTIONS[:-1], "1 id (007) missing from predictions.csv"),
        ([*PREDICTIONS, ["9", "Clear.", "Normal."]], "1 id (9) missing from the references"),
        ([*PREDICTIONS, ["7", "Clear.", "Normal."]], "same id"),
        ([row[1:] for row in PREDICTIONS], "no column named id"),
        ([["id", "output"], *(row[:2] for row in PREDICTIONS[1:])], "must both have findings"),
    ],
)
def test_predictions_that_do_not_match_are_refused(rows, cause):
    write("predictions.csv", rows)
    assert cause in refusal(*FILES)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (FILES[:2], "Pass --predictions and --references"),
        ((*FILES, "--model", "x"), "go with --data"),
        ((*FILES, "--by", "ward"), "are: site"),
        ((*FILES, "--labels", "dataset"), "no codes"),
        ((*FILES, "--reference-labels", "references.csv"), "CheXpert's labels"),
        ((*FILES, "--html", "references.csv", "--overwrite"), "must end in .html"),
        (("--data", "references.csv", "--model", "nowhere"), "no such model folder"),
    ],
)
def test_wrong_options_are_refused(arguments, cause):
    assert cause in refusal(*arguments)


def test_a_prepared_folder_gives_its_codes_and_baselines(prepared):
    result = scores(*FILES[:3], prepared, "--labels", "dataset")
    findings = result["findings"]
    assert findings["labels"]["references"] == "the data set's own codes"
    assert (findings["labels"]["unlabelled_studies"], findings["macro_f1"]) == (1, 0.5)
    assert findings["baselines"]["constant"]["micro_precision"] == 0.5
    assert result["impression"]["labels"]["references"] == "cxr-report's annotator"
    assert list(result["impression"]["baselines"]) == ["constant", "nearest_neighbour", "copied_findings", "lexrank"]


def test_baselines_never_learn_from_the_scored_studies():
    train = write("train.csv", [*REFERENCES, ["1", "Clear lungs.", "Unremarkable.", "North"]])
    assert scores(*FILES, "--train", train)["impression"]["baselines"]["nearest_neighbour"]["rouge_l"] == 0


def test_chexpert_tables_are_joined_by_id_or_by_text():
    by_id = [["study_id", "Cardiomegaly", "Edema"], ["007", "1.0", ""], ["7", "", "-1.0"], ["8", "0.0", ""]]
    by_text = [["Reports", "Cardiomegaly", "Edema"], ["the heart is enlarged", "1", "1"], [PREDICTIONS[1][1], "", ""]]
    labelled = (
        *FILES,
        "--reference-labels",
        write("truth.csv", by_id),
        "--predicted-labels",
        write("said.csv", by_text),
    )
    findings = scores(*labelled)["findings"]
    assert (findings["micro_precision"], findings["micro_recall"]) == (0.5, 0.5)
    assert findings["labels"]["predictions"] == "the CheXpert-format table said.csv"
    assert scores(*labelled[:-2])["findings"]["labels"]["predictions"] == "cxr-report's annotator"
    assert "same way" in refusal(*labelled, "--compare", "references.csv")
    write("truth.csv", by_id[:-1])
    assert "no labels for study 8" in refusal(*labelled)
    write("truth.csv", [*by_id[:-1], ["8", "yes", ""]])
    assert "must hold 1, 0, -1" in refusal(*labelled)


def test_two_systems_get_a_paired_test():
    comparison = scores(*FILES, "--compare", "references.csv")["impression"]["comparison"]
    assert comparison["rouge_l"] == 1
    assert comparison["differences"]["rouge_l"]["value"] == -0.3333
    assert comparison["differences"]["rouge_l"]["p_value"] > 0.05


def test_the_page_is_self_contained_and_keeps_text_as_text(tmp_path):
    write("predictions.csv", [PREDICTIONS[0], ["8", "<script>alert(1)</script>", "Clear."], *PREDICTIONS[2:]])
    result = run(*FILES, "--html", "page.html", "--compare", "references.csv")
    assert "Abnormal studies" in result.stdout
    page = (tmp_path / "page.html").read_text()
    assert "&lt;script&gt;alert" in page
    assert "missed pleural effusion" in page
    assert page.count("<svg") == 6
    assert not any(outside in page for outside in ("<script", "src=", "href="))
    assert "--overwrite" in refusal(*FILES, "--html", "page.html")


@pytest.fixture
def model(tmp_path, monkeypatch):
    """An impression model that copies the findings, and refuses those that are unsure."""

    def copy(requests, batch_size, on_error, strict):
        assert on_error == "return"
        for request in requests:
            refused = strict and "Possible" in request["findings"]
            yield {"error": "Not chest findings."} if refused else {"impression": request["findings"]}

    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "config.json").write_text('{"model_type": "cxr-impression-generator"}')
    monkeypatch.setattr(
        "cxr_report.pipelines.loading.load_pipeline", lambda task, *_: {"radiology-impression": copy}[task]
    )
    return ("--model", "model", "--data", "references.csv")


def test_a_model_is_run_and_its_refusals_are_counted(model):
    result = scores(*model)
    assert (result["about"]["refused"], result["impression"]["micro_recall"]) == (1, 0.5)
    assert "findings" not in result
    assert "not checked" in result["about"]["notes"][0]
    assert scores(*model, "--no-strict")["impression"]["micro_recall"] == 1


def test_a_model_is_not_scored_on_what_it_learned_from(model):
    studies = list(read_studies("references.csv"))
    record_studies("model", [], studies[:1])
    assert "validation" in refusal(*model)
    assert "optimistic" in scores(*model, "--split", "validation")["about"]["notes"][0]
    record_studies("model", studies[1:], [])
    assert "trained on 2 of the 3" in refusal(*model)


def test_a_trained_impression_model_is_scored_through_its_pipeline(toy_impression_model, toy_reports):
    rows = [[study.id, study.indication, study.findings, study.impression] for study in toy_reports[:11]]
    table = write("toy.csv", [["id", "indication", "findings", "impression"], *rows])
    result = scores("--model", str(toy_impression_model), "--data", table)
    assert (result["about"]["refused"], result["impression"]["studies"]) == (0, 11)
    assert result["impression"]["rouge_l"] > 0.8

    write("toy.csv", [["id", "indication", "findings", "impression"], *rows, ["x", "Cough. " * 20_000, *rows[0][2:]]])
    result = scores("--model", str(toy_impression_model), "--data", table)
    assert (result["about"]["refused"], result["impression"]["studies"]) == (1, 12)
