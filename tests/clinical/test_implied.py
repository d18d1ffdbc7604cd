import pytest

from cxr_report import annotate


def is_normal(text):
    return "no finding" in annotate(f"{text}\nThe heart is normal.").labels


@pytest.mark.parametrize(
    "text",
    [
        "No new nodules.",
        "New masses are not seen.",
        "No other rib fractures.",
        "No increasing effusion.",
        "Possible granuloma.",
        "This may be a nipple shadow.",
        "The battery is unremarkable.",
        "The wire is intact.",
        "The lungs are not included.",
        "Severely limited examination.",
        "No images were obtained.",
        "Critical result communicated.",
        "The right lung stays inflated on the expiratory view.",
        "History: cough. Large right pneumothorax.",
        "Limited examination and large right pneumothorax.",
        "Consolidation that is out of proportion to the edema.",
        "Negative pressure pulmonary edema.",
        "Limited right pneumothorax.",
        "Consolidation has cleared from the right base but persists on the left.",
        "The radiograph shows a magnet.",
        "Magnet on the lateral view.",
    ],
)
def test_what_implies_a_finding_is_not_normal(text):
    assert not is_normal(text)


@pytest.mark.parametrize(
    "text",
    [
        "No new focal consolidation.",
        "No new abnormality.",
        "The vascular pedicle is not widened.",
        "I do not see a pneumothorax.",
        "No suspicion of malignancy.",
        "The film meets the usual quality criteria.",
        "The left lower lobe pneumonia has cleared.",
        "The basal density corresponds to the nipple.",
        "Calcified granuloma. No other nodules.",
        "Possible osteopenia.",
        "Slightly limited by rotation.",
        "No prior images are available.",
        "Findings were discussed with Dr. Roe.",
        "History: cough. Pneumonia.",
        "Clinical question: pneumothorax after stabbing.",
        "History: cough, rule out left pneumothorax.",
        "History: fall. Left pneumothorax.\n",
    ],
)
def test_their_ordinary_neighbours_are(text):
    assert is_normal(text)


def test_what_the_report_explains_adds_nothing():
    annotation = annotate("Left nodule. No new nodules. Critical result communicated.")
    assert [bool(sentence.importance) for sentence in annotation.sentences] == [True, False, False]


@pytest.mark.parametrize(
    ("text", "present"),
    [
        ("[ ] Effusion", set()),
        ("Effusion ☐", set()),
        ("[x] Effusion", {"pleural effusion"}),
        ("[ ] Effusion [x] Pneumothorax", {"pneumothorax"}),
        ("Effusion [x] Pneumothorax [ ]", {"pleural effusion"}),
        ("[ ] Effusion\nPneumothorax of [ ] cm.", {"pneumothorax"}),
        ("□ Pneumothorax", {"pneumothorax"}),
        ("[ ] Effusion. Large pneumothorax.", {"pneumothorax"}),
        ("Large pneumothorax. Effusion [ ]", {"pneumothorax"}),
        ("Large pneumothorax. [ ] Effusion [ ] Edema", {"pneumothorax"}),
        ("Effusion: [ ] Yes [ ] No", set()),
    ],
)
def test_only_ticked_choices_are_stated(text, present):
    assert {mention.name for mention in annotate(text).mentions if mention.is_positive} == present
