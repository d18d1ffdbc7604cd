from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from cxr_report import annotate
from cxr_report.clinical.given import triples_of
from cxr_report.datasets_scripts.study import Study
from cxr_report.modeling.classifier.calibration import Calibration, Scores
from cxr_report.modeling.classifier.modeling import SIDES
from cxr_report.training.classifier.calibrate import MISS_RATE, NORMAL_FLAG_RATE, best_threshold, fit_calibration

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
        studies.append(Study(str(number), coded_triples=annotate(text).triples))
        logits = np.array([*(3 * true_logits + 1), random.normal(), 9.0 * (number < 3)])
        predictions.append(Scores(logits, np.tile(4 * np.eye(3)[side], (4, 1)), *random.normal(0, 4, (2, 4, 3))))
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
    assert set(triples_of(stored.read(LABELS, Scores(np.full(4, 20.0), sure, sure, sure)).facts)) == {
        ("pleural effusion", "STATUS", "present"),
        ("pleural effusion", "LOCATED_AT", "right"),
        ("cardiomegaly", "STATUS", "present"),
    }


def test_a_grade_that_nearly_all_reports_give_is_not_taken_for_one_that_was_seen(held_out):
    studies, predictions = held_out
    mild = annotate("Mild cardiomegaly.").triples
    graded = [replace(s, coded_triples=mild) if "cardiomegaly" in str(s.coded_triples) else s for s in studies]
    guessing = [scores._replace(size=np.tile([9.0, 0, 0], (4, 1))) for scores in predictions]
    assert "mild" not in fit_calibration(LABELS, graded, guessing).assessed["cardiomegaly"].confidences


def test_few_normal_studies_get_a_finding(calibration, held_out):
    flagged = [
        bool(calibration.read(LABELS, scores).facts)
        for study, scores in zip(*held_out, strict=True)
        if not study.coded_triples
    ]
    assert 0.05 < np.mean(flagged) <= NORMAL_FLAG_RATE + 0.01


def test_the_threshold_takes_in_the_cases_that_raise_the_expected_f1():
    assert best_threshold(np.array([0.9] * 5 + [0.45] * 5 + [0.02] * 90)) == 0.45


def test_a_denial_misses_only_its_share_of_the_cases(calibration, held_out):
    missed = [
        "pleural effusion" in calibration.read(LABELS, scores).denied
        for study, scores in zip(*held_out, strict=True)
        if ("pleural effusion", "STATUS", "present") in study.coded_triples
    ]
    assert np.mean(missed) == pytest.approx(MISS_RATE, abs=0.025)


def fitted(label, *groups):
    """From groups of (studies, chest drain, whether the finding is there, mean score). With the last group's scores."""
    random, places = np.random.default_rng(0), np.zeros((3, 1, 3))
    kinds = [kind for count, *kind in groups for _ in range(count)]
    studies = [Study("", labels={label: there}, columns={"chest drain": drain}) for drain, there, _ in kinds]
    predictions = [Scores(random.normal(mean, 1, 1), *places) for *_, mean in kinds]
    return fit_calibration([label], studies, predictions), predictions[-groups[-1][0] :]


def test_a_pneumothorax_is_denied_by_the_cases_that_have_no_drain():
    calibration, cases = fitted("pneumothorax", (1000, "0", False, 0), (150, "1", True, 5), (100, "0", True, 2.5))
    missed = [bool(calibration.read(["pneumothorax"], scores).denied) for scores in cases]
    assert 0 < np.mean(missed) <= MISS_RATE


@pytest.mark.parametrize(
    ("label", "cases", "is_deniable"),
    [
        ("pleural effusion", [(30, "", True, 3)], True),
        ("pleural effusion", [(29, "", True, 3)], False),
        ("hiatal hernia", [(29, "", True, 3)], False),
        ("pleural effusion", [(300, "", True, 0.9)], False),  # Its denial would spare too few healthy films.
        ("pneumothorax", [(150, "1", True, 5), (30, "0", True, 3)], True),
        ("pneumothorax", [(150, "1", True, 5), (29, "0", True, 3)], False),
        ("pneumothorax", [(150, "1", True, 5), (100, "0", True, 0.3)], False),
        ("pneumothorax", [(150, "", True, 5)], False),
    ],
)
def test_a_label_is_denied_only_if_it_was_detected_in_thirty_cases_that_matter(label, cases, is_deniable):
    calibration, _ = fitted(label, (1000, "0", False, 0), *cases)
    faint, plain = (calibration.read([label], Scores(np.array([score]), *np.zeros((3, 1, 3)))) for score in (-9, 9))
    assert (faint.denied, faint.undeniable) == (({label}, set()) if is_deniable else (set(), {label}))
    assert plain.stated == {label}


def test_a_label_that_a_source_does_not_give_is_not_taken_for_absent(calibration, held_out):
    studies, predictions = held_out
    silent = [Study(f"other {number}", labels={"fracture": False}) for number in range(len(studies))]
    together = fit_calibration(LABELS, [*studies, *silent], predictions * 2)
    assert together.assessed["cardiomegaly"].intercept == pytest.approx(calibration.assessed["cardiomegaly"].intercept)


def test_knowing_the_sicker_hospital_is_not_detection(held_out):
    random, scores = np.random.default_rng(0), held_out[1][0]
    sick = [number % 2 for number in range(600)]
    studies = [Study("", labels={"fracture": random.random() < 0.02 + 0.6 * s}, collection=str(s)) for s in sick]
    predictions = [scores._replace(labels=np.full(4, 5 * s + random.random())) for s in sick]
    assert not fit_calibration(LABELS, studies, predictions).assessed
    assert fit_calibration(LABELS, [replace(study, collection="") for study in studies], predictions).assessed


def test_too_few_studies_keep_the_bases_calibration_and_enough_can_disprove_it(calibration, held_out):
    studies, predictions = held_out
    assert fit_calibration(LABELS, studies[:6], predictions[:6], calibration) == calibration
    assert not fit_calibration(LABELS, studies, predictions[::-1], calibration).assessed


def test_a_version_1_calibration_keeps_its_one_threshold():
    stored = {"slope": 1, "intercept": 0, "threshold": 0.3, "side": True, "size": False, "auroc": 0.9, "positives": 9}
    shown = Calibration.from_dict({"edema": stored}).assessed["edema"]
    assert (shown.threshold, shown.denial, shown.confidences) == (0.3, 0.3, dict.fromkeys(SIDES, 0.6))


def test_a_finding_on_any_film_counts():
    sides = np.eye(3)[[0, 0]]
    normal, sick = Scores(np.array([-5, 4]), sides, sides, sides), Scores(np.array([3, -2]), -sides, sides, sides)
    worst, _ = Scores.worst([normal, sick], ["edema", "no finding"])
    assert worst.labels.tolist() == [3, -2] and (worst.side == -sides).all()
