import pytest

from cxr_report import sample_path
from cxr_report.clinical.given import parse_triples
from cxr_report.clinical.schema import Status, Triple
from cxr_report.spaces.report.editing import Fact, _details, addable, apply_edits, doubt_word, menus

PRESENT = Fact(status="present")
DRAFTED = parse_triples(
    [
        ["pleural effusion", "STATUS", "uncertain"],
        ["pleural effusion", "LOCATED_AT", "left"],
        ["small", "MODIFY", "pleural effusion"],
        ["lung opacity", "SUGGESTIVE_OF", "pneumonia"],
        ["heart", "STATUS", "normal"],
    ]
)


def rows_of(edited):
    return edited.rows({"triples": edited.triples, "observations": {}})[0]


def about(subject, triples):
    return [" ".join(triple) for triple in triples if subject in triple]


@pytest.mark.parametrize("subject", ["pleural effusion", "pneumonia"])
def test_a_removed_finding_leaves_nothing_that_could_bring_it_back(subject):
    edited = apply_edits(DRAFTED, {subject: None})
    assert about(subject, parse_triples(edited.triples)) == [] and edited.removed == [subject]
    assert about("heart", edited.triples) == ["heart STATUS normal"]


def test_an_edit_replaces_all_that_was_said_and_an_absent_finding_has_no_details():
    edits = {"pleural effusion": Fact(status="present", side="right"), "pneumonia": Fact(status="absent", side="left")}
    triples = apply_edits(DRAFTED, edits).triples
    assert about("pleural effusion", triples) == [
        "pleural effusion STATUS present",
        "pleural effusion LOCATED_AT right",
    ]
    assert about("pneumonia", triples) == ["pneumonia STATUS absent"]


def test_a_row_set_as_it_was_changes_nothing():
    rows = rows_of(apply_edits(DRAFTED, {}))
    assert rows[0].fact == Fact(status="uncertain", side="left", size="small")
    assert not apply_edits(DRAFTED, {row.subject: row.fact for row in rows}).changed


def test_a_row_goes_where_the_pipeline_lets_a_finding_overrule_it(drafting):
    edits = {"cardiomegaly": PRESENT, "consolidation": PRESENT, "lung opacity": Fact(status="absent")}
    edited = apply_edits(DRAFTED, edits)
    rows, overruled = edited.rows(drafting({"images": [sample_path()], "triples": edited.request}))
    assert sorted(overruled) == ["heart normal", "lung opacity absent"] and edited.removed == []
    assert {row.subject for row in rows} == {"pleural effusion", "pneumonia", "cardiomegaly", "consolidation"}


def test_edited_facts_are_compared_with_the_earlier_report_afresh(drafting):
    study = {
        "observations": {"pleural effusion": 0.9, "pneumothorax": 0.01, "cardiomegaly": 0.9},
        "prior": "Cardiomegaly. Small left pneumothorax. No pleural effusion.",
    }
    own = drafting(study, thresholds=(limits := dict.fromkeys(study["observations"], (0.1, 0.5))))
    edits = {"pleural effusion": Fact(status="present", side="left"), "nodule": Fact(status="present", change="larger")}
    edited = apply_edits(list(map(Triple.from_list, own["triples"])), edits)
    text = drafting(study | {"triples": edited.request}, thresholds=limits)["findings"].lower()
    for words in ("new left pleural effusion", "again seen", "left pneumothorax is no longer seen", "larger"):
        assert words in text


@pytest.mark.parametrize(
    ("probability", "word"),
    [(0.1, "possible"), (0.2, "questionable"), (0.3, "possible"), (0.5, "probable"), (0.9, "possible")],
)
def test_only_the_models_own_doubt_is_graded(probability, word):
    draft = {"observations": {"edema": probability}, "thresholds": {"edema": 0.15}}
    assert (doubt_word("edema", draft), doubt_word("bulla", draft)) == (word, "possible")


def test_the_menus_offer_only_what_fits():
    assert set(menus("cardiomegaly", PRESENT)) == {"status", "size", "change"}
    assert set(menus("pacemaker", PRESENT)) == {"status", "side", "change"}
    assert set(menus("endotracheal tube", PRESENT)) == {"status", "change"}
    assert "large" in menus("pneumothorax", PRESENT)["size"] and "large" not in menus("edema", PRESENT)["size"]
    assert "middle lobe" not in menus("nodule", Fact(status="present", side="left"))["place"]
    assert menus("nodule", Fact(status="present", place="middle lobe"))["side"] == ["right"]
    assert menus("heart", Fact(status="normal")) == {}


def test_every_choice_gives_triples_that_the_pipeline_takes_and_reads_back_as_it_was_made():
    choices = addable()
    facts = [(name, Fact(status="normal")) for name in choices[Status.NORMAL]]
    for name in choices[Status.PRESENT]:
        for field, values in menus(name, PRESENT).items():
            facts += [(name, Fact(**{"status": "present", field: value})) for value in values]
    for name, fact in facts:
        edited = apply_edits([], {name: fact})
        (row,) = rows_of(edited)
        assert parse_triples(edited.triples) == edited.triples
        assert fact.model_dump(exclude_defaults=True).items() <= row.fact.model_dump().items()


def test_the_menus_file_uses_the_lexicons_words():
    for name, details in _details().items():
        offered = menus(name, PRESENT)
        assert offered and all(offered.get(field, []) == values for field, values in details.items()), name
