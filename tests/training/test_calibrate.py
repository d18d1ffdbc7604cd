import numpy as np
import pytest
from scipy.special import expit

from cxr_report import annotate
from cxr_report.datasets_scripts.study import Study
from cxr_report.modeling.classifier.calibration import Calibration
from cxr_report.training.classifier.calibrate import NORMAL_FLAG_RATE, best_threshold, fit_calibration

LABELS = ["pleural effusion", "cardiomegaly", "fracture", "pneumothorax"]


@pytest.fixture(scope="module")
def held_out():
    """Overconfident scores that see effusions and their side, and cardiomegaly but not its size. The rest is luck."""
    random, studies, predictions = np.random.default_rng(0), [], []
    for number in range(1500):
        true_logits = random.normal(-2, 2, 2)
        effusion, heart = (random.random(2) < expit(true_logits)).tolist()
        side, size = random.integers(2, size=2)
        text = (
            f"{('Left', 'Right')[side]} effusion. " * effusion + f"{('Mild', 'Moderate')[size]} cardiomegaly. " * heart
        )
        text += "Fracture. " * (random.random() < 0.1) + "Pneumothorax." * (number < 3)
        studies.append(Study(str(number), triples=annotate(text).triples))
        logits = np.array([*(3 * true_logits + 1), random.normal(), 9.0 * (number < 3)])
        predictions.append((logits, np.tile(4 * np.eye(3)[side], (4, 1)), random.normal(0, 4, (4, 3))))
    return studies, predictions


@pytest.fixture(scope="module")
def calibration(held_out):
    return fit_calibration(LABELS, *held_out)


def test_only_what_was_shown_to_be_detected_is_assessed(calibration):
    assert list(calibration.assessed) == ["pleural effusion", "cardiomegaly"]


def test_the_true_probabilities_are_recovered(calibration):
    for shown in calibration.assessed.values():
        assert shown.slope == pytest.approx(1 / 3, abs=0.04)
        assert shown.intercept == pytest.approx(-1 / 3, abs=0.2)


def test_an_attribute_is_stated_only_if_it_beat_chance(calibration):
    stored = Calibration.from_dict(calibration.to_dict())
    sure = np.tile([0.0, 9.0, 0.0], (4, 1))
    assert set(stored.read(LABELS, np.full(4, 20.0), sure, sure).triples) == {
        ("pleural effusion", "STATUS", "present"),
        ("pleural effusion", "LOCATED_AT", "right"),
        ("cardiomegaly", "STATUS", "present"),
    }


def test_few_normal_studies_get_a_finding(calibration, held_out):
    flagged = [
        bool(calibration.read(LABELS, *scores).triples)
        for study, scores in zip(*held_out, strict=True)
        if not study.triples
    ]
    assert 0.05 < np.mean(flagged) <= NORMAL_FLAG_RATE + 0.01


def test_the_threshold_takes_in_the_cases_that_raise_the_expected_f1():
    assert best_threshold(np.array([0.9] * 5 + [0.45] * 5 + [0.02] * 90)) == 0.45
