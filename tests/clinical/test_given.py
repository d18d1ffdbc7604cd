import pytest

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.facts import Certainty
from cxr_report.clinical.given import facts_from, parse_triples, prior_facts, triples_of, with_changes
from cxr_report.clinical.labels import labels_from
from cxr_report.clinical.phrasing import Phrasing
from cxr_report.clinical.triples import contradictions, reconcile, sides

EFFUSION = "pleural effusion"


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
        ([["8 mm", "MODIFY", "heart"]], "does not fit"),
        ([["8 furlongs", "MODIFY", "nodule"]], "is not in the lexicon"),
        ([["nodule", "MODIFY", "8 mm"]], "Write `8 mm MODIFY nodule`"),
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
    assert said in Phrasing().sentences(facts_from(triples))[0].text.lower()
    assert labels_from(triples) == {label: "present"}


@pytest.mark.parametrize("disease", ["tuberculosis", "abscess", "contusion", "ARDS", "pneumonitis", "bronchiectasis"])
def test_lung_disease_takes_back_clear_lungs(disease):
    triples = reconcile(parse_triples([["lung", "STATUS", "normal"], [disease, "STATUS", "present"]]))
    assert [triple.tail for triple in triples] == ["present"]


@pytest.mark.parametrize(
    ("modifier", "details"),
    [
        ("8 mm", {"measurements": (8,), "certainty": Certainty.PRESENT}),
        ("1.5 CM", {"measurements": (15,)}),
        ("12 x 8 mm", {"measurements": (12, 8)}),
        ("new", {"change": "new", "certainty": Certainty.PRESENT}),
        ("increased", {"change": "larger"}),
        ("smaller", {"change": "smaller"}),
        ("Unchanged", {"change": "stable"}),
        ("resolved", {"change": "resolved", "certainty": Certainty.ABSENT}),
        ("probable", {"certainty": Certainty.PROBABLE}),
        ("questionable", {"certainty": Certainty.QUESTIONABLE}),
    ],
)
def test_a_modifier_may_be_a_size_a_change_or_a_doubt(modifier, details):
    (fact,) = facts_from(parse_triples([[modifier, "MODIFY", "nodule"]]))
    assert (fact.name, fact.modifiers) == ("nodule", ())
    assert {field: getattr(fact, field) for field in details} == details


def test_sizes_and_changes_survive_a_trip_through_triples():
    triples = triples_of(annotate("New 1.2 x 0.8 cm left nodule.").facts)
    (fact,) = facts_from(parse_triples([triple.as_list() for triple in triples]))
    assert (fact.name, fact.side, fact.measurements, fact.change) == ("nodule", "left", (12, 8), "new")


def test_what_has_resolved_cannot_be_present():
    assert contradictions(parse_triples([["resolved", "MODIFY", EFFUSION], [EFFUSION, "STATUS", "present"]]))


@pytest.mark.parametrize(
    ("earlier", "now", "told"),
    [
        ("No pleural effusion.", "Left effusion.", "New left effusion."),
        ("The lungs are clear.", "Right upper lobe nodule.", "New right upper lobe nodule."),
        ("Small left effusion.", "Large left effusion.", "Persistent large left effusion."),
        ("Left effusion.", "No effusion.", "Resolved left pleural effusion."),
        ("Left effusion. No right effusion.", "Right effusion.", "New right effusion."),
        # Silence, then or now, shows no change.
        ("The heart is normal.", "Left effusion.", "Left effusion."),
        ("No acute disease.", "Left nodule.", "Left nodule."),
        ("No new effusion.", "Left effusion.", "Left effusion."),
        ("Left effusion.", "Bilateral effusions.", "Bilateral effusions."),
        ("Left effusion.", "Cardiomegaly.", "Cardiomegaly."),
        ("Pulmonary fibrosis.", "The lungs are clear.", ""),
        ("Left effusion.", "Increased left effusion.", "Increased left effusion."),
    ],
)
def test_only_the_changes_that_an_earlier_report_shows_are_told(earlier, now, told):
    facts = with_changes(annotate(now).facts, prior_facts(earlier))
    news = [fact for fact in facts if fact.is_positive or fact.change]
    assert " ".join(line.text for line in Phrasing().items(news)) == told


def test_an_earlier_reports_history_is_not_its_findings():
    earlier = prior_facts("HISTORY: Pneumothorax.\nFINDINGS: Left effusion.\nIMPRESSION: Cardiomegaly.")
    assert [fact.name for fact in earlier] == [EFFUSION, "cardiomegaly"]


def test_an_earlier_draft_gives_its_triples_or_else_its_text():
    draft = {"findings": "Left effusion.", "triples": [["edema", "STATUS", "present"]]}
    assert [fact.name for fact in prior_facts(draft)] == ["edema"]
    assert [fact.name for fact in prior_facts(draft | {"triples": []})] == [EFFUSION]
    with pytest.raises(InputError, match="`prior` must be"):
        prior_facts(["Left effusion."])
