"""What `pipeline("radiology-impression")` makes of whatever its decoder writes."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from transformers import pipeline

from cxr_report import annotate, audit
from cxr_report.pipelines.writers import Impression

NORMAL = "No acute cardiopulmonary abnormality."
CASES = list(map(json.loads, Path(__file__).with_name("impressions.jsonl").read_text().splitlines()))


def telling_words(text):
    """The words of each phrase in any order, less those that phrasing may add or drop."""
    phrases = re.split(r"\. |, | and ", text.lower().replace("probably", "likely").rstrip("."))
    return sorted(sorted({*phrase.split()} - {"a", "of", "the", "lung"}) for phrase in phrases)


@pytest.fixture(scope="module")
def repaired():
    """The checked impression of some findings, of any part of the body, when the decoder writes `decoded`.

    Its items are joined on one line, without their numbers.
    """
    write = pipeline("radiology-impression", device="cpu")
    write.worker.domain = None

    def repaired(findings, decoded=NORMAL, **study):
        write.worker.generate = lambda reports: [Impression(decoded)] * len(reports)
        items = write({"findings": findings, **study})["impression"].splitlines()
        return " ".join(re.sub(r"^\d+\. ", "", item) for item in items)

    return repaired


@pytest.mark.parametrize(
    ("findings", "decoded"),
    [
        ("The lungs are clear. No effusion.", NORMAL),
        ("The heart is mildly enlarged. The lungs are clear.", "Mild cardiomegaly. No acute disease."),
        ("There is a small effusion on the left. No pneumothorax.", "Small left pleural effusion."),
        ("Right effusion. Left upper lobe mass.", "Left upper lobe mass with right effusion."),
        ("There is a 1.5 cm nodule in the right upper lobe.", "1.5 cm right upper lobe nodule."),
        ("Healed left rib fractures. Calcified nodule. Mild scoliosis. No effusion.", NORMAL),
        (
            "An opacity at the right lung base may represent atelectasis.",
            "Right basilar opacity, possibly atelectasis.",
        ),
        (
            "A probable opacity in the right mid zone could represent pneumonia.",
            "Probable right mid zone opacity, which could be pneumonia.",
        ),
        ("Findings are equivocal for a left pleural effusion.", "Questionable left pleural effusion."),
        ("Tear of the medial meniscus. No fracture.", "Medial meniscus tear."),
        ("No kinked tube. Lytic lesions are not seen.", NORMAL),
        ("Lung volumes are low. No edema.", "Hypoinflation with no visible active cardiopulmonary disease."),
    ],
)
def test_a_faithful_impression_is_kept(repaired, findings, decoded):
    assert repaired(findings, decoded) == decoded


@pytest.mark.parametrize(
    ("findings", "decoded", "expected"),
    [
        pytest.param(
            "Left rib fracture. No pneumothorax is seen, though the apices are excluded from the film.",
            "Left rib fracture. No pneumothorax.",
            "Left rib fracture. Apices are excluded from the film.",
            id="a denial without its caveat",
        ),
        pytest.param(
            "Right pneumothorax with mediastinal shift.",
            "Right pneumothorax with mediastinal shift, with right pneumothorax.",
            "Right pneumothorax. Mediastinal shift.",
            id="a finding twice in one line",
        ),
        pytest.param(
            "Sternotomy wires, the upper two of which are fractured.",
            NORMAL,
            "Sternotomy wires, the upper two of which are fractured.",
            id="a clause without what it refers to",
        ),
    ],
)
def test_a_line_reads_rightly_on_its_own(repaired, findings, decoded, expected):
    assert repaired(findings, decoded) == expected


@pytest.mark.parametrize(
    ("findings", "decoded"),
    [
        pytest.param("Small left pleural effusion.", "Small right pleural effusion.", id="other side"),
        pytest.param("Small left pleural effusion.", "Small pleural effusion.", id="side lost"),
        pytest.param("Small left pleural effusion.", "Large left pleural effusion.", id="other size"),
        pytest.param("Small left pleural effusion.", "Stable left pleural effusion.", id="comparison"),
        pytest.param("Small left pleural effusion.", "Left hemothorax.", id="narrower synonym"),
        pytest.param("Small left pleural effusion.", NORMAL, id="acute finding denied"),
        pytest.param("Possible right pneumothorax.", "Right pneumothorax.", id="doubt lost"),
        pytest.param("Questionable right pneumothorax.", "Probable right pneumothorax.", id="other grade of doubt"),
        pytest.param(
            "Probable left opacity, possibly pneumonia.",
            "Possible left opacity, probably pneumonia.",
            id="grades swapped",
        ),
        pytest.param("Left opacity, probably pneumonia.", "Left opacity, suggestive of pneumonia.", id="grade lost"),
        pytest.param(
            "Left upper lobe mass and left lower lobe nodule.",
            "Left lower lobe mass and left upper lobe nodule.",
            id="lobes swapped",
        ),
        pytest.param("1.5 cm left nodule.", "1.2 cm left nodule.", id="other number"),
        pytest.param("1.5 cm left nodule.", "1.5 mm left nodule.", id="other unit"),
        pytest.param("1.5 cm left nodule.", "Left nodule.", id="number lost"),
        pytest.param("4 mm left nodule. 9 mm right nodule.", "9 mm left nodule.", id="number of another"),
        pytest.param("Large right effusion. Small left effusion.", "Large bilateral effusions.", id="size of one side"),
        pytest.param("Left pneumothorax. Right pneumothorax.", "Left pneumothorax.", id="second side"),
        pytest.param("New left pneumothorax.", "Left pneumothorax.", id="change lost"),
        pytest.param("Left PICC in the SVC.", "Left catheter.", id="position lost"),
        pytest.param("Left lower lobe nodule and left upper lobe mass.", "Left upper lobe nodule.", id="other lobe"),
        pytest.param("Fracture of the left sixth rib.", "Fracture of the left rib.", id="word lost"),
        pytest.param("No fetal heart motion.", NORMAL, id="abnormal denial"),
        pytest.param("Tear of the left meniscus.", "Tear of the right meniscus.", id="unknown word moved"),
    ],
)
def test_a_wrong_sentence_gives_way_to_the_findings_own(repaired, findings, decoded):
    assert telling_words(repaired(findings, decoded)) == telling_words(findings)


@pytest.mark.parametrize("invented", ["Right pneumonia.", "No pneumothorax.", "Prior whipple.", "Disease."])
def test_what_the_findings_never_mention_is_dropped(repaired, invented):
    assert repaired("The heart is enlarged.", f"1. {invented} 2. Cardiomegaly.") == "Cardiomegaly."


def test_only_a_harmless_finding_leaves_room_for_no_acute_disease(repaired):
    assert repaired("There is mild cardiomegaly. No effusion.") == f"Mild cardiomegaly. {NORMAL}"
    assert repaired("There is mild cardiomegaly. No effusion.", "Normal chest.") == f"Mild cardiomegaly. {NORMAL}"
    assert repaired("There is severe cardiomegaly. No effusion.") == "Severe cardiomegaly."
    assert repaired("Large right pneumatocele. No effusion.") == "Large right pneumatocele."
    assert repaired("Tuberculosis. The heart is normal.") == "Tuberculosis."


def lines_of(name):
    return [line.replace("\\n", "\n") for line in Path(__file__).with_name(name).read_text().splitlines()[1:]]


@pytest.mark.parametrize(
    "finding", ["Stable cardiomegaly.", "Hyperinflation.", "Small hiatal hernia.", "Stable elevated hemidiaphragm."]
)
def test_what_is_chronic_and_mild_leaves_room_to_reassure(repaired, finding):
    assert repaired(f"{finding} No effusion.").endswith(f" {NORMAL}")


def test_a_finding_in_harmless_words_is_never_reassured_over(repaired):
    reports = [text for line in lines_of("disguised.txt") for text in (f"{line}\nNo effusion.", f"No effusion. {line}")]
    assert [text for text in reports if "No acute" in repaired(text)] == []


def test_normal_reports_get_one_line(repaired):
    assert [text for text in lines_of("normal_reports.txt") if repaired(text) != NORMAL] == []


def test_a_courtesy_is_left_out(repaired):
    assert repaired("Left effusion. Please correlate clinically.") == "Left effusion."
    assert repaired("No effusion. Please correlate clinically.") == NORMAL


def test_a_normal_sentence_does_not_stand_in_for_a_summary(repaired):
    assert repaired("Good inspiration. No mass.", "Good inspiration. No mass.") == NORMAL


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["findings"][:60])
def test_hard_cases_against_a_decoder_that_always_reassures(repaired, case):
    """The cases are model-written, in the form that benchmarks/text_cases.py describes."""
    impression = repaired(case["findings"])
    assert [pattern for pattern in case["keep"] if not re.search(pattern, impression, re.IGNORECASE)] == [], impression
    assert [pattern for pattern in case.get("never", ()) if re.search(pattern, impression, re.IGNORECASE)] == [], (
        impression
    )
    assert impression == NORMAL if case["reassures"] else NORMAL not in impression


@pytest.mark.parametrize(
    ("findings", "indication", "expected"),
    [
        ("Small left effusion. No pneumothorax.", "Cough", "Small left effusion."),
        ("Small left effusion. No pneumothorax.", "Pneumothorax?", "Small left effusion. No pneumothorax."),
        ("No evidence of free air. No pneumothorax following biopsy. Lungs clear.", "", f"No pneumothorax. {NORMAL}"),
    ],
)
def test_a_denial_is_kept_where_it_answers_the_question(repaired, findings, indication, expected):
    assert repaired(findings, "Small left effusion. No pneumothorax.", indication=indication) == expected


def test_a_narrow_denial_does_not_back_a_wide_one(repaired):
    assert repaired("Left rib fracture. No large pneumothorax.", "No pneumothorax.") == "Left rib fracture."


def test_technique_alone_is_no_ground_to_reassure(repaired):
    assert repaired("PA and lateral views.") == "PA and lateral views."


def test_the_most_urgent_comes_first_and_advice_stays_with_its_finding(repaired):
    findings = "Mild cardiomegaly. 9 mm left nodule. Recommend CT. The bones are normal. Right pneumothorax."
    assert repaired(findings) == "Right pneumothorax. 9 mm left nodule. Recommend CT. Mild cardiomegaly."


@pytest.mark.parametrize(
    ("findings", "impression"),
    [
        ("HEART: Severely enlarged.\nLUNGS: Clear.", "Severe cardiomegaly."),
        ("TRACHEA: Pushed to the left.", "Tracheal deviation to the left."),
        ("RIGHT LUNG: Spiculated 2 cm nodule.", "2 cm spiculated right lung nodule."),
        ("PLEURA: Small left effusion.", "Small left effusion."),
        ("Pneumothorax: Yes, 2 cm\nEffusion: No", "2 cm pneumothorax."),
        ("The heart is normal, but there is a dense left mass.", "Left mass."),
        ("The lungs are clear apart from a hairline at the apex.", "Hairline at the apex."),
        ("Left mass with no acute bony abnormality.", "Left mass."),
        ("There is a granuloma. It has doubled in size.", "Granuloma. It has doubled in size."),
        ("Left e\ufb00usion. Left effusion is seen.", "Left effusion."),
        ("Note XXXX of a retention XXXX.", "Note [\u2026] of a retention [\u2026]."),
    ],
)
def test_what_is_carried_over_reads_on_its_own(repaired, findings, impression):
    assert repaired(findings) == impression


@pytest.mark.parametrize(
    "alarm", ["Endotracheal tube in the right mainstem bronchus.", "A coin is lodged in the esophagus."]
)
def test_a_misplaced_tube_or_object_replaces_any_reassurance(repaired, alarm):
    assert telling_words(repaired(f"{alarm} The lungs are clear.", NORMAL)) == telling_words(alarm)


@pytest.mark.parametrize(
    ("findings", "needed"),
    [
        ("The right effusion is smaller than yesterday but larger than last week.", "larger than last week"),
        ("The right effusion is stable to slightly increased.", "stable to slightly increased"),
        ("The apparent right pneumothorax on the earlier film was a skin fold.", "was a skin fold"),
        ("Prior radiograph showed pulmonary edema. The lungs are now clear.", "Prior radiograph showed"),
        ("The suspected right sixth rib fracture is confirmed on the oblique view.", "is confirmed"),
        ("One of the two left chest tubes has been removed.", "One of the two"),
        ("There is a right pneumothorax of about 30%.", "30%"),
        ("Old T7 and acute L1 compression fractures.", "Old T7 and acute L1"),
        ("Fractures of the right 3rd-5th and left 7th ribs.", "right 3rd-5th and left 7th ribs"),
        ("There are two new nodules, one in the right upper lobe and one in the left lower lobe.", "Two new nodules"),
        ("The left lung has totally collapsed.", "totally collapsed"),
        ("Thin crescent of lucency beneath the left hemidiaphragm.", "beneath the left hemidiaphragm"),
        ("Enlarging soft tissue around the staple line.", "soft tissue around the staple line"),
        ("Mediastinal and left axillary lymphadenopathy is present.", "Mediastinal and left axillary"),
        ("Nodule: 12 mm, left upper lobe. Calcified: No.", "12 mm, left upper lobe. Calcified: No"),
        ("Small effusions not visible on the frontal view are seen on the lateral.", "are seen on the lateral"),
        ("Lines: Right PICC, tip in IJ. Lungs: Clear.", "tip in IJ"),
        ("Left effusion and basilar consolidation, both new.", "both new"),
        ("There is right lower lobe infiltrate versus atelectasis.", "infiltrate versus atelectasis"),
        ("There is a 1 cm nodule within one of the lung bases.", "one of the lung bases"),
        ("There is a minimally displaced fracture of the right 7th rib.", "Minimally displaced"),
        ("Consolidation in the left upper lobe and both lower lobes.", "both lower lobes"),
        ("The right effusion fills three quarters of the hemithorax.", "three quarters"),
        ("There is much free gas, more than on day 2. The lungs are clear.", "day 2"),
        ("Given the recent transfusion, edema such as TRALI is favored.", "Given the recent transfusion"),
        ("Worsening edema and effusions.", "Worsening edema and effusions"),
        ("Bilateral effusions have increased on the right and decreased on the left.", "increased on the right"),
        ("Two nodules in the right lung measure 6 and 11 mm.", "6 and 11 mm"),
        ("Intra-aortic balloon pump tip is in the aortic arch.", "aortic arch"),
        ("Right and left atrial enlargement.", "Right and left"),
        ("Mixed interstitial and alveolar opacities.", "interstitial and alveolar"),
        ("There is an opacity, probably in the lingula.", "probably in the lingula"),
        ("Right lung: Patchy consolidation.\nLeft lung: Similar findings.", "Left lung similar findings"),
        ("The pneumothorax has resolved except for a small apical component.", "small apical component"),
    ],
)
def test_what_no_short_phrase_can_say_is_quoted(repaired, findings, needed):
    assert needed in repaired(findings)


@pytest.mark.parametrize(
    ("findings", "impression"),
    [
        ("Moderate to marked enlargement of the cardiac silhouette.", "Moderate to marked cardiomegaly."),
        ("Slight interval worsening of the left effusion.", "Worsening left effusion."),
        ("The lungs are hyperexpanded, with increased AP diameter of the chest.", "Hyperinflation."),
        ("The small right effusion is visible on both PA and lateral views.", "Small right effusion."),
        ("No right pneumothorax; however a tiny left apical one is seen.", "Tiny left apical pneumothorax."),
        ("Right 7th and 8th rib deformities are noted.", "Right 7th and 8th rib deformities."),
        (
            "Bilateral hilar fullness is consistent with adenopathy.",
            "Bilateral hilar enlargement, consistent with adenopathy.",
        ),
        (
            "Left base opacity may represent atelectasis or infiltrate.",
            "Left basilar opacity, possibly atelectasis or infiltrate.",
        ),
        (
            "Left base opacities may represent changes due to bronchiectasis.",
            "Left basilar opacities, possibly bronchiectasis.",
        ),
        (
            "Mediastinal widening may be secondary to a thyroid mass.",
            "Mediastinal widening may be secondary to a thyroid mass.",
        ),
        ("Apical opacity, which may be due to the clavicle.", "Apical opacity, which may be due to the clavicle."),
        ("Nodules, consistent with the history of sarcoid.", "Nodules, consistent with history of sarcoid."),
        ("Bilateral pulmonary nodules measure up to 12 mm.", "Bilateral nodules up to 12 mm."),
        ("Basilar opacity, likely effusion and atelectasis.", "Basilar opacity, likely effusion and atelectasis."),
        ("Left pneumothorax and emphysema.", "Left pneumothorax. Emphysema."),
        ("The small left effusion is smaller.", "Small left effusion, smaller."),
        ("The mediastinum is wider than before, despite similar technique.", "Increased mediastinal widening."),
        ("The right hemithorax is hyperlucent, with a large pneumothorax.", "Large right pneumothorax."),
        ("The left lower lobe is collapsed.", "Left lower lobe collapse."),
        ("There are several new nodules.", "Several new nodules."),
        (
            "Upper lobe diversion and septal lines at both bases. Appearances are those of cardiac failure.",
            "Upper lobe diversion, consistent with cardiac failure.",
        ),
        (
            "New right basal consolidation with air bronchograms. The picture is in keeping with pneumonia.",
            "New right basal pneumonia.",
        ),
        ("Lines and tubes are unchanged.", "Unchanged lines and tubes."),
        ("Opacity in the left lower lobe with volume loss, due to atelectasis.", "Left lower lobe atelectasis."),
        ("The left nodule has been stable for several years.", "Stable left nodule."),
        ("Right effusion reaching the level of the hilum.", "Right effusion reaching the level of the hilum."),
        ("Plethora, consistent with a left-to-right shunt.", "Plethora, consistent with a left-to-right shunt."),
        ("Odd tramlines, consistent with an old granuloma.", "Odd tramlines, consistent with an old granuloma."),
        ("After drain insertion the right lung has re-expanded.", "Right lung has re-expanded. Drain."),
        ("A mass in the left lung, possibly lung cancer.", "Left lung mass, possibly cancer."),
        ("There is a right pleural mass.", "Right pleural mass."),
        ("NG tube now ends in the stomach, previously in the esophagus.", "NG tube in the stomach."),
        ("Left pneumothorax not detectable on the admission film.", "New left pneumothorax."),
        ("Large left pneumothorax. The mediastinum is shifted.", "Large left pneumothorax. Mediastinal shift."),
        ("Fracture of the atrial lead near the clavicle.", "Fracture of the atrial lead near the clavicle."),
        ("Left upper and right upper lobe nodules.", "Bilateral upper lobe nodules."),
        ("There is more pleural air on the right.", "Increased right pleural air."),
        ("Unchanged chest.", "Unchanged chest."),
        ("No heart failure. There is, however, a left effusion.", "Left effusion."),
        ("The nodules have grown since the film in May.", "Increased nodules."),
        ("The pneumonia has failed to clear.", "Persistent pneumonia."),
        ("Absence of effusion or of consolidation. The heart is normal.", NORMAL),
        ("Cough, query pneumonia. The lungs are clear.", NORMAL),
        (
            "The ET tube is 1 cm above the carina. Recommend withdrawing the ET tube by 3 cm.",
            "ET tube is 1 cm above the carina. Recommend withdrawing the ET tube by 3 cm.",
        ),
        (
            "A 12 mm nodule. Large left effusion. CT is recommended for the nodule.",
            "Large left effusion. 12 mm nodule. CT is recommended for the nodule.",
        ),
        ("Bibasilar and perihilar opacities are seen.", "Bibasilar and perihilar opacities."),
    ],
)
def test_each_detail_stays_with_the_word_that_it_describes(repaired, findings, impression):
    assert repaired(findings, "") == impression


@pytest.mark.parametrize(
    ("findings", "garbled"),
    [
        ("Small nodule, probably a granuloma.", "Small nodule, possibly probably granuloma."),
        ("The opacity is more likely atelectasis than infection.", "Opacity, likely atelectasis than infection."),
        ("New hazy density in the right lower lung.", "New right lower lung hazy."),
        ("The heart is enlarged.", "Cardiomegaly and cardiomegaly."),
        ("An ongoing air leak should be considered.", "Ongoing air leak."),
        ("Bibasilar atelectasis is unchanged.", "Bibasilar atelectasis."),
    ],
)
def test_a_garbled_or_clipped_line_is_not_used(repaired, findings, garbled):
    assert repaired(findings, garbled) == repaired(findings, "")


def test_a_fragment_gives_way_to_its_whole_sentence(repaired):
    findings = "Filling defect in the right artery consistent with embolism."
    assert repaired(findings, f"Right artery consistent with embolism. {findings}") == findings


def test_with_nothing_to_keep_a_normal_study_is_called_normal(repaired):
    assert repaired("The lungs are clear.", "Left pneumonia.") == NORMAL


def test_a_sentence_that_was_cut_off_is_not_used(repaired):
    assert repaired("Left effusion with atelectasis.", "Left effusion with") == "Left effusion. Left atelectasis."


def test_a_doubted_finding_that_the_decoder_missed_is_concluded_with_its_grade(repaired):
    findings = "The heart could be mildly enlarged. A left pleural effusion is likely present."
    assert repaired(findings, "Possible cardiomegaly.") == "Probable left pleural effusion. Possible mild cardiomegaly."


@pytest.mark.parametrize(
    "decoded",
    [
        "Neither acute cardiopulmonary abnormality.",
        "Not acute cardiopulmonary abnormality.",
        "Without acute disease.",
        "No acute cardiopulmonary abnormality nor.",
        "No the acute disease.",
        "But no acute disease.",
        "No acute acute disease.",
        "No acute disease of.",
    ],
)
def test_a_summary_with_a_stray_word_gives_way_to_the_stock_line(repaired, decoded):
    assert repaired("Neither effusion nor pneumothorax is seen. The lungs are clear.", decoded) == NORMAL


@pytest.mark.parametrize("unseen", ["not present on", "not detectable on", ", which is not seen on", "absent on"])
@pytest.mark.parametrize("film", ["the pre-procedure film", "the 2019 film", "CT", "the inspiratory view"])
@pytest.mark.parametrize("opening", ["There is a", "Small"])
def test_a_finding_that_another_film_lacks_is_still_there(repaired, opening, unseen, film):
    findings = f"The heart is normal. {opening} left pneumothorax {unseen} {film}."
    assert annotate(findings).labels["pneumothorax"] == "present"
    assert "eft pneumothorax" in repaired(findings)


@pytest.mark.parametrize(
    ("sentence", "label"),
    [
        ("Small left and no right pleural effusion.", "pleural effusion"),
        ("Pneumothorax is absent on the right and large on the left.", "pneumothorax"),
        ("The effusion related to the lung mass is no longer seen.", "lung lesion"),
        ("Not all of the pneumothorax has resolved.", "pneumothorax"),
        ("None of the nodules has resolved.", "lung lesion"),
        ("The edema has resolved in part.", "edema"),
        ("Consolidation has resolved in the upper lobe but persists in the lower lobe.", "consolidation"),
        ("No effusion on the frontal view, but one is seen on the lateral.", "pleural effusion"),
        ("There was no pneumothorax on the prior study, but there is now.", "pneumothorax"),
        ("Portable chest without priors shows pulmonary edema.", "edema"),
        ("Not previously described left lung mass.", "lung lesion"),
        ("Pneumothorax present effusion absent.", "pneumothorax"),
        ("ETT is not above the carina.", "support devices"),
    ],
)
def test_a_denial_of_something_else_leaves_a_finding_standing(repaired, sentence, label):
    findings = f"The heart is normal. {sentence}"
    assert annotate(findings).labels[label] == "present"
    assert annotate(impression := repaired(findings)).labels[label] == "present"
    assert NORMAL not in impression


def test_a_side_before_a_denial_is_not_thereby_affirmed(repaired):
    assert repaired("The lungs are clear. Left knee: There is no fracture.") == NORMAL


@pytest.mark.parametrize(
    ("findings", "decoded", "wrong"),
    [
        ("Cardiomegaly is stable. Left effusion.", "Stable left cardiomegaly.", "left cardiomegaly"),
        ("The effusion is smaller. New left opacity.", "Smaller new left opacity.", "Smaller new"),
        ("Displaced sternal wire. This is concerning for dehiscence.", "Concerning for dehiscence.", "Concerning"),
    ],
)
def test_no_word_strays_from_one_finding_to_another(repaired, findings, decoded, wrong):
    assert wrong not in repaired(findings, decoded)


def test_clear_lungs_is_no_conclusion(repaired):
    assert repaired("The lungs are clear. The heart is normal.", "Clear lungs.") == NORMAL
    assert repaired("The lungs are clear. Small left pneumothorax.", "Clear lungs.") == "Small left pneumothorax."


@pytest.mark.parametrize(
    ("findings", "expected"),
    [
        (
            "Support device. Cardiomegaly. Pulmonary edema. Bilateral pleural effusions.",
            "Pulmonary edema. Bilateral pleural effusions. Cardiomegaly. Support device.",
        ),
        ("Possible pulmonary edema. Cardiomegaly.", "Possible pulmonary edema. Cardiomegaly."),
        (
            "Possible opacity. Low lung volumes. Possible pneumothorax.",
            "Possible pneumothorax. Possible opacity. Low lung volumes.",
        ),
        ("Questionable lung lesion. Probable atelectasis.", "Probable atelectasis. Questionable lung lesion."),
        ("Lung lesion. Mild cardiomegaly.", "Lung lesion. Mild cardiomegaly."),
        ("Support device. Possible low lung volumes.", "Possible low lung volumes. Support device."),
        ("Support device. Possible cardiomegaly.", "Possible cardiomegaly. Support device."),
    ],
)
def test_the_items_are_in_order_of_urgency(repaired, findings, expected):
    assert repaired(findings, "") == expected


FINDINGS = [
    "pulmonary edema",
    "left pleural effusion",
    "cardiomegaly",
    "opacity at the right lung base",
    "atelectasis in the left lung",
    "right pneumothorax",
    "lung lesion",
    "low lung volumes",
    "support device",
    "increased interstitial markings",
]


@settings(derandomize=True, max_examples=60, deadline=None, phases=[Phase.generate])
@given(st.dictionaries(st.sampled_from(FINDINGS), st.sampled_from(["", "probable ", "questionable "]), min_size=1))
def test_concluding_changes_no_fact_and_loses_none_that_matters(repaired, doubts):
    findings = " ".join(f"{doubt}{finding}.".capitalize() for finding, doubt in doubts.items())
    impression = repaired(findings, "")
    before, after = ({*annotate(text).triples} for text in (findings, impression))
    assert {triple.subject for triple in after - before} <= {"acute abnormality"}
    signs = {"interstitial markings"} if "pulmonary edema" in doubts else set()
    assert {triple.subject for triple in before - after} <= {"low lung volumes", "support devices", *signs}
    assert not audit(findings, impression)
