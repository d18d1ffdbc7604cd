import pytest

from cxr_report.clinical.wording import has_comparison
from cxr_report.modeling.impression.domain import Domain
from cxr_report.modeling.impression.processing import ImpressionProcessor
from cxr_report.modeling.impression.words import Word, sentence_spans, split_impression, typeset
from cxr_report.pipelines.strict.impression_repair import Repair

DOMAIN = Domain(["chest"], ["large", "right", "lung"], 0.4, ["acute", "cardiopulmonary", "abnormality", "disease"])
NORMAL = "No acute cardiopulmonary abnormality."


def repaired(findings, decoded, allowed=lambda sentence: True, required=(), cut=False):
    words = split_impression(decoded)[: -1 if cut else None]
    sentences = [[Word(word) for word in words[start:stop]] for start, stop in sentence_spans(words)]
    return typeset(Repair(findings, ImpressionProcessor(), DOMAIN, allowed, required)(sentences))[0]


@pytest.mark.parametrize(
    ("findings", "decoded"),
    [
        ("The lungs are clear. No effusion.", NORMAL),
        ("The heart is enlarged. The lungs are clear.", "1. Cardiomegaly. 2. No acute disease."),
        ("Small left effusion. Small right effusion.", "Small bilateral pleural effusions."),
        ("There is a 1.5 cm nodule in the right upper lobe.", "1.5 cm right upper lobe nodule."),
        ("Healed left rib fractures. Calcified nodule. Mild scoliosis.", NORMAL),
        ("No kinked tube. Lytic lesions are not seen.", NORMAL),
        ("Lung volumes are low.", "Hypoinflation with no visible active cardiopulmonary disease."),
        ("Tear of the medial meniscus. No loose body.", "Medial meniscus tear."),
    ],
)
def test_a_faithful_impression_is_kept(findings, decoded):
    assert repaired(findings, decoded) == decoded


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
        pytest.param("A 1.5 cm left nodule.", "1.2 cm left nodule.", id="other number"),
        pytest.param("A 1.5 cm left nodule.", "1.5 mm left nodule.", id="other unit"),
        pytest.param("A 1.5 cm left nodule.", "Left nodule.", id="number lost"),
        pytest.param("A 4 mm left nodule. A 9 mm right nodule.", "9 mm left nodule.", id="number of another"),
        pytest.param("Large right effusion. Small left effusion.", "Large bilateral effusions.", id="size of one side"),
        pytest.param("Left pneumothorax. Right pneumothorax.", "Left pneumothorax.", id="second side"),
        pytest.param("No tear of the meniscus.", "Tear of the meniscus.", id="unknown word denied"),
        pytest.param("Tear of the left meniscus.", "Tear of the right meniscus.", id="unknown word moved"),
    ],
)
def test_a_wrong_sentence_gives_way_to_the_findings_own(findings, decoded):
    assert repaired(findings, decoded) == findings


@pytest.mark.parametrize("invented", ["Right pneumonia.", "No pneumothorax.", "Prior whipple.", "Disease."])
def test_what_the_findings_never_mention_is_dropped(invented):
    assert repaired("The heart is enlarged.", f"1. {invented} 2. Cardiomegaly.") == "1. Cardiomegaly."


def test_an_abnormal_study_never_gets_a_purely_normal_impression():
    assert repaired("There is mild cardiomegaly. No effusion.", NORMAL) == f"{NORMAL} Mild cardiomegaly."
    assert "pneumatocele" in repaired("Large right pneumatocele. No effusion.", NORMAL)
    assert repaired("There is a right lower lobe opacity.", NORMAL) == "Right lower lobe opacity."


@pytest.mark.parametrize(
    "alarm", ["Endotracheal tube in the right mainstem bronchus.", "A coin is lodged in the esophagus."]
)
def test_a_misplaced_tube_or_object_replaces_any_reassurance(alarm):
    assert repaired(f"{alarm} The lungs are clear.", NORMAL) == alarm


def test_a_fragment_gives_way_to_its_whole_sentence():
    findings = "Filling defect in the right artery consistent with embolism."
    assert repaired(findings, f"Right artery consistent with embolism. {findings}") == findings


def test_with_nothing_to_keep_a_normal_study_is_called_normal():
    assert repaired("The lungs are clear.", "Left pneumonia.") == NORMAL


def test_a_sentence_that_was_cut_off_is_not_used():
    assert (
        repaired("Left effusion with atelectasis.", "Left effusion with", cut=True) == "Left effusion with atelectasis."
    )


def test_the_caller_can_veto_and_require():
    text = repaired(
        "Stable left PICC. The heart is enlarged.",
        "Cardiomegaly.",
        allowed=lambda sentence: not has_comparison(sentence.text),
        required={"support devices", "pneumothorax"},
    )
    assert text == "Cardiomegaly. Left catheter."
