import json
import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.sections import SECTIONS, reported_text, split_sections
from cxr_report.datasets_scripts.tables import read_studies

# Model-written cases.
CASES = [json.loads(line) for line in Path(__file__).with_name("sections.jsonl").read_text().splitlines()]
CLEAR, NORMAL = "The lungs are clear.", "No acute disease."


@pytest.mark.parametrize("case", CASES)
def test_cases(case):
    assert split_sections(case["text"]) == dict.fromkeys(SECTIONS, "") | case["sections"]


@pytest.mark.parametrize(
    "layout",
    [
        "## Findings\n{f}\n\n---\n## Impression\n{i}",
        "**Findings:** {f}\n**Impression**: {i}",
        "__Findings__\n{f}\n\nImpression\n==========\n{i}",
        "- **Findings:** {f}\n- **Impression:** {i}",
        "1. FINDINGS: {f}\n2. IMPRESSION: {i}",
        "FINDINGS - {f}\nIMPRESSION - {i}",
        "[FINDINGS]\n{f}\n[IMPRESSION]\n{i}",
        "\ufeffFINDINGS:\t{f}IMPRESSION(S):\xa0{i}",
        "impression: {i} findings: {f}",
        "Report: {f}\nSummary: {i}",
        "CT FINDINGS: {f}\nRADIOLOGIST IMPRESSION: {i}",
        "DIAGNOSIS: Cough.\nTECHNIQUE AND FINDINGS: {f}\nOPINION: {i}\nRECOMMENDATIONS: None.",
        "FINDINGS:\nComparison: None.\n{f}\nIMPRESSION: {i}",
        "FINDINGS: {f}\nIMPRESSION: {i}\n\nElectronically signed by Jane Roe, MD on 1/2/2020\nSt Elsewhere",
        "FINDINGS: {f} IMPRESSION: {i} Dictated by: Jane Roe",
        "FINDINGS: {f}\nIMPRESSION: {i}\n\nJane A. Roe, M.D.\nRadiologist",
        "IMPRESSION: {i}\nFINDINGS: {f}\n\nDr. Roe\nPatient name: John Doe",
    ],
)
def test_layouts(layout):
    sections = split_sections(layout.format(f=CLEAR, i=NORMAL))
    assert (sections["findings"], sections["impression"]) == (CLEAR, NORMAL)


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        ("FINDINGS:\nLungs: No effusion\nHeart: Enlarged", "Lungs: No effusion. Heart: Enlarged"),
        ("FINDINGS: Clear.\nOther findings: None.", "Clear. Other findings: None."),
        ("FINDINGS: An aortic\nimpression\non the trachea.", "An aortic impression on the trachea."),
        ("FINDINGS: NO ACUTE\nFINDINGS.", "NO ACUTE FINDINGS."),
        ("FINDINGS: Discussed with\nDr. Roe\nat noon.", "Discussed with Dr. Roe at noon."),
        ("FINDINGS: Clear.\nTechnique: Rotated.\nHeart: Large.", "Clear. Heart: Large."),
        ("FINDINGS: Clear. Reviewed by Dr. Roe. Large heart.\nIMPRESSION: A.", "Clear. Large heart."),
        ("FINDINGS: One.\nIMPRESSION: A.\nFINDINGS: Two.", "One. Two."),
    ],
)
def test_findings_are_kept_whole(text, findings):
    assert split_sections(text)["findings"] == findings


@pytest.mark.parametrize("text", [CLEAR, f"FINDINGS/IMPRESSION: {CLEAR}"])
def test_text_that_is_not_divided_is_the_findings(text):
    assert split_sections(text) == dict.fromkeys(SECTIONS, "") | {"findings": CLEAR}


def test_a_report_of_headings_alone_is_refused():
    with pytest.raises(InputError, match="no findings"):
        split_sections("FINDINGS:\nIMPRESSION:")


def test_a_numbered_impression_goes_on_after_a_recommendation():
    report = "IMPRESSION:\n1. Nodule.\nRecommendation: CT.\n2. Pneumothorax.\nPLAN:\n1. Drain.\n3. Repeat."
    assert split_sections(report)["impression"] == "1. Nodule. 2. Pneumothorax."


def test_reported_text_leaves_out_the_history():
    assert reported_text(f"HISTORY: Pneumonia?\nFINDINGS AND IMPRESSION: {CLEAR}") == CLEAR
    assert reported_text(f"{CLEAR}\nIMPRESSION: {NORMAL}") == f"{CLEAR}\n\n{NORMAL}"
    assert reported_text(CLEAR) == CLEAR


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.permutations(SECTIONS), st.sampled_from([str.upper, str.lower, str.title]), st.integers(14, 80))
def test_any_order_case_and_wrap(order, case, width):
    texts = ["Cough, with a history of asthma.", "None.", "The findings include an aortic impression.", NORMAL]
    expected = dict(zip(SECTIONS, texts, strict=True))
    report = "\n".join(textwrap.fill(f"{case(name)}: {expected[name]}", width) for name in order)
    assert split_sections(report) == expected


def test_every_mtsamples_report_has_both_sections(shared_data):
    studies = list(read_studies(shared_data / "mtsamples" / "train.csv"))
    assert [study.id for study in studies if not (study.findings and study.impression)] == []
    assert len(studies) == 85
