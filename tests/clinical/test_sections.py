import json
import re
import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cxr_report
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.sections import SECTIONS, read_report, reported_text, split_sections
from cxr_report.datasets_scripts.tables import read_studies

# Model-written cases.
CASES = [json.loads(line) for line in Path(__file__).with_name("sections.jsonl").read_text().splitlines()]
CLEAR, NORMAL = "The lungs are clear.", "No acute disease."
PROSE = [
    "There is no focal consolidation, large pleural effusion or pneumothorax.",
    "The PICC ends 2 cm above the cavoatrial junction.",
    "A small nodule projects over the left upper lobe.",
    "No displaced rib fracture is seen.",
]
LINES = ["No consolidation", "Pneumothorax on the left", "Heart size normal", "Rib fractures", "No effusion seen"]
BREAKS = ["\n", "\r\n", "<br>", "\\.br\\", "\\n", "\u2028"]
PIECES = ["\n", "\n\n", " ", ":", ".", "1. ", "- ", "<p>", "[x]", "|", "Cough", "None", "Signed by Roe", "Chest X-ray"]
PIECES += ["FINDINGS", "Impression", "History", "Comparison", "Technique", "Addendum", "Comment", "Patient", "Plan"]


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


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.permutations(PROSE), st.sampled_from([str, str.upper, str.lower]), st.integers(50, 90))
def test_hard_wrapped_prose_is_joined(sentences, case, width):
    findings = case(" ".join(sentences))
    assert split_sections(textwrap.fill(case("Findings: ") + findings, width))["findings"] == findings


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.permutations(LINES), st.sampled_from([str, str.upper, str.lower]), st.sampled_from(BREAKS))
def test_one_finding_a_line_stays_apart(lines, case, line_break):
    lines = list(map(case, lines))
    assert split_sections(line_break.join(["FINDINGS:", *lines]))["findings"] == ". ".join(lines)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12), st.integers(0, 12))
def test_no_statement_is_lost(pieces, place):
    pieces.insert(place, "\nThere is a large right pneumothorax.\n")
    read = read_report("".join(pieces))
    assert "large right pneumothorax" in " ".join(
        [*(getattr(read, name) for name in SECTIONS), *read.left_out.values()]
    )


def test_what_is_left_out_is_listed():
    read = read_report(f"MRN: 12\nTECHNIQUE: PA view.\nFINDINGS: {CLEAR}\nIMPRESSION: {NORMAL}\nSigned by Dr. Roe")
    assert read.left_out == {"details": "12", "technique": "PA view.", "signature": "Signed by Dr. Roe"}


def test_annotate_leaves_out_the_history_and_points_into_the_text_as_given():
    report = "HISTORY: No effusion before. Pneumonia?<br>FINDINGS:<br>No effusion<br>Left <b>pneumothorax</b>"
    annotation = cxr_report.annotate(report)
    assert annotation.labels == {"pleural effusion": "absent", "pneumothorax": "present"}
    assert [mention.span for mention in annotation.mentions] == [
        match.span() for match in re.finditer("effusion(?=<)|pneumothorax", report)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "FINDINGS: Kein Pneumothorax.\nIMPRESSION: Unauffällig.",
        "Pas de pneumothorax.",
        "No hay derrame pleural.",
        "Geen pneumothorax.",
        "Pola płucne bez zmian ogniskowych.",
        "Hakuna dalili za nimonia kwenye mapafu.",
        "Пневмоторакса нет.",
        "未见气胸",
    ],
)
def test_another_language_is_refused(text):
    for read in (split_sections, cxr_report.annotate, lambda text: cxr_report.audit(text, NORMAL)):
        with pytest.raises(InputError, match="not in English"):
            read(text)


@pytest.mark.parametrize(
    "text", ["NAD.", "RLL pna. Sm L eff.", "Situs inversus totalis.", "Hydronephrosis. Cholelithiasis.", "Sjögren."]
)
def test_terse_english_is_read(text):
    assert split_sections(text)["findings"] == text


def test_every_mtsamples_report_has_both_sections(shared_data):
    studies = list(read_studies(shared_data / "mtsamples" / "train.csv"))
    assert [study.id for study in studies if not (study.findings and study.impression)] == []
    assert len(studies) == 85
