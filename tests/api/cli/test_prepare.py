import json

from typer.testing import CliRunner

from cxr_report.cli.main import app
from cxr_report.datasets_scripts.prepared import load_prepared


def prepare(folder, *options):
    (folder / "table.csv").write_text("id,findings,split\n1,Left pleural effusion.,test\n2,,train\n")
    arguments = ["prepare", "table", str(folder / "table.csv"), "--output", str(folder / "data"), *options]
    return CliRunner().invoke(app, arguments)


def test_it_says_what_was_left_out_and_why(tmp_path):
    assert "1  no findings and no impression" in prepare(tmp_path).stdout
    assert ("pleural effusion", "LOCATED_AT", "left") in load_prepared(tmp_path / "data")["test"][0].triples
    assert prepare(tmp_path).exit_code == 1
    assert prepare(tmp_path, "--overwrite").exit_code == 0


def test_an_option_of_another_source_is_refused_not_ignored(tmp_path):
    assert "`split` column" in prepare(tmp_path, "--splits", "splits.csv").stderr


def test_radgraph_takes_the_built_in_annotators_place(tmp_path, monkeypatch):
    asked_for = []
    monkeypatch.setattr("cxr_report.clinical.radgraph.triples.load_scispacy", asked_for.append)
    entity = {"tokens": "pleural effusion", "label": "OBS-U", "start_ix": 1, "end_ix": 2, "relations": []}
    (tmp_path / "graph.json").write_text(
        json.dumps({"1": {"text": "Left pleural effusion .", "entities": {"1": entity}}})
    )
    prepare(tmp_path, "--radgraph", str(tmp_path / "graph.json"), "--scispacy-model", "en_core_sci_sm")
    assert load_prepared(tmp_path / "data")["test"][0].triples == (("pleural effusion", "STATUS", "uncertain"),)
    assert asked_for == ["en_core_sci_sm"]
