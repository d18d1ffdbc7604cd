import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cxr_report import annotate, audit
from cxr_report.pipelines.strict.conclusion import concluded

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


@pytest.mark.parametrize(
    ("restated", "expected"),
    [
        (
            "Support device. Cardiomegaly. Pulmonary edema. Bilateral pleural effusions.",
            "Pulmonary edema with bilateral pleural effusions and cardiomegaly.",
        ),
        ("Possible pulmonary edema. Cardiomegaly.", "Cardiomegaly with possible pulmonary edema."),
        ("Possible opacity. Low lung volumes. Possible pneumothorax.", "Possible pneumothorax. Possible opacity."),
        ("Questionable lung lesion. Probable atelectasis.", "Probable atelectasis. Questionable lung lesion."),
        ("Lung lesion. Mild cardiomegaly.", "Lung lesion. Mild cardiomegaly."),
        ("Support device. Possible low lung volumes.", "Support device. Possible low lung volumes."),
        ("Support device. Possible cardiomegaly.", "Possible cardiomegaly. Support device."),
        ("Clear lungs. No acute abnormality.", "Clear lungs. No acute abnormality."),
    ],
)
def test_an_impression_concludes(restated, expected):
    assert concluded(restated) == expected


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.dictionaries(st.sampled_from(FINDINGS), st.sampled_from(["", "probable ", "questionable "]), min_size=1))
def test_concluding_changes_no_fact_and_loses_none_that_matters(doubts):
    restated = " ".join(f"{doubt}{finding}.".capitalize() for finding, doubt in doubts.items())
    before, after = ({*annotate(text).triples} for text in (restated, concluded(restated)))
    assert after <= before
    assert {triple.subject for triple in before - after} <= {"low lung volumes", "support devices"}
    assert not audit(restated, concluded(restated))
