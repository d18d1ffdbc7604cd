import json
import sys

import pytest
import spacy

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.radgraph import RadGraphAnnotator, merge_entities
from cxr_report.clinical.radgraph.file_format import Graph

PACKAGE_LABELS = {
    "ANAT-DP": "Anatomy::definitely present",
    "OBS-DP": "Observation::definitely present",
    "OBS-DA": "Observation::definitely absent",
    "OBS-U": "Observation::uncertain",
}


def graph(text, *entities):
    """Each entity is "word label relation:word ...", and its word occurs once in the text."""
    words, found = text.split(), {}
    for entity in entities:
        word, label, *relations = entity.split()
        index = words.index(word)
        found[word] = {"tokens": word, "label": label, "start_ix": index, "end_ix": index}
        found[word]["relations"] = [relation.split(":") for relation in relations]
    return {"text": text, "entities": found}


TUBE = graph("Left enteric tube", "Left ANAT-DP", "enteric OBS-DP modify:tube", "tube OBS-DP located_at:Left")
NO_EFFUSION = graph("No pleural effusion .", "pleural ANAT-DP", "effusion OBS-DA located_at:pleural")


@pytest.fixture
def annotator(tmp_path):
    def build(graphs, model=None):
        path = tmp_path / "radgraph.json"
        path.write_text(json.dumps(graphs))
        return RadGraphAnnotator(path, scispacy_model=model)

    return build


def said(triples):
    return {" ".join(triple) for triple in triples}


@pytest.fixture
def scispacy_with():
    """scispaCy's real tokenizer, with an entity ruler in place of a trained recogniser."""
    tokenizers = pytest.importorskip("scispacy.custom_tokenizer", reason="needs the scispacy extra")

    def build(*entities):
        nlp = spacy.blank("en")
        nlp.tokenizer = tokenizers.combined_rule_tokenizer(nlp)
        nlp.add_pipe("entity_ruler").add_patterns([{"label": "ENTITY", "pattern": entity} for entity in entities])
        return nlp

    return build


@pytest.mark.parametrize("labels", [{}, PACKAGE_LABELS], ids=["original", "package"])
@pytest.mark.parametrize(
    ("report", "expected"),
    [
        (NO_EFFUSION, {"pleural effusion STATUS absent"}),
        (TUBE, {"enteric tube STATUS present", "enteric tube LOCATED_AT left"}),
        (
            graph("opacity suggests pneumonia", "opacity OBS-DP suggestive_of:pneumonia", "pneumonia OBS-U"),
            {"lung opacity STATUS present", "lung opacity SUGGESTIVE_OF pneumonia", "pneumonia STATUS uncertain"},
        ),
        (
            graph(
                "old left rib fracture",
                "old OBS-DP modify:fracture",
                "left ANAT-DP modify:rib",
                "rib ANAT-DP",
                "fracture OBS-DP located_at:rib",
            ),
            {"fracture STATUS present", "fracture LOCATED_AT left", "fracture LOCATED_AT rib", "old MODIFY fracture"},
        ),
        (
            graph(
                "heart is mildly enlarged",
                "heart ANAT-DP",
                "mildly OBS-DP modify:enlarged",
                "enlarged OBS-DP located_at:heart",
            ),
            {"cardiomegaly STATUS present", "mild MODIFY cardiomegaly"},
        ),
        (
            graph(
                "heart size is normal", "heart ANAT-DP", "size ANAT-DP modify:heart", "normal OBS-DP located_at:heart"
            ),
            {"heart STATUS normal"},
        ),
        (graph("edema is unchanged", "edema OBS-DP", "unchanged OBS-DP modify:edema"), {"edema STATUS present"}),
        (graph("no new edema", "new OBS-DA modify:edema", "edema OBS-DA"), {"edema STATUS absent"}),
        (graph("edema has resolved", "edema OBS-DP", "resolved OBS-DP modify:edema"), {"edema STATUS absent"}),
        (
            graph("pericardial effusion", "pericardial ANAT-DP", "effusion OBS-DP located_at:pericardial"),
            {"pericardial effusion STATUS present"},
        ),
        (
            graph("edema in pneumonia", "edema OBS-DP located_at:pneumonia", "pneumonia OBS-U"),
            {"edema STATUS present", "pneumonia STATUS uncertain"},
        ),
    ],
)
def test_graphs_become_triples_of_the_schema(annotator, labels, report, expected):
    entities = {
        key: entity | {"label": labels.get(entity["label"], entity["label"])}
        for key, entity in report["entities"].items()
    }
    assert said(annotator({"a": report | {"entities": entities}}).triples("a", "")) == expected


def test_measurement_labels_are_read(annotator):
    report = graph("5mm nodule", "5mm OBS-DP modify:nodule", "nodule OBS-DP")
    report["entities"]["5mm"]["label"] = "Observation::measurement::definitely present"
    assert said(annotator({"a": report}).triples("a", "")) == {"nodule STATUS present"}


def test_a_wider_entity_takes_the_outside_relations_and_loses_the_inner_ones():
    left, tube = merge_entities(Graph.model_validate(TUBE), wider=[(5, 17)])
    assert (left.text, tube.text) == ("Left", "enteric tube")
    assert tube.edges == [("LOCATED_AT", left)]


@pytest.mark.parametrize(
    ("report", "entity", "expected"),
    [
        (
            graph("pulmonary vascular engorgement", "vascular ANAT-DP", "engorgement OBS-DP located_at:vascular"),
            "pulmonary vascular engorgement",
            {"vascular congestion STATUS present"},
        ),
        (graph("An enteric tube", "tube OBS-DP"), "enteric tube", {"enteric tube STATUS present"}),
        (
            graph("Mild bibasilar atelectasis", "atelectasis OBS-U"),
            "bibasilar atelectasis",
            {"atelectasis STATUS uncertain", "atelectasis LOCATED_AT bilateral", "atelectasis LOCATED_AT base"},
        ),
        (
            graph("No large effusion", "large OBS-DP modify:effusion", "effusion OBS-DA"),
            "large effusion",
            {"pleural effusion STATUS absent"},
        ),
        (
            graph("Asked about pleural effusion ( PEF ) . No PEF .", "PEF OBS-DA"),
            "PEF",
            {"pleural effusion STATUS absent"},
        ),
    ],
)
def test_scispacy_entities_are_merged_and_split_and_abbreviations_resolved(
    annotator, scispacy_with, report, entity, expected
):
    assert said(annotator({"a": report}, scispacy_with(entity)).triples("a", "")) == expected


def test_the_test_set_is_read_as_its_first_radiologist_labelled_it(annotator):
    labellers = {"labeler_1": {"entities": NO_EFFUSION["entities"]}, "labeler_2": {"entities": {}}}
    nested = annotator({"a": {"text": NO_EFFUSION["text"], "data_split": "test", **labellers}}).triples("a", "")
    assert "pleural effusion STATUS absent" in said(nested)


def test_a_scispacy_model_loads_from_its_folder(annotator, scispacy_with, tmp_path):
    scispacy_with("enteric tube").to_disk(tmp_path / "model")
    triples = annotator({"a": graph("An enteric tube", "tube OBS-DP")}, tmp_path / "model").triples("a", "")
    assert said(triples) == {"enteric tube STATUS present"}


def test_a_missing_model_says_how_to_install_it(annotator, scispacy_with):
    with pytest.raises(InputError, match=r"en_core_sci_missing is not installed.*pip install"):
        annotator({}, "en_core_sci_missing")


def test_missing_scispacy_names_the_extra(annotator, monkeypatch):
    monkeypatch.setitem(sys.modules, "scispacy.abbreviation", None)
    with pytest.raises(InputError, match=r"Python 3.11 or 3.12.*\[scispacy\]"):
        annotator({}, "en_core_sci_scibert")


def test_reports_are_found_by_mimic_id_or_by_text(annotator):
    found = annotator({"p10/p10000032/s50414267.txt": NO_EFFUSION})
    for study_id, text in [("50414267", ""), ("s50414267", ""), ("other", "NO PLEURAL\nEFFUSION.")]:
        assert said(found.triples(study_id, text)) == {"pleural effusion STATUS absent"}
    with pytest.raises(InputError, match="no annotation of this report"):
        found.triples("other", "Edema.")


def test_the_packages_numbering_is_not_taken_for_study_ids(annotator):
    triples = annotator({"0": NO_EFFUSION, "1": TUBE}).triples("1", "No pleural effusion.")
    assert said(triples) == {"pleural effusion STATUS absent"}


@pytest.mark.parametrize(
    ("graphs", "cause"),
    [
        ([], "should be an object"),
        ({"a": {"text": "Smith"}}, "a > entities"),
        ({"a": graph("Smith edema", "edema PERSON")}, "not a RadGraph label"),
        ({"a": graph("Smith edema", "edema OBS-DP modify:9")}, "does not exist"),
        ({"a": graph("Smith edema", "edema OBS-DP") | {"text": "Smith"}}, "outside the text"),
    ],
)
def test_a_faulty_file_is_refused_without_quoting_the_report(annotator, graphs, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        annotator(graphs)
    assert "Smith" not in str(refusal.value)
