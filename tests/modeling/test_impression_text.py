import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cxr_report.modeling.impression.domain import Domain, PairedReport
from cxr_report.modeling.impression.vocabulary import Vocabulary
from cxr_report.modeling.impression.words import (
    ITEM,
    WrittenWord,
    sentence_spans,
    split_impression,
    split_sentences,
    split_words,
    typeset,
    without_repeats,
)


def retyped(words):
    return typeset([WrittenWord(word) for word in words[start:stop]] for start, stop in sentence_spans(words))[0]


@pytest.mark.parametrize(
    "text",
    [
        "A 1.5 cm (previously 1.2 cm) right-sided nodule, at T12.",
        "Atelectasis/scarring vs. pneumonia; 50% of the lobe.",
        "1. Cardiomegaly.\n2. Nodule of 3 x .5 cm.",
    ],
)
def test_text_is_typed_back_as_it_was(text):
    assert retyped(split_impression(text)) == text


def test_list_numbers_placeholders_and_line_ends():
    assert split_impression("1. XXXX edema 2. Grade 2 . .") == [ITEM, "edema", ".", ITEM, "Grade", "2", "."]
    assert split_sentences("Heart: normal\nLungs: ___ clear") == [
        "Heart",
        ":",
        "normal",
        ".",
        "Lungs",
        ":",
        "clear",
        ".",
    ]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text("ab1. ,-(/\n", max_size=30))
def test_spans_of_copied_words_point_at_them(text):
    words = split_words(text)
    typed, spans = typeset([[WrittenWord(word, copied=True) for word in words]])
    assert [typed[start:end].lower() for start, end in spans] == [w for w in words if any(map(str.isalnum, w))]


def test_repeats_are_removed_as_in_the_papers_example():
    words = ("borderline " + "evidence of cholecystitis constipation " * 3 + ". no change , no effusion").split()
    kept = " ".join(words[position] for position in without_repeats(words, window=10))
    assert kept == "borderline evidence of cholecystitis constipation . no change , no effusion"
    assert without_repeats(words, window=3) == list(range(len(words)))


@pytest.fixture(scope="module")
def vocabulary():
    text = "No pleural effusion , adenopathy , lymph node or COPD . Not able to see a pneumothorax"
    texts = [(f"patient {n}", text.split()) for n in range(3)] + [("patient 0", ["Seen", "by", "Zielinski"])] * 9
    return Vocabulary.fit(texts, min_patients=3)


def test_a_word_of_one_patient_is_not_kept(vocabulary):
    assert "zielinski" not in " ".join([*vocabulary.ids, *vocabulary.pairs])
    assert "COPD" in vocabulary.words


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("Nopleuraleffusion", ["No", "pleural", "effusion"]),
        ("lymphadenopathy", ["lymphadenopathy"]),
        ("hydropneumothorax", ["hydropneumothorax"]),
        ("notable", ["notable"]),
    ],
)
def test_merged_words_are_split_and_terms_are_not(vocabulary, word, parts):
    assert vocabulary.unmerge(word) == parts


def test_words_keep_their_own_case_but_not_their_sentences(vocabulary):
    spelt = vocabulary.spellings(split_words("Effusion with Kerley lines. BI-RADS 2."))
    assert [spelt[key] for key in ("effusion", "kerley", "bi-rads")] == ["effusion", "Kerley", "BI-RADS"]
    assert vocabulary.spellings(split_words("SEVERE COPD AT T12")) == {
        "severe": "severe",
        "copd": "COPD",
        "at": "at",
        "t12": "T12",
    }


KNEE = "Tear of the medial meniscus. Small joint effusion. The cruciate ligaments are intact."


def test_a_domain_is_that_of_its_own_reports(toy_reports):
    chest = Domain.fit([PairedReport(s.id, s.findings, s.impression) for s in toy_reports], min_patients=5)
    knee = Domain.fit([PairedReport(str(n), KNEE, "Meniscal tear.") for n in range(6)], min_patients=5)
    unusual = "Hazy shadowing obscures the hemidiaphragm. ETT sits above the carina."
    assert chest.objection(unusual) is None
    assert chest.objection("Normal.") is None
    assert chest.objection(KNEE) == "their topic is limb"
    assert chest.objection("Whisk the eggs with sugar until pale.") == "too many of their words are unfamiliar"
    assert knee.objection(KNEE) is None
    assert knee.objection(unusual) == "their topic is chest"
