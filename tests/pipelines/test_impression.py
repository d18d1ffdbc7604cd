import pytest

from cxr_report.clinical.errors import InputError
from cxr_report.modeling.impression.modeling import ImpressionGenerator
from cxr_report.pipelines.impression import ImpressionPipeline

KNEE = "Tear of the medial meniscus. The cruciate ligaments are intact."


@pytest.fixture(scope="module")
def write(toy_impression_model):
    return ImpressionPipeline(ImpressionGenerator.from_pretrained(toy_impression_model))


def test_the_plain_decoder_writes_what_it_learnt(write, toy_reports):
    studies = toy_reports[:12]
    results = write([study.findings for study in studies], strict=False, batch_size=11)
    assert [result["impression"] for result in results] == [study.impression for study in studies]


def test_an_unknown_word_is_copied_in_its_own_case_and_marked(write):
    result = write("The heart is normal. There is a small left Bochdalek effusion.", strict=False)
    assert "Bochdalek" in [result["impression"][start:end] for start, end in result["copied"]]


def test_batches_give_the_same_text_as_single_reports(write, toy_reports):
    inputs = [{"findings": study.findings, "background": "Cough " * n} for n, study in enumerate(toy_reports[1:6])]
    assert list(write(iter(inputs), batch_size=4)) == [write(one) for one in inputs]


def test_the_end_of_long_findings_is_heard(write):
    findings = "The heart is normal. " * 200 + "XXXX 2.5 cm right apical pneumothorax."
    assert write(findings)["impression"].endswith("2.5 cm right apical pneumothorax.")


def test_headings_left_in_the_findings_are_not_summarised(write):
    findings = "There is a small left effusion."
    assert write(f"FINDINGS: {findings} IMPRESSION: Right pneumonia.") == write(findings)


def test_what_is_not_understood_is_listed_and_carried_over(write):
    result = write("The lungs are clear. Button battery in the upper esophagus.")
    assert result["impression"] == "Button battery in the upper esophagus."
    assert result["not_understood"] == ["Button battery in the upper esophagus."]
    assert result["repaired"]


def test_each_item_has_a_numbered_line_and_advice_shares_its_findings(write):
    result = write("Mild cardiomegaly. 9 mm left lung nodule. Recommend CT. Right pneumothorax.", style="prose")
    assert (
        result["impression"] == "1. Right pneumothorax.\n2. 9 mm left lung nodule. Recommend CT.\n3. Mild cardiomegaly."
    )


def test_a_whole_reports_recommendation_is_kept(write):
    assert "CT" in write("FINDINGS: Small left effusion.\nRECOMMENDATION: Chest CT.")["impression"]


def test_a_chest_ct_is_refused_and_a_film_that_mentions_one_is_not(write):
    with pytest.raises(InputError, match="their examination is CT"):
        write("EXAM: CT chest with contrast.\nFINDINGS: The lungs are clear. No pleural effusion.")
    assert write("The left lung nodule seen on CT is unchanged. Contrast CT with axial slices is advised.")[
        "impression"
    ]


def test_a_knee_is_refused_unless_decoding_is_plain(write):
    with pytest.raises(InputError, match="adapter") as refusal:
        write(KNEE)
    assert "meniscus" not in str(refusal.value)
    assert write(KNEE, strict=False)["not_understood"] == ["Tear of the medial meniscus."]


@pytest.mark.parametrize(
    ("bad", "message"),
    [(" . XXXX", "empty"), ({"text": "Clear."}, "findings"), (None, "Expected text"), ("a " * 60_000, "limit")],
    ids=["empty", "key", "type", "length"],
)
def test_bad_input_is_named(write, bad, message):
    with pytest.raises(InputError, match=message):
        write(bad)
