import pytest

from cxr_report.clinical.annotator import Annotator, Role, annotate
from cxr_report.clinical.schema import Importance


def described(text):
    return [
        (m.name, m.side, *m.places, *m.severity, *m.measurements, *filter(None, [m.change]))
        for m in annotate(text).mentions
        if m.is_positive or m.importance
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Small left and large right effusions.",
            [("pleural effusion", "left", "small"), ("pleural effusion", "right", "large")],
        ),
        (
            "Stable 4 mm RUL nodule and a new 1.8 cm nodule in the lingula.",
            [("nodule", "right", "upper lobe", 4, "stable"), ("nodule", "left", "lingula", 18, "new")],
        ),
        ("Left mass, now 4,5 x 3 cm, previously 2 x 2 cm.", [("mass", "left", 45, 30, "larger")]),
        ("The nodule has grown from 6 mm to 10 mm.", [("nodule", None, 10, "larger")]),
        ("The R effusion has not increased.", [("pleural effusion", "right", "stable")]),
        ("No change in the left pneumothorax.", [("pneumothorax", "left", "stable")]),
        ("Moderate pneumothorax. It is on the left and measures 2 cm.", [("pneumothorax", "left", "moderate", 20)]),
        ("Left effusion was noted before. It has resolved.", [("pleural effusion", "left", "resolved")]),
        ("Left opacity, likely pneumonia.", [("lung opacity", "left"), ("pneumonia", "left")]),
        ("A nodule of twenty-five mm.", [("nodule", None, 25)]),
        (
            "The left pneumothorax has resolved but the right has enlarged.",
            [("pneumothorax", "left", "resolved"), ("pneumothorax", "right", "larger")],
        ),
        ("The right hilum is pulled upwards.", [("displacement", "right", "hilum")]),
        ("The oesophagus is dilated.", [("dilatation", None)]),
        ("Left haemothorax.", [("hemothorax", "left")]),
        ("Small left effusion, previously moderate.", [("pleural effusion", "left", "small", "smaller")]),
        ("Slight increase in the moderate right effusion.", [("pleural effusion", "right", "moderate", "larger")]),
        ("Moderate edema has improved and is now mild.", [("edema", None, "mild", "smaller")]),
        ("HILA: Right enlarged, left normal.", [("hilar enlargement", "right")]),
        ("LUNGS: Right mass. PLEURA: Improved.", [("mass", "right")]),
        (
            "Effusion: Right: Small. Left: Large.",
            [("pleural effusion", "right", "small"), ("pleural effusion", "left", "large")],
        ),
        ("RIGHT LUNG: Consolidation LEFT LUNG: Clear", [("consolidation", "right")]),
        ("Left effusion. The heart measures 12 cm.", [("pleural effusion", "left")]),
    ],
)
def test_details_belong_to_a_mention(text, expected):
    assert described(text) == expected


@pytest.mark.parametrize(
    ("text", "placement", "landmarks"),
    [
        ("ETT 4 cm above the carina.", "satisfactory", ("above the carina",)),
        ("ETT 1 cm above the carina.", "misplaced", ("above the carina",)),
        ("Endotracheal tube. Its tip is in the right main bronchus.", "misplaced", ("bronchus",)),
        ("NG tube runs through the esophagus, tip in the stomach.", "satisfactory", ("stomach",)),
        ("The NG tube is not coiled and is well positioned.", "satisfactory", ()),
        ("The ETT has been withdrawn and now terminates 4 cm above the carina.", "satisfactory", ("above the carina",)),
        ("PICC tip in the right atrium.", "unclear", ("right atrium",)),
    ],
)
def test_a_device_has_a_position(text, placement, landmarks):
    assert annotate(text).mentions[0].position == (placement, landmarks)


@pytest.mark.parametrize(
    ("text", "role", "importance"),
    [
        ("The costophrenic recesses are free.", "normal", "incidental"),
        ("The falx is unremarkable.", "normal", "incidental"),
        ("No osteolysis or periosteal reaction.", "normal", "incidental"),
        ("Healed left rib fractures.", "incidental", "incidental"),
        ("Portable semi-upright film.", "technique", "incidental"),
        ("Findings were discussed with Dr. Quixley at 14:05.", "technique", "incidental"),
        ("Evaluate for pneumothorax.", "referral", "incidental"),
        ("LUNGS AND PLEURA:", "heading", "incidental"),
        ("Mild cardiomegaly.", "finding", "notable"),
        ("Streaky opacity, likely scarring.", "finding", "notable"),
        ("The effusion has resolved.", "finding", "notable"),
        ("Healing left rib fracture.", "finding", "significant"),
        ("Acute on chronic rib fracture.", "finding", "acute"),
        ("NG tube in the left bronchus.", "finding", "critical"),
        ("If pain persists, consider rib views.", "recommendation", "notable"),
        ("CT could be obtained.", "recommendation", "significant"),
        ("No fetal heart motion.", "not understood", "notable"),
        ("The stomach is in the left chest.", "not understood", "significant"),
        ("No effusion, cardiomegaly.", "not understood", "notable"),
        ("Scoliosis and a swallowed magnet.", "not understood", "significant"),
        ("Right pneumothorax and a swallowed magnet.", "not understood", "critical"),
    ],
)
def test_roles(text, role, importance):
    (sentence,) = annotate(text).sentences
    assert (sentence.role, sentence.importance) == (role, Importance[importance.upper()])


def test_no_finding_needs_every_sentence_understood():
    assert "no finding" in annotate("Both lungs are well aerated.").labels
    annotation = annotate("Both lungs are well aerated. Swallowed magnet.")
    assert "no finding" not in annotation.labels
    assert annotation.not_understood == ["Swallowed magnet."]


@pytest.mark.parametrize(
    ("text", "label", "status"),
    [
        ("Suspicious for but not diagnostic of pneumothorax.", "pneumothorax", "uncertain"),
        ("The left pneumothorax has resolved but the right has enlarged.", "pneumothorax", "present"),
        ("The NG tube has been withdrawn and now terminates in the esophagus.", "support devices", "present"),
    ],
)
def test_a_denying_word_does_not_deny_what_the_sentence_goes_on_to_state(text, label, status):
    labels = annotate(f"The heart is normal. {text}").labels
    assert labels[label] == status and "no finding" not in labels


@pytest.mark.parametrize("doubt", ["questionable", "possible", "suspected", "probable"])
def test_doubt_has_grades(doubt):
    (mention,) = annotate(f"{doubt} left pneumothorax.").mentions
    assert (mention.certainty.word, mention.status) == (doubt, "uncertain")


def test_recommendations():
    text = "Left nodule, CT is advised. No effusion. Recommend biopsy."
    assert annotate(text).recommendations == ["CT is advised.", "Recommend biopsy."]


def test_a_drafts_disclaimer_states_nothing_and_is_not_normal():
    annotation = annotate("The heart is normal.\nNot excluded: pneumothorax, lung lesion.")
    assert annotation.labels == {"cardiomegaly": "absent"}
    assert annotation.sentences[1].role == Role.NOT_EXCLUDED and not annotation.not_understood
    assert annotate("Pneumonia is not excluded.").labels == {"pneumonia": "uncertain"}


def test_a_remembered_sentence_reads_as_it_did_at_first():
    text = "PA film. No effusion. Left nodule. The nodule is not seen. The heart is normal. It is displaced."
    annotator = Annotator()
    annotator("The heart is normal. The nodule is not seen. No effusion.")
    assert annotator(text) == Annotator()(text)
