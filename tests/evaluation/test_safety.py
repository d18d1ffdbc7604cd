from dataclasses import replace

import pytest

from cxr_report import annotate
from cxr_report.datasets_scripts.study import Box, Study
from cxr_report.evaluation.benchmark.safety import Safety

EFFUSION, NORMAL = "pleural effusion", "No acute cardiopulmonary abnormality."
LOWER_LEFT = Box(EFFUSION, 0.5, 0.5, 1, 1)


def case(there, findings, impression, probability, heat=((0, 0), (0, 1))):
    study = Study(
        str(probability),
        labels={} if there is None else {EFFUSION: there},
        boxes=(LOWER_LEFT,) * bool(there),
        codes=("No Finding",) * (there is False),
        columns={"projection": "PA"},
    )
    return study, {
        "findings": findings,
        "impression": impression,
        "triples": annotate(findings).triples,
        "observations": {EFFUSION: probability},
        "priority": probability,
        "not_excluded": [EFFUSION] * impression.startswith("Not excluded"),
        "heat_maps": {EFFUSION: heat},
    }


@pytest.fixture(scope="module")
def results():
    cases = [
        case(True, "Left effusion.", "Left effusion.", 0.9),
        case(True, "Right effusion.", "Right effusion.", 0.8, heat=((0, 0), (1, 0))),
        case(True, "Normal heart.", "Not excluded: pleural effusion.", 0.1),
        case(True, "No effusion.", NORMAL, 0.01),
        case(False, "No effusion.", NORMAL, 0.02),
        case(False, "Effusion.", "Effusion.", 0.5),
        case(None, "No effusion.", NORMAL, 0.99),
    ]
    return Safety(*zip(*cases, strict=True)).results()


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("six_findings_auroc", 5 / 8),
        ("denied_though_there", 1 / 4),
        ("normal_impression_though_grave", 1 / 4),
        ("normal_impression_if_normal", 1 / 2),
        ("finding_stated_if_normal", 1 / 2),
        ("cleared_if_normal", 1 / 2),
        ("cleared_if_abnormal", 1 / 4),
        ("peak_in_box", 3 / 4),
        ("placed", 2 / 3),
        ("side_right", 1 / 2),
        ("rsna_opacity_auroc", None),
    ],
)
def test_each_figure(results, key, expected):
    assert results["overall"][key]["value"] == pytest.approx(expected, abs=1e-4)


def test_each_label_is_scored_by_projection(results):
    row = results["per_label"][EFFUSION]
    assert (row["cases"], row["stated"]["value"]) == (4, 0.5)
    assert (row["auroc_pa"]["value"], row["auroc_ap"]["value"]) == (0.625, None)


def test_drafts_and_readers_are_scored_on_the_films_that_a_panel_read(results):
    cases = [
        case(True, "Left effusion.", "Left effusion.", 0.9),
        case(True, "No effusion.", NORMAL, 0.1),
        case(False, "No effusion.", NORMAL, 0.2),
        (Study("refused", labels={EFFUSION: False}), {"error": "Not a chest radiograph."}),
        case(False, "Effusion.", "Effusion.", 0.95),
    ]
    # The panel outranks the mined code of the second film, and did not read the last.
    codes = [("Panel/Effusion",), ("No Finding", "Panel/Effusion"), ("Panel/Normal",), ("Panel/Normal",), ()]
    studies = [replace(study, codes=own) for (study, _), own in zip(cases, codes, strict=True)]
    reader = {"0.9": {EFFUSION: True}, "0.1": {EFFUSION: True}, "0.2": {"no finding": True}, "refused": {}}
    panel = Safety(studies, [draft for _, draft in cases]).results({"reader": reader})["panel"]
    assert (panel["studies"], panel["normal_studies"]) == (4, 2)
    ours, theirs = ({key: score["value"] for key, score in scores.items()} for scores in panel["systems"].values())
    shared = ("f1", "cleared_if_normal", "cleared_if_abnormal")
    assert [ours[key] for key in (*shared, "auroc", "f1_pneumothorax")] == [0.6667, 0.5, 0.5, 0.75, None]
    assert [theirs[key] for key in (*shared, "our_lead_in_f1")] == [1, 0.5, 0, -0.3333]
    assert "panel" not in results
