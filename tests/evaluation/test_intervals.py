import numpy as np
import pytest
from scipy import stats

from cxr_report.evaluation import intervals
from cxr_report.evaluation.intervals import Bootstrap, Statistic, interval, paired_test

VALUES = np.random.default_rng(1).normal(size=300)


def test_the_interval_of_a_mean_is_close_to_the_t_interval():
    estimate = interval(Statistic.mean(VALUES))
    assert estimate.value == pytest.approx(VALUES.mean())
    expected = stats.ttest_1samp(VALUES, 0).confidence_interval()
    assert (estimate.low, estimate.high) == pytest.approx(tuple(expected), abs=0.015)


def test_the_seed_decides_the_interval():
    first, again, other = (interval(Statistic.mean(VALUES), Bootstrap(seed=seed)) for seed in (3, 3, 4))
    assert first == again != other


def test_copies_of_one_patient_do_not_narrow_the_interval():
    copies = Statistic.mean(np.repeat(VALUES, 4))
    by_patient = interval(copies, Bootstrap(patients=[f"{n // 4:03}" for n in range(1200)]))
    assert by_patient.as_json() == interval(Statistic.mean(VALUES)).as_json()
    assert interval(copies).high < by_patient.high


def test_a_subset_scores_as_those_studies_alone():
    assert (
        interval(Statistic.mean(VALUES).on(VALUES > 0)).as_json()
        == interval(Statistic.mean(VALUES[VALUES > 0])).as_json()
    )
    assert interval(Statistic.mean(VALUES).on(VALUES > 99)).as_json() == {"value": None, "low": None, "high": None}


def test_a_subset_draws_its_own_patients():
    patients, chosen = np.arange(300) // 3, VALUES > 0
    subset = interval(Statistic.mean(VALUES).on(chosen), Bootstrap(patients=patients))
    assert subset == interval(Statistic.mean(VALUES[chosen]), Bootstrap(patients=patients[chosen]))


def test_a_mean_counts_each_value_that_applies():
    assert Statistic.mean([[1, 1], [np.nan, 0], [np.nan, np.nan]]).value == pytest.approx(2 / 3)


def test_a_large_set_is_resampled_in_pieces(monkeypatch):
    monkeypatch.setattr(intervals, "_WEIGHTS_AT_ONCE", 300 * 7)
    assert len(set(Bootstrap(resamples=100).scores(Statistic.mean(VALUES).on(VALUES > 0)))) == 100


def test_pairing_finds_a_gain_that_is_small_beside_the_spread():
    noise = np.random.default_rng(2).normal(scale=0.05, size=300)
    gain = paired_test(Statistic.mean(VALUES + 0.02 + noise), Statistic.mean(VALUES))
    assert 0 < gain.low < gain.value < gain.high < 0.03
    assert gain.p_value < 0.01


def test_the_p_value_is_close_to_the_paired_t_tests():
    other = np.random.default_rng(5).normal(size=300)
    found = paired_test(Statistic.mean(VALUES), Statistic.mean(other), Bootstrap(resamples=4000))
    assert found.p_value == pytest.approx(stats.ttest_rel(VALUES, other).pvalue, abs=0.04)
    assert paired_test(Statistic.mean(VALUES), Statistic.mean(VALUES)).p_value == 1


def test_pairs_need_the_same_studies():
    with pytest.raises(ValueError, match="same studies"):
        paired_test(Statistic.mean([1, 2]), Statistic.mean([1]))
    with pytest.raises(ValueError, match="same studies"):
        paired_test(Statistic.mean([1, 2]).on([1, 0]), Statistic.mean([1, 2]).on([0, 1]))
