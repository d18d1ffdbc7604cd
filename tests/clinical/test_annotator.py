import json
import re
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import cxr_report
from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.limits import MAX_TEXT_CHARS
from cxr_report.clinical.phrasing import Phrasing
from cxr_report.clinical.triples import contradictions
from cxr_report.clinical.writing import write_impression

SIGNS = {"+": "present", "?": "uncertain", "-": "absent", "0": None, "~": None}
CASES = Path(__file__).with_name("assertions.txt").read_text(encoding="utf-8").rstrip().split("\n")[1:]


def facts(text):
    """The triples in short form: each subject's status, places, modifiers and conclusions."""
    found = {}
    for triple in annotate(text).triples:
        found.setdefault(triple.subject, set()).add(triple.attribute)
    return found


@pytest.mark.parametrize("case", CASES)
def test_labels(case):
    text, signs = case.replace("\\n", "\n").replace("\\r", "\r").split(" | ")
    for variant in (text, text.upper()):
        labels = cxr_report.annotate(variant).labels
        for sign, label in re.findall(r"([-+?0~])([a-z ]+)", signs):
            found = labels.get(label.strip())
            assert found == SIGNS[sign] or (sign, found) == ("~", "absent")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Small left pleural effusion.", {"pleural effusion": "present, small, left"}),
        ("Bibasilar atelectasis.", {"atelectasis": "present, bilateral, base"}),
        ("RLL infiltrate.", {"lung opacity": "present, right, lower lobe"}),
        (
            "Cardiomegaly and left and right effusions.",
            {"cardiomegaly": "present", "pleural effusion": "present, bilateral"},
        ),
        ("Effusions, right greater than left.", {"pleural effusion": "present, bilateral"}),
        ("Small left and moderate right effusions.", {"pleural effusion": "present, bilateral, small, moderate"}),
        (
            "Large right pneumothorax and a small effusion on the left.",
            {"pneumothorax": "present, large, right", "pleural effusion": "present, small, left"},
        ),
        (
            "Opacities in the right middle lobe and lingula, and mild cardiomegaly.",
            {"lung opacity": "present, right, middle lobe, lingula", "cardiomegaly": "present, mild"},
        ),
        (
            "Opacity in the lower lobe and lingula, heart normal.",
            {"lung opacity": "present, lower lobe, lingula", "heart": "normal"},
        ),
        ("In the right lung, there is a nodule.", {"nodule": "present, right"}),
        ("Left PICC with its tip in the right brachiocephalic vein.", {"catheter": "present, left"}),
        ("Left pacemaker with a lead in the right ventricle.", {"pacemaker": "present, left"}),
        (
            "Left basal opacity may represent pneumonia.",
            {"lung opacity": "present, left, base, pneumonia", "pneumonia": "uncertain"},
        ),
        (
            "Atelectasis or scarring at the left base.",
            {"atelectasis": "uncertain, left, base", "scarring": "uncertain, left, base"},
        ),
        ("The heart is mildly enlarged.", {"cardiomegaly": "present, mild"}),
        ("The heart is borderline in size.", {"cardiomegaly": "present, borderline"}),
        ("Dilated and tortuous aorta.", {"aortic ectasia": "present", "tortuous aorta": "present"}),
        ("The aorta is tortuous and calcified.", {"tortuous aorta": "present", "aortic calcification": "present"}),
        ("Elevation of the right hemidiaphragm.", {"elevated hemidiaphragm": "present, right"}),
        ("Calcified left hilar lymph nodes.", {"calcified lymph node": "present, left, hilum"}),
        ("Healed left rib fractures.", {"fracture": "present, old, left, rib"}),
        ("Left hydropneumothorax.", {"pleural effusion": "present, left", "pneumothorax": "present, left"}),
        ("Unchanged effusion in the pleural space.", {"pleural effusion": "present"}),
        ("No large right effusion.", {"pleural effusion": "absent"}),
        (
            "Heart size, hila and mediastinum are normal.",
            {"heart": "normal", "hilum": "normal", "mediastinum": "normal"},
        ),
        ("Normal heart size and mediastinal contours.", {"heart": "normal", "mediastinum": "normal"}),
        ("Normal and stable cardiomediastinal contours.", {"heart": "normal", "mediastinum": "normal"}),
        ("Heart enlarged, lungs clear.", {"cardiomegaly": "present", "lung": "normal"}),
        ("The lungs are hyperinflated but clear.", {"hyperinflation": "present"}),
        ("The lungs are not clear.", {}),
        ("No acute cardiopulmonary disease.", {"acute abnormality": "absent"}),
        ("No acute bony abnormality.", {"bones": "normal"}),
        ("The osseous structures are without acute abnormality.", {"bones": "normal"}),
        ("The right lung is clear. Left opacity.", {"lung opacity": "present, left"}),
        ("Possible edema. Edema. No edema.", {"edema": "present"}),
        ("No bony destruction\nCardiomegaly", {"bone destruction": "absent", "cardiomegaly": "present"}),
        ("", {}),
    ],
)
def test_triples(text, expected):
    assert facts(text) == {subject: set(attributes.split(", ")) for subject, attributes in expected.items()}


def test_a_denied_mention_keeps_its_side():
    text = "1. No right effusion.\n2. Small left effusion, 1.5 cm deep"
    denied, stated = annotate(text).sentences
    assert (denied.text, stated.text) == ("No right effusion.", "Small left effusion, 1.5 cm deep")
    assert denied.triples == (("pleural effusion", "STATUS", "absent"),)
    assert (denied.mentions[0].status, denied.mentions[0].side) == ("absent", "right")
    assert text[slice(*stated.mentions[0].span)] == "effusion"


def test_entities_mark_the_text():
    text = "Possible mild bibasal\noedema"
    assert [(text[start:end], name, category) for start, end, name, category in annotate(text).entities] == [
        ("Possible", "uncertain", "status"),
        ("mild", "mild", "modifier"),
        ("bibasal", "bilateral", "location"),
        ("bibasal", "base", "location"),
        ("oedema", "edema", "finding"),
    ]


@pytest.mark.parametrize("text", [None, b"effusion", "x" * (MAX_TEXT_CHARS + 1)], ids=["none", "bytes", "too long"])
def test_refuses_what_is_not_a_report(text):
    with pytest.raises(InputError, match="the report"):
        annotate(text)


def test_an_endless_sentence_is_read_to_its_end():
    assert annotate("left, normal, " * 300 + "but there is a pneumothorax").labels["pneumothorax"] == "present"


PIECES = sorted({word for case in CASES for word in case.split(" | ")[0].split()} | set("\n.,:;?()-İ"))


# The hardest text to survive is short and all grammar: cues, numbers and marks with little between them.
GLUE = """no not and or but with without is are has been the a of to from than versus likely possible excluded resolved
new it this these which left right both same other 5 2.5 twenty mm cm x T8 , . : ; ? ( ) / - [x] [ ] normal recommend
except after despite if effusion nodule tube tip carina heart lungs rib fracture zebra"""
WORDS = st.lists(st.sampled_from(PIECES), max_size=40) | st.lists(st.sampled_from(GLUE.split()), max_size=12)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(WORDS.map(" ".join) | st.text())
@example("Ill-defined lung")
@example("Fracture excluded and")
@example("No effusion other than and")
@example("Left lower lobe consolidation No collapse or consolidation")
def test_any_text_is_read_as_consistent_triples_that_can_be_phrased(text):
    annotation = annotate(text)
    assert all(line.text for item in write_impression("", annotation.facts, Phrasing()) for line in item)
    assert all(map(default_lexicon().fits, annotation.triples))
    assert not contradictions(annotation.triples)
    assert len(set(annotation.triples)) == len(annotation.triples)
    assert all(text[sentence.start : sentence.end] == sentence.text for sentence in annotation.sentences)
    json.dumps([annotation.triples, annotation.labels, annotation.sentences, annotation.entities])
