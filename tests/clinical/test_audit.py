import json
from pathlib import Path

import pytest

from cxr_report.clinical.audit import Kind, audit, audit_report
from cxr_report.clinical.audit.page import AuditPage

NORMAL = "No acute cardiopulmonary abnormality."
# Model-written, as are the cases below. A flagged case needs a flag of one of its `kinds`, of which the first is best.
CASES = [json.loads(line) for line in Path(__file__).with_name("audits.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["findings"])
def test_cases(case):
    raised = {flag.kind for flag in audit(case["findings"], case["impression"])}
    assert raised & set(case["kinds"]) if case["flagged"] else not raised, raised


@pytest.mark.parametrize(
    ("findings", "impression"),
    [
        ("The lungs are clear. No effusion or pneumothorax.", NORMAL),
        ("Right lower lobe opacity. No pleural effusion.", "Right lower lobe pneumonia."),
        ("Left base opacity. The lungs are otherwise clear.", "Possible pneumonia."),
        ("Left upper lobe consolidation.", "Left upper lobe pneumonia."),
        ("Healed left rib fractures. Calcified granuloma. Mild cardiomegaly.", NORMAL),
        ("Old left rib fracture.", "No acute fracture."),
        ("Left base opacity, likely scarring.", NORMAL),
        ("Opacity at the left base may be atelectasis or pneumonia.", "Left basilar atelectasis versus pneumonia."),
        ("Left base opacity, likely atelectasis.", "Left base atelectasis. No infiltrate."),
        ("Bibasilar opacities.", "Left base consolidation and right base opacity."),
        ("Small left effusion. No right effusion.", "Left effusion."),
        ("Left effusion. Right effusion.", "Bilateral effusions."),
        ("Small left effusion.", "Left effusion. No right effusion."),
        ("The lungs are hyperexpanded.", "COPD."),
        ("Blunting of the left costophrenic angle.", "Small left effusion."),
        ("Left nodule of twenty-five mm.", "2.5 cm left nodule."),
        ("Large left pneumothorax with mediastinal shift to the right.", "Left tension pneumothorax."),
    ],
)
def test_a_sound_report_has_no_flag(findings, impression):
    assert audit(findings, impression) == []


@pytest.mark.parametrize(
    ("findings", "impression", "kind", "finding"),
    [
        ("Small right pneumothorax.", NORMAL, "missing", "pneumothorax"),
        ("Cardiomegaly. Left effusion.", "Cardiomegaly.", "missing", "pleural effusion"),
        ("Right lower lobe infiltrate.", NORMAL, "missing", "lung opacity"),
        ("Normal heart size.", "Right pneumothorax.", "unsupported", "pneumothorax"),
        ("Left base opacity.", "Left base opacity. Large left effusion.", "unsupported", "pleural effusion"),
        ("No pleural effusion.", "Small effusion.", "contradiction", "pleural effusion"),
        ("The heart is normal in size.", "Cardiomegaly.", "contradiction", "cardiomegaly"),
        ("The lungs are clear.", "Pneumonia.", "contradiction", "pneumonia"),
        ("No focal consolidation.", "Pneumonia.", "unsupported", "pneumonia"),
        ("Large pneumothorax.", "No pneumothorax.", "contradiction", "pneumothorax"),
        ("The heart is enlarged.", "Normal heart size.", "contradiction", "cardiomegaly"),
        ("Left effusion.", "Right effusion.", "side", "pleural effusion"),
        ("Left effusion.", "Bilateral effusions.", "side", "pleural effusion"),
        ("Bilateral effusions.", "Left effusion.", "side", "pleural effusion"),
        ("Left lower lobe opacity.", "Right lower lobe pneumonia.", "side", "pneumonia"),
        ("Left nodule. Right effusion.", "Right nodule. Right effusion.", "side", "nodule"),
        ("Lobulated right paratracheal stripe.", "Lobulated left paratracheal stripe.", "side", ""),
        ("Nodule in the right upper lobe.", "Right lower lobe nodule.", "location", "nodule"),
        ("Left nodule. It measures 9 mm.", "9 cm left nodule.", "size", "nodule"),
        ("Large right pneumothorax.", "Small right pneumothorax.", "severity", "pneumothorax"),
        ("The effusion has increased.", "Smaller effusion.", "change", "pleural effusion"),
        ("ETT in the right main bronchus.", "ETT in good position.", "position", "endotracheal tube"),
        ("Mild cardiomegaly.", "Normal chest.", "contradiction", "cardiomegaly"),
        ("The lungs are clear. Not excluded: pneumothorax.", NORMAL, "missing", "pneumothorax"),
        ("Left nodule of twenty-five mm.", "5 mm left nodule.", "size", "nodule"),
        ("Persistent left effusion.", "New left effusion.", "change", "pleural effusion"),
        ("Possible left pneumothorax.", "Left pneumothorax.", "certainty", "pneumothorax"),
        ("Left pneumothorax.", "Possible left pneumothorax.", "certainty", "pneumothorax"),
        ("Suspicious for but not diagnostic of pneumothorax.", NORMAL, "missing", "pneumothorax"),
        (
            "Right lower lobe consolidation. 9 mm right apical nodule.",
            "Right lower lobe pneumonia.",
            "missing",
            "nodule",
        ),
        ("A zebra overlies the neck.", NORMAL, "not_understood", ""),
        ("", NORMAL, "not_understood", ""),
    ],
)
def test_one_error_gives_one_flag(findings, impression, kind, finding):
    assert [(flag.kind, flag.finding) for flag in audit(findings, impression)] == [(kind, finding)]


def test_a_pass_says_what_was_compared():
    result = audit_report("12 mm nodule in the left upper lobe.", "1.2 cm left upper lobe nodule.")
    assert result.passed and list(map(str, result.compared)) == ["nodule (side, location, size)"]


def test_what_was_not_understood_is_no_pass():
    result = audit_report("Small left effusion.", "Small left effusion. Zebra syndrome.")
    assert (result.discrepancies, result.unchecked, result.passed) == ((), ("Zebra syndrome.",), False)
    assert not audit_report("The lungs are clear.", "").judged
    repeated = audit_report("Small left effusion. Zebra syndrome.", "Small left effusion. Zebra syndrome.")
    assert (repeated.discrepancies, repeated.unchecked, repeated.passed) == ((), ("Zebra syndrome.",), False)


def test_a_flag_quotes_the_sentences_concerned():
    (flag,) = audit("Normal heart size. Small left effusion.", "No pneumothorax. Right effusion.")
    assert json.loads(json.dumps(flag.as_dict())) == {
        "kind": "side",
        "finding": "pleural effusion",
        "message": "Pleural effusion is right in the impression, but left in the findings.",
        "findings_sentences": ["Small left effusion."],
        "impression_sentences": ["Right effusion."],
    }


@pytest.mark.parametrize("kind", Kind)
def test_the_page_counts_and_titles_every_kind_of_flag(kind, tmp_path):
    (flag,) = audit("Left effusion.", "Right effusion.")
    with AuditPage(tmp_path / "audit.html") as page:
        page.add({"id": "1", "discrepancies": [flag.as_dict() | {"kind": kind.value}]})
    html = (tmp_path / "audit.html").read_text(encoding="utf-8")
    assert f'<b>1</b><input type="checkbox" id="{kind}"' in html and "<strong>.</strong>" not in html
