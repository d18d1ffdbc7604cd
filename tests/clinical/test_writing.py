import pytest

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.phrasing import Phrasing, load_style
from cxr_report.clinical.writing import impression_text, write_findings, write_impression

NORMAL = "No acute cardiopulmonary abnormality."
KNOWN = "The lungs are clear. Small left pleural effusion. No pneumothorax. The heart is normal."
GOOD = ["The lungs are clear.", "A small left pleural effusion is present.", "Heart size is normal."]
PHRASED = "There is a small left pleural effusion."


def findings(written, known=KNOWN, style=None):
    return write_findings(written, annotate(known).facts, Phrasing(load_style(style)))


def impression(written, known, **options):
    items = write_impression(written, annotate(known).facts, Phrasing(), **{"normal": NORMAL} | options)
    return impression_text(items, numbered=True)


def test_sound_findings_stay_as_written_and_may_leave_out_a_denial():
    (lines,) = findings(" ".join(GOOD))
    assert [(line.text, line.source) for line in lines] == [(text, "decoder") for text in GOOD]
    assert [[fact.name for fact in line.facts] for line in lines] == [["lung"], ["pleural effusion"], ["heart"]]


@pytest.mark.parametrize(
    "bad",
    [
        "",
        "No pleural effusion.",
        "A small right pleural effusion is present.",
        "A large left pleural effusion is present.",
        "A left pleural effusion is present.",
        "A small left pleural effusion may be present.",
        "A small left pleural effusion is unchanged.",
        "A small left pleural effusion measures 2 cm.",
        "A small left pleural effusion and a rib fracture are present.",
        "A small left pleural effusion XXXX.",
        "A small small left pleural effusion is present.",
        "There is a small left pleural effusion with.",
    ],
)
def test_a_faulty_sentence_is_replaced_in_its_place(bad):
    (lines,) = findings(f"{GOOD[0]} {bad} {GOOD[2]}")
    assert [(line.text, line.source) for line in lines] == [
        (GOOD[0], "decoder"),
        (PHRASED, "plain"),
        (GOOD[2], "decoder"),
    ]


@pytest.mark.parametrize(
    "extra", ["There is a nodule.", "No rib fracture.", NORMAL, "A zebra overlies the neck.", "CT is advised.", GOOD[1]]
)
def test_what_the_facts_do_not_bear_out_goes(extra):
    (lines,) = findings(" ".join([*GOOD, extra]))
    assert [line.text for line in lines] == GOOD


def test_a_part_with_no_facts_is_never_called_normal():
    (lines,) = findings("The lungs are clear. The heart is normal.", "The heart is normal. Not excluded: pneumothorax.")
    assert [line.text for line in lines] == [
        "The lungs are not assessed.",
        "The pleural spaces need review.",
        "The heart is normal.",
    ]


def test_a_headed_style_gives_each_part_a_line():
    assert [" ".join(line.text for line in lines) for lines in findings("", style="structured")] == [
        "LUNGS: Clear.",
        "PLEURA: Small left pleural effusion. No pneumothorax.",
        "HEART AND MEDIASTINUM: Normal heart size.",
    ]


def test_a_sound_impression_keeps_its_words_and_is_put_in_order_of_urgency():
    known = annotate("The heart is mildly enlarged. There is a large pneumothorax on the right.").facts
    items = write_impression("Mild cardiomegaly. Large right-sided pneumothorax.", known, Phrasing(), NORMAL)
    assert impression_text(items, numbered=True) == "1. Large right-sided pneumothorax.\n2. Mild cardiomegaly."
    assert impression_text(items, numbered=False) == "Large right-sided pneumothorax.\nMild cardiomegaly."
    assert {line.source for item in items for line in item} == {"decoder"}


@pytest.mark.parametrize(
    "written",
    [
        "",
        NORMAL,
        "No nodule.",
        "Possible new 8 mm right upper lobe nodule.",
        "Possible new 8 cm left upper lobe nodule.",
        "Possible new left upper lobe nodule.",
        "Possible 8 mm left upper lobe nodule.",
        "New 8 mm left upper lobe nodule.",
        "Possible new 8 mm left upper lobe nodule. Pneumonia.",
        f"Possible new 8 mm left upper lobe nodule. {NORMAL}",
        "Possible new 8 mm left upper lobe nodule. Possible new 8 mm left upper lobe nodule.",
    ],
)
def test_an_impression_keeps_side_size_change_and_doubt_whatever_was_written(written):
    known = "There is a possible new 8 mm nodule in the left upper lobe. The heart is normal."
    assert impression(written, known) == "Possible new 8 mm left upper lobe nodule."


@pytest.mark.parametrize(
    ("written", "expected"), [("", NORMAL), ("No acute disease.", "No acute disease."), ("Pneumonia.", NORMAL)]
)
def test_a_normal_study_gets_one_normal_line(written, expected):
    assert impression(written, "The lungs are clear. Calcified granuloma. No effusion.") == expected


@pytest.mark.parametrize(
    ("sentence", "kept"),
    [
        ("Suspicious for but not diagnostic of pneumothorax.", "pneumothorax"),
        ("The left pneumothorax has resolved but the right has enlarged.", "right"),
        ("The NG tube has been withdrawn and now terminates in the esophagus.", "esophagus"),
        ("Not excluded: pneumothorax.", "pneumothorax"),
        ("A swallowed magnet overlies the neck.", "magnet"),
    ],
)
def test_nothing_reassures_beside_what_may_matter(sentence, kept):
    text = impression(NORMAL, f"The heart is normal. {sentence}")
    assert kept in text.lower() and "No acute" not in text


def test_nothing_reassures_without_a_normal_line():
    assert impression(NORMAL, "The lungs are clear.", normal="") == ""


def test_advice_stays_with_its_finding():
    known = "Mild cardiomegaly. Left upper lobe mass. CT is recommended. Large right pneumothorax."
    assert impression("", known).splitlines() == [
        "1. Large right pneumothorax.",
        "2. Left upper lobe mass. CT is recommended.",
        "3. Mild cardiomegaly.",
    ]


def test_a_denial_is_kept_only_where_it_answers_the_question():
    known = "Small left effusion. No pneumothorax."
    assert impression("Small left effusion. No pneumothorax.", known) == "Small left effusion."
    assert impression("", known, asked={"pneumothorax"}) == "1. Small left effusion.\n2. No pneumothorax."
    assert impression("", "Small left effusion.", asked={"pneumothorax"}) == "Small left effusion."


def test_the_aorta_does_not_speak_for_the_heart():
    (lines,) = findings("The aorta is tortuous.", "The lungs are clear. Tortuous aorta. The heart is normal.")
    assert "heart" in [fact.name for line in lines for fact in line.facts]


@pytest.mark.parametrize(
    ("known", "written"),
    [
        (
            "The mediastinum is widened. There is a left apical cap.",
            "Wide mediastinum, consistent with left apical cap.",
        ),
        ("The left lower lobe is collapsed.", "Left lower lobe atelectasis."),
        ("The endotracheal tube is 4 cm above the carina. Mild edema.", "Unchanged endotracheal tube. Mild edema."),
        ("There is a moderate right effusion.", "Moderate right effusions."),
        ("The right effusion is smaller, now small.", "Smaller small right effusion."),
        (
            "Right pneumonectomy with expected opacification of the right hemithorax.",
            "Right pneumonectomy.",
        ),
    ],
)
def test_a_line_that_changes_the_meaning_or_is_garbled_gives_way(known, written):
    assert impression(written, known) == impression("", known) != written


def test_a_denial_that_answers_the_question_keeps_its_limits_and_stands_once():
    assert impression("", "No evidence of active tuberculosis.", asked={"tuberculosis"}, normal="") == (
        "No active tuberculosis."
    )
    known = "No pneumothorax after biopsy of the left lung nodule."
    assert impression("", known, asked={"pneumothorax"}) == known
