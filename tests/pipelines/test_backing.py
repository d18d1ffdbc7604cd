import pytest

from cxr_report import annotate
from cxr_report.clinical.labels import EIGHT_FINDINGS
from cxr_report.modeling.classifier.calibration import Reading
from cxr_report.pipelines.drafter import Case
from cxr_report.pipelines.strict.facts import allowed_words, backed_triples, is_allowed
from cxr_report.pipelines.strict.findings import FindingsWriter

DECODED = annotate(
    "Heart, lungs and mediastinum are normal. No pneumothorax or effusion. Bones intact. A pacemaker."
).triples


def backed(seen="", abnormal=False):
    reading = Reading(dict.fromkeys(EIGHT_FINDINGS, 0.1), annotate(seen).triples, abnormal)
    return {f"{head} {tail}" for head, _, tail in backed_triples(reading, DECODED)}


def test_only_assessed_negatives_are_kept():
    assert backed() == {"heart normal", "lung normal", "pleural effusion absent"}


def test_the_classifiers_findings_overrule_the_decoder():
    assert backed("Cardiomegaly. Atelectasis.") == {
        "cardiomegaly present",
        "atelectasis present",
        "lung opacity absent",
        "pleural effusion absent",
    }


def test_nothing_vouches_for_the_lungs_of_an_abnormal_film():
    assert backed(abnormal=True) == {"heart normal", "pleural effusion absent"}


def test_a_draft_may_use_only_the_words_of_its_triples():
    words = allowed_words(["cardiomegaly", "support devices", "left"])
    assert all(is_allowed(token, words) for token in ["heart", "enlarged", "left-sided", "device", "."])
    assert not any(
        is_allowed(token, words) for token in ["right", "mild", "stimulator", "stable", "XXXX", "2", "pneumothorax"]
    )


@pytest.mark.parametrize(
    ("sentence", "abnormal", "allowed"),
    [
        ("No acute disease.", False, True),
        ("No acute disease.", True, False),
        ("Cardiomegaly.", True, True),
        ("Stable cardiomegaly.", True, False),
        ("No pneumothorax.", False, False),
        ("Recommend CT.", False, False),
    ],
)
def test_what_an_impression_may_say(sentence, abnormal, allowed):
    assert Case("", "", set(), abnormal, ["pneumothorax"]).allows(annotate(sentence).sentences[0]) == allowed


def test_a_decoder_that_errs_is_asked_again_and_then_overruled(monkeypatch):
    answers = iter(
        [
            ["Right pleural effusion. The lungs are clear. No pneumothorax. No pneumothorax."],
            ["Left effusion.", "Mild edema."],
        ]
    )
    writer = FindingsWriter(None, None)
    monkeypatch.setattr(writer, "_generate_constrained", lambda *_: next(answers))
    (draft,) = writer.write_strict([annotate("Left effusion. Edema. No pneumothorax.").triples], None)
    assert [(sentence.text, sentence.source) for sentence in draft] == [
        ("No pneumothorax.", "decoder"),
        ("Left effusion.", "decoder"),
        ("There is pulmonary edema.", "plain"),
    ]
