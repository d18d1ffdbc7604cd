import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score

from cxr_report.clinical.schema import Relation, Triple
from cxr_report.evaluation.metrics.clinical import MEASURES, LabelCounts, finding_f1, triple_f1
from cxr_report.evaluation.metrics.probabilities import auroc_statistic, calibration_statistic


@pytest.mark.parametrize("average", ["micro", "macro"])
def test_label_scores_agree_with_scikit_learn(average):
    stated, real = np.random.default_rng(0).random((2, 60, 4)) < 0.3
    stated[:, 3] = False
    labels = np.array(list("abcd"))
    counts = LabelCounts([set(labels[row]) for row in stated], [set(labels[row]) for row in real], labels)
    expected = precision_recall_fscore_support(real, stated, average=average, zero_division=0)[:3]
    assert [counts.averages()[f"{average}_{measure}"].value for measure in MEASURES] == pytest.approx(expected)


def test_finding_f1_counts_invented_labels_and_skips_unseen_ones():
    real = [{"cardiomegaly"}, {"cardiomegaly", "granuloma"}]
    assert finding_f1(real, real) == 1
    assert finding_f1([{"cardiomegaly"}, {"edema"}], real) == pytest.approx((2 / 3 + 0) / 2)
    assert finding_f1([set()], [set()]) == 0


def test_triple_f1_matches_within_a_study():
    left, right = (Triple("pleural effusion", Relation.LOCATED_AT, side) for side in ("left", "right"))
    assert triple_f1([[left, left, right], [left]], [[left], [right]]) == pytest.approx(2 * 1 / (3 + 2))
    assert triple_f1([], []) == 0


def test_auroc_agrees_with_scikit_learn_with_ties_and_weights():
    generator = np.random.default_rng(0)
    truth = generator.random((80, 3)) < 0.3
    scores = (generator.random((80, 3)) + truth / 3).round(1)
    weights = generator.integers(3, size=(1, 80)).astype(float)
    statistic = auroc_statistic(scores, truth)
    assert statistic.value == pytest.approx(roc_auc_score(truth, scores))
    assert statistic.formula(weights, statistic.values)[0] == pytest.approx(
        roc_auc_score(truth, scores, sample_weight=weights[0])
    )
    assert np.isnan(auroc_statistic([0.1, 0.2], [0, 0]).value)


def test_calibration_error():
    assert calibration_statistic([0.25] * 4 + [1.0], [1, 0, 0, 0, 1]).value == 0
    assert calibration_statistic([0.95, 0.95, 0.05, 0.05], [1, 0, 0, 0]).value == pytest.approx((0.45 + 0.05) / 2)
    assert calibration_statistic([[0.5, 0.5]] * 2, [[1, 0]] * 2).value == 0.5
