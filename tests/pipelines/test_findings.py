"""The findings of a draft: their order, their doubt, and what is kept of the decoder's text."""

import pytest

from cxr_report import InputError, annotate
from cxr_report.clinical.given import parse_triples
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.schema import Relation, Triple

LEXICON = default_lexicon()


@pytest.fixture
def write(drafting, observe, monkeypatch, forgetful):
    """The sentences that state the facts of `text`, when the decoder writes `decoded`."""

    def write(text, decoded=""):
        monkeypatch.setattr(drafting.drafter.findings_writer, "generate", lambda *_: [decoded])
        draft = observe(triples=[triple.as_list() for triple in annotate(text).triples])
        return [sentence for sentence in draft["sentences"] if sentence["triples"]]

    return write


def test_the_order_is_devices_lungs_pleura_heart_and_bones(write):
    text = (
        "Old fracture. Normal heart. No pneumothorax. Left effusion. No edema. Low lung volumes. "
        "Opacity suggesting pneumonia. Chest tube."
    )
    subjects = [[head for head, relation, _ in each["triples"] if relation == "STATUS"] for each in write(text)]
    assert subjects == [
        ["chest tube"],
        ["lung opacity", "pneumonia"],
        ["low lung volumes"],
        ["edema"],
        ["pleural effusion"],
        ["pneumothorax"],
        ["heart"],
        ["fracture"],
    ]


@pytest.mark.parametrize(
    ("probability", "grade"), [(0.8, "present"), (0.6, "probable"), (0.4, "possible"), (0.2, "questionable")]
)
def test_doubt_is_graded_by_the_probability(observe, probability, grade):
    draft = observe({"edema": probability})
    for text in (draft["findings"], draft["impression"]):
        assert [fact.certainty.name.lower() for fact in annotate(text).facts if fact.name == "edema"] == [grade]


@pytest.mark.parametrize(
    ("decoded", "source"),
    [
        ("There is atelectasis.", "decoder"),
        ("There is a atelectasis.", "plain"),
        ("There is atelectasis is identified.", "plain"),
        ("There is mild atelectasis.", "plain"),
        ("There is stable atelectasis.", "plain"),
        ("There is probable atelectasis.", "plain"),
        ("There is 2 cm atelectasis.", "plain"),
        ("There is XXXX atelectasis.", "plain"),
        ("There is atelectasis in the.", "plain"),
    ],
)
def test_a_garbled_or_inexact_sentence_is_dropped(write, decoded, source):
    assert [sentence["source"] for sentence in write("Atelectasis.", decoded)] == [source]


def test_a_decoder_that_errs_is_overruled(write):
    decoded = "No pneumothorax. No pneumothorax. The heart is normal. Right pleural effusion."
    assert [
        (each["text"], each["source"]) for each in write("No edema. No pneumothorax. Mild cardiomegaly.", decoded)
    ] == [
        ("There is no pulmonary edema.", "plain"),
        ("No pneumothorax.", "decoder"),
        ("There is mild cardiomegaly.", "plain"),
    ]


@pytest.mark.parametrize("style", ["prose", "structured"])
def test_every_finding_gets_a_sentence_that_says_exactly_that(observe, style):
    wrong = []
    for name in (name for name, entry in LEXICON.findings.items() if not (entry.only_denied or entry.general)):
        side = [[name, "LOCATED_AT", "left"]] * LEXICON.fits(Triple(name, Relation.LOCATED_AT, "left"))
        for more in ([], [*side, ["mild", "MODIFY", name]]):
            draft = observe(triples=(triples := [[name, "STATUS", "present"], *more]), style=style)
            (text,) = (sentence["text"] for sentence in draft["sentences"] if sentence["triples"])
            if {*annotate(text).triples} != {*parse_triples(triples)}:
                wrong.append(text)
    assert wrong == []


def test_a_triple_may_carry_a_size_or_a_change(observe):
    triples = [["nodule", "LOCATED_AT", "left"], ["9 mm", "MODIFY", "nodule"], ["new", "MODIFY", "nodule"]]
    draft = observe(triples=triples)
    for text in (draft["findings"], draft["impression"]):
        assert all(word in text.lower() for word in ("new", "9 mm", "left", "nodule"))


@pytest.mark.parametrize(
    ("prior", "now", "said"),
    [
        ("No pleural effusion.", 0.9, "new"),
        ("FINDINGS: Small left pleural effusion.\nIMPRESSION: Effusion.", 0.9, "again seen"),
        ("Large pleural effusion, increased.", 0.9, "again seen"),
        ("Small left pleural effusion.", 0.01, "no longer seen"),
        ("Small left pleural effusion.", 0.15, None),
        ("The heart is normal.", 0.9, None),
        ("No new pleural effusion.", 0.9, None),
        ("No pleural effusion.", 0.01, None),
    ],
)
def test_an_earlier_report_makes_a_finding_new_again_seen_or_no_longer_seen(observe, prior, now, said):
    findings = observe({"pleural effusion": now}, prior=prior)["findings"].lower()
    claims = ("new", "again seen", "no longer seen", "increased", "decreased", "stable", "unchanged", "small", "large")
    assert {claim for claim in claims if claim in findings} == {said} - {None}


def test_an_earlier_draft_is_a_prior(observe):
    earlier = observe({"cardiomegaly": 0.9, "pneumothorax": 0.9})
    draft = observe({"cardiomegaly": 0.9, "pleural effusion": 0.9}, prior=earlier)
    for said in ("new pleural effusion", "cardiomegaly is again seen", "pneumothorax is no longer seen"):
        assert said in draft["findings"].lower()
    assert "New pleural effusion" in draft["impression"]


def test_a_prior_that_is_no_report_is_refused(observe, small_film):
    with pytest.raises(InputError, match="earlier report's text"):
        observe(prior=small_film)


def test_the_structured_style_has_headings_and_the_same_facts(observe):
    chances = {"pleural effusion": 0.9, "cardiomegaly": 0.15}
    draft = observe(chances, style="structured")
    lines = draft["findings"].splitlines()
    assert [line.split(":")[0] for line in lines] == ["LUNGS", "PLEURA", "HEART AND MEDIASTINUM"]
    assert lines[1] == "PLEURA: Pleural effusion. No pneumothorax." and "Review needed." in lines[2]
    assert draft["triples"] == observe(chances)["triples"]


def test_a_house_style_gives_its_order_terms_normal_line_and_advice(observe, tmp_path):
    (style := tmp_path / "house.yaml").write_text(
        """
        parts: [{heading: "Heart:", systems: [heart, vessels]}, {heading: "Chest:", systems: [lungs, pleura]}]
        terms: {cardiomegaly: cardiac enlargement}
        impression: {normal: Normal chest., numbered: false, advice: {lung lesion: Chest CT is recommended.}}
        """
    )
    assert observe(style=style)["impression"] == "Normal chest."
    draft = observe({"cardiomegaly": 0.9, "lung lesion": 0.9}, style=style)
    heart, chest = draft["findings"].splitlines()
    assert heart.startswith("Heart: There is cardiac enlargement.") and chest.startswith("Chest: ")
    assert draft["impression"] == "Lung lesion. Chest CT is recommended.\nCardiac enlargement."


@pytest.mark.parametrize(
    ("content", "cause"), [("terms: {bigheart: big heart}", "bigheart"), ("sentences: {absent: None.}", "needs")]
)
def test_a_faulty_style_is_refused(observe, tmp_path, content, cause):
    (style := tmp_path / "house.yaml").write_text(content)
    with pytest.raises(InputError, match=cause):
        observe(style=style)
