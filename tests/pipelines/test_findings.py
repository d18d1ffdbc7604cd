import re

import pytest
import torch

from cxr_report import annotate
from cxr_report.clinical.facts import parse_triples
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.phrasing import describe_finding
from cxr_report.clinical.schema import Relation, Triple
from cxr_report.pipelines.strict.findings.passages import plan
from cxr_report.pipelines.strict.findings.words import WORDING, allowed_words, is_allowed
from cxr_report.pipelines.strict.findings.writer import backed_sentences, is_sound

LEXICON = default_lexicon()


@pytest.fixture(scope="module")
def write(drafting):
    writer = drafting.drafter.findings_writer

    @torch.inference_mode()
    def write(studies, probabilities=None):
        return writer.write_strict(
            studies, torch.ones(len(studies), writer.model.config.image_width, 7, 7), probabilities
        )

    write.writer = writer
    return write


def test_the_wording_names_only_the_lexicons_concepts():
    names = [*WORDING["equal_words"], *(name for names in WORDING["systems"].values() for name in names)]
    assert [name for name in names if LEXICON.category(name) is None] == []


def test_a_draft_may_use_only_the_words_of_its_triples():
    words = allowed_words(["cardiomegaly", "catheter", "pacemaker", "left"])
    assert all(is_allowed(token, words) for token in ["heart", "enlarged", "left-sided", "catheter", "."])
    forbidden = ["right", "mild", "venous", "defibrillator", "stable", "XXXX", "2", "pneumothorax", "probable"]
    assert not any(is_allowed(token, words) for token in forbidden)


def test_the_order_is_devices_lungs_pleura_heart_and_bones():
    text = (
        "Old fracture. Normal heart. No pneumothorax. Left effusion. No edema. Low lung volumes. "
        "Opacity suggesting pneumonia. Chest tube."
    )
    assert [passage.subjects for passage in plan(annotate(text).triples)] == [
        ["chest tube"],
        ["lung opacity", "pneumonia"],
        ["low lung volumes"],
        ["edema"],
        ["pleural effusion"],
        ["pneumothorax"],
        ["heart"],
        ["fracture"],
    ]


@pytest.mark.parametrize(("probability", "grade"), [(0.6, "probable"), (0.4, "possible"), (0.2, "questionable")])
def test_doubt_is_graded_by_the_probability(probability, grade):
    assert plan(annotate("Possible edema.").triples, {"edema": probability})[0].doubts == (("edema", grade),)


@pytest.mark.parametrize(
    "text",
    [
        "There is a adenopathy.",
        "There is adenopathy is identified.",
        "There is mild adenopathy.",
        "There is adenopathy in the.",
    ],
)
def test_a_garbled_or_inexact_sentence_is_dropped(text):
    (passage,) = plan(annotate("Adenopathy.").triples)
    assert backed_sentences("There is adenopathy.", passage) and not backed_sentences(text, passage)


def test_every_finding_gets_a_sentence_that_says_exactly_that(write):
    studies = []
    for name in (name for name, entry in LEXICON.findings.items() if not entry.only_denied):
        side = [[name, "LOCATED_AT", "left"]] * LEXICON.fits(Triple(name, Relation.LOCATED_AT, "left"))
        size = [["small" if describe_finding(name, ()).countable else "mild", "MODIFY", name]]
        studies += [parse_triples([[name, "STATUS", "present"], *more]) for more in ([], side, size, side + size)]
    for triples, (sentence,) in zip(studies, write(studies), strict=True):
        (read,) = annotate(sentence.text).sentences
        words = allowed_words(plan(triples)[0].concepts)
        assert set(read.triples) == set(triples) and is_sound(read), sentence.text
        assert all(is_allowed(word, words) for word in re.findall(r"[\w-]+", sentence.text)), sentence.text


def test_a_decoder_that_errs_is_asked_again_and_then_overruled(write, monkeypatch):
    answers = iter(
        [["No pneumothorax. No pneumothorax. The heart is normal.", "Right pleural effusion."], ["No edema."]]
    )
    monkeypatch.setattr(write.writer, "_generate_constrained", lambda *_: next(answers))
    (draft,) = write([annotate("No edema. No pneumothorax. Mild cardiomegaly.").triples])
    assert [(sentence.text, sentence.source) for sentence in draft] == [
        ("No pneumothorax.", "decoder"),
        ("No edema.", "decoder"),
        ("There is mild cardiomegaly.", "plain"),
    ]
