import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.facts import SIDES, contradictions, parse_triples, reconcile, sides
from cxr_report.clinical.labels import labels_from
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.phrasing import plain_sentence
from cxr_report.clinical.schema import Relation, Status, Triple

LEXICON = default_lexicon()
EFFUSION = "pleural effusion"


def fitting(subject, relation, attributes):
    return [triple for name in attributes if LEXICON.fits(triple := Triple.about(subject, relation, str(name)))]


def reads_back(subject, triples):
    return set(annotate(plain_sentence(subject, triples)).triples) == set(triples)


@pytest.mark.parametrize(
    ("rows", "sentence"),
    [
        ([[EFFUSION, "LOCATED_AT", "left"], ["small", "MODIFY", EFFUSION]], "There is a small left pleural effusion."),
        ([[EFFUSION, "LOCATED_AT", "bilateral"]], "There are bilateral pleural effusions."),
        ([[EFFUSION, "STATUS", "absent"]], "There is no pleural effusion."),
        ([["edema", "STATUS", "uncertain"]], "There may be pulmonary edema."),
        (
            [["moderate", "MODIFY", "cardiomegaly"], ["mild", "MODIFY", "cardiomegaly"]],
            "There is mild to moderate cardiomegaly.",
        ),
        (
            [["atelectasis", "LOCATED_AT", "bilateral"], ["atelectasis", "LOCATED_AT", "base"]],
            "There is atelectasis at both lung bases.",
        ),
        (
            [
                ["opacity", "LOCATED_AT", "lower lobe"],
                ["opacity", "LOCATED_AT", "right"],
                ["opacity", "SUGGESTIVE_OF", "pneumonia"],
            ],
            "There is an opacity in the right lower lobe, suggestive of pneumonia.",
        ),
        (
            [["pneumonia", "LOCATED_AT", place] for place in ("left", "upper lobe", "lower lobe")],
            "There is pneumonia in the left upper lobe and in the left lower lobe.",
        ),
        (
            [["opacity", "SUGGESTIVE_OF", name] for name in ("atelectasis", "pneumonia")],
            "There is an opacity, suggestive of atelectasis or pneumonia.",
        ),
        ([["lungs", "STATUS", "normal"]], "The lungs are clear."),
    ],
)
def test_plain_sentences(rows, sentence):
    triples = parse_triples(rows)
    assert plain_sentence(triples[0].subject, triples) == sentence


def test_every_status_of_every_concept_reads_back():
    stated = [t for name in [*LEXICON.findings, *LEXICON.anatomy] for t in fitting(name, Relation.STATUS, Status)]
    assert [triple for triple in stated if not reads_back(triple.head, [triple])] == []


@st.composite
def descriptions(draw):
    subject = draw(st.sampled_from([name for name, entry in LEXICON.findings.items() if not entry.only_denied]))

    def some(relation, attributes, most):
        options = fitting(subject, relation, attributes)
        return draw(st.lists(st.sampled_from(options), max_size=most, unique=True)) if options else []

    conclusions = some(Relation.SUGGESTIVE_OF, sorted(LEXICON.supports(subject)), 2)
    return [
        Triple(subject, Relation.STATUS, draw(st.sampled_from(["present", "uncertain"]))),
        *some(Relation.LOCATED_AT, SIDES, 1),
        *some(Relation.LOCATED_AT, [place for place in LEXICON.places if place not in SIDES], 3),
        *some(Relation.MODIFY, LEXICON.modifiers, 3),
        *conclusions,
        *(Triple(triple.tail, Relation.STATUS, "uncertain") for triple in conclusions),
    ]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(descriptions())
def test_any_description_reads_back(triples):
    assert reads_back(triples[0].head, triples), plain_sentence(triples[0].head, triples)


def test_a_users_triples_are_normalised():
    rows = [["Effusions", "located at", " LEFT "], ["effusion", "LOCATED_AT", "pleura"], ("Oedema", "status", "Absent")]
    assert set(parse_triples(rows)) == {
        (EFFUSION, "LOCATED_AT", "left"),
        (EFFUSION, "STATUS", "present"),
        ("edema", "STATUS", "absent"),
    }


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("effusion", "must be a list"),
        ([[EFFUSION, "STATUS"]], "Triple 1 must be three texts"),
        ([[EFFUSION, "STATUS", 1]], "Triple 1 must be three texts"),
        ([[EFFUSION, "IS", "present"]], "unknown relation"),
        (
            [[EFFUSION, "STATUS", "present"], ["unicorn", "STATUS", "present"]],
            "triple 2, 'unicorn', is not in the lexicon",
        ),
        ([["heart", "STATUS", "absent"]], "does not fit"),
        ([[EFFUSION, "STATUS", "normal"]], "does not fit"),
        ([[EFFUSION, "MODIFY", "small"]], "does not fit the schema. Write `small MODIFY pleural effusion`"),
    ],
)
def test_faulty_triples_are_refused(rows, cause):
    with pytest.raises(InputError, match=cause):
        parse_triples(rows)


@pytest.mark.parametrize(
    "pair",
    [
        [[EFFUSION, "STATUS", "absent"], [EFFUSION, "STATUS", "present"]],
        [[EFFUSION, "LOCATED_AT", "left"], [EFFUSION, "STATUS", "absent"]],
        [["heart", "STATUS", "normal"], ["cardiomegaly", "STATUS", "uncertain"]],
        [["support devices", "STATUS", "absent"], ["pacemaker", "STATUS", "present"]],
    ],
)
def test_contradictions_name_the_triple_that_gives_way_first(pair):
    assert contradictions(parse_triples(pair[::-1])) == [tuple(map(tuple, pair))]


@pytest.mark.parametrize("name", ["Enlarged heart", "cardiac enlargement", "enlarged cardiac silhouette"])
def test_described_anatomy_is_a_synonym_of_its_finding(name):
    assert parse_triples([[name, "STATUS", "present"]]) == (("cardiomegaly", "STATUS", "present"),)


def test_clear_lungs_can_be_hyperinflated():
    assert not contradictions(parse_triples([["lung", "STATUS", "normal"], ["hyperinflation", "STATUS", "present"]]))


def test_sides():
    triples = annotate("Bilateral effusions. Left pneumothorax. Edema.").triples
    assert [sides(triples, name) for name in (EFFUSION, "pneumothorax", "edema")] == [
        {"left", "right"},
        {"left"},
        set(),
    ]


@pytest.mark.parametrize(
    ("name", "said", "label"),
    [
        ("ICD", "defibrillator", "support devices"),
        ("CABG", "coronary bypass", "surgical changes"),
        ("pneumonectomy", "pneumonectomy", "surgical changes"),
        ("haemothorax", "hemothorax", "pleural effusion"),
        ("empyema", "empyema", "pleural effusion"),
        ("cavitation", "cavitary lesion", "lung lesion"),
    ],
)
def test_an_edit_is_not_renamed_to_something_that_it_is_not(name, said, label):
    triples = parse_triples([[name, "STATUS", "present"]])
    assert said in plain_sentence(triples[0].head, triples).lower()
    assert labels_from(triples) == {label: "present"}


@pytest.mark.parametrize("disease", ["tuberculosis", "abscess", "contusion", "ARDS", "pneumonitis", "bronchiectasis"])
def test_lung_disease_takes_back_clear_lungs(disease):
    triples = reconcile(parse_triples([["lung", "STATUS", "normal"], [disease, "STATUS", "present"]]))
    assert [triple.tail for triple in triples] == ["present"]
