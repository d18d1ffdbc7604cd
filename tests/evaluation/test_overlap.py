import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pycocoevalcap.bleu.bleu import Bleu
from pycocoevalcap.rouge.rouge import Rouge
from rouge_score.rouge_scorer import RougeScorer

from cxr_report.evaluation.choices import Tokenisation
from cxr_report.evaluation.metrics.overlap import TextScores, count_distinct, impression_rouge_l, meteor, r2gen_tokens

WORDS = ["The", "heart", "is", "normal.", "No", "effusion,", "left-sided", "1.5", "cm", "lungs"]
texts = st.lists(st.sampled_from(WORDS), min_size=1, max_size=90).map(" ".join)
corpora = st.lists(st.tuples(texts | st.just(""), texts), min_size=1, max_size=6)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The heart is normal. No effusion", "the heart is normal . no effusion ."),
        (
            "1. A 1.5 cm right-sided nodule..  2. COPD/emphysema (mild).",
            "a 15 cm right-sided nodule . copdemphysema mild .",
        ),
        ("the heart is normal . no effusion .", "the heart is normal . no effusion ."),
        ("Clear\nlungs.\r\nNo ___ mass.", "clear lungs . no mass ."),
        (" . ", ""),
    ],
)
def test_r2gen_protocol(text, expected):
    assert " ".join(r2gen_tokens(text)) == expected


@settings(derandomize=True, max_examples=40, deadline=None)
@given(corpora)
def test_findings_agree_with_pycocoevalcap(pairs):
    predictions, references = zip(*pairs, strict=True)
    ours, theirs = (
        {i: [" ".join(r2gen_tokens(text))] for i, text in enumerate(side)} for side in (predictions, references)
    )
    # With no n-gram of some length at all, pycocoevalcap's guard against dividing by zero shows in its score.
    lengths = range(min(4, max(len(text.split()) for [text] in ours.values())))
    expected = Bleu(4).compute_score(theirs, ours, verbose=0)[0]
    scores = TextScores(predictions, references, "findings").overlap()
    assert [scores[f"bleu_{n + 1}"].value for n in lengths] == pytest.approx([expected[n] for n in lengths], abs=1e-3)
    assert TextScores(predictions, references).bleu_4.value == scores["bleu_4"].value
    rouge = scores["rouge_l"].value
    assert rouge == pytest.approx(Rouge().compute_score(theirs, ours)[0])


@settings(derandomize=True, max_examples=40, deadline=None)
@given(texts | st.text(max_size=30), texts)
def test_impressions_agree_with_rouge_score(prediction, reference):
    expected = RougeScorer(["rouge1", "rouge2", "rougeL"]).score(reference, prediction)
    scores = TextScores([prediction], [reference], "impression").overlap()
    assert [scores[name].value for name in ("rouge_1", "rouge_2", "rouge_l")] == pytest.approx(
        [score.fmeasure for score in expected.values()]
    )
    assert impression_rouge_l(prediction, reference) == pytest.approx(expected["rougeL"].fmeasure)


def test_word_tokens_leave_out_full_stops():
    pair = (["Clear."], ["Opaque."])
    assert TextScores(*pair, "findings").overlap()["bleu_1"].value == 0.5
    assert TextScores(*pair, "findings", Tokenisation.WORDS).overlap()["bleu_1"].value == 0


def test_meteor_matches_stems_but_not_synonyms():
    assert meteor(["small", "effusions"], ["small", "effusion"]) == pytest.approx(1 - 0.5 * (1 / 2) ** 3)
    assert meteor(["big"], ["large"]) == 0
    assert meteor([], ["large"]) == 0


def test_distinct_texts_ignore_case_spacing_and_empty_drafts():
    assert count_distinct(["No effusion.", "no  effusion", "Effusion.", ""]) == 2
