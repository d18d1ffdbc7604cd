import evaluate
import pandas as pd
import pytest

from cxr_report import InputError
from cxr_report.evaluation.metrics import METRICS, load_metric

TEXTS = {
    "predictions": ["The heart is enlarged.", "Possible pneumonia."],
    "references": ["The heart is enlarged.", "No pneumonia."],
}


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(evaluate.config, "HF_METRICS_CACHE", tmp_path)


def test_the_modules_load_and_combine():
    scores = evaluate.combine([load_metric(name) for name in METRICS]).compute(**TEXTS)
    assert scores["bleu_1"] == pytest.approx(7 / 8)
    assert scores["triple_f1"] == 0.5
    assert scores["micro_f1"] == pytest.approx(2 / 3)
    assert scores["per_label"]["pneumonia"]["precision"] == 0
    assert scores["labels"] == "cxr-report's annotator"


def test_options_reach_the_modules():
    assert load_metric("clinical_f1").compute(**TEXTS, uncertain="negative")["micro_f1"] == 1
    assert load_metric("report_overlap").compute(**TEXTS, section="impression")["rouge_l"] == 0.75


@pytest.mark.parametrize("missing", [None, float("nan"), pd.NA])
def test_a_missing_prediction_scores_nothing_and_a_missing_reference_is_refused(missing):
    metrics, text = evaluate.combine([load_metric(name) for name in METRICS]), "The heart is enlarged."
    for predictions in ([text, missing], pd.Series([missing, text], index=[5, 3])):
        scores = metrics.compute(predictions=predictions, references=[text, text])
        assert (scores["rouge_l"], scores["micro_recall"], scores["triple_recall"]) == (0.5, 0.5, 0.5)
    with pytest.raises(InputError, match=r"references\[1\] is missing"):
        metrics.compute(predictions=[text, missing], references=[text, missing])


def test_pairs_that_are_added_one_by_one_are_checked_too():
    metric = load_metric("report_overlap")
    metric.add(prediction="Clear.", reference="Clear.")
    evaluate.combine([metric]).add(prediction=None, reference="Clear.")
    with pytest.raises(InputError, match="not text"):
        metric.add(prediction=1.5, reference="Clear.")
    assert metric.compute()["rouge_l"] == 0.5


def test_an_unknown_name_is_not_looked_up_on_the_hub():
    with pytest.raises(ValueError, match="report_overlap"):
        load_metric("bleu")
