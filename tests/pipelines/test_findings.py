from cxr_report import annotate
from cxr_report.pipelines.strict.findings import FindingsWriter
from cxr_report.pipelines.strict.words import allowed_words, is_allowed


def test_a_draft_may_use_only_the_words_of_its_triples():
    words = allowed_words(["cardiomegaly", "support devices", "left"])
    assert all(is_allowed(token, words) for token in ["heart", "enlarged", "left-sided", "device", "."])
    assert not any(
        is_allowed(token, words) for token in ["right", "mild", "stimulator", "stable", "XXXX", "2", "pneumothorax"]
    )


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
