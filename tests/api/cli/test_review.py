import json

import pytest
from typer.testing import CliRunner

from cxr_report.cli.main import app
from cxr_report.evaluation.reader_study.design import Errors, Vote
from cxr_report.evaluation.reader_study.store import ReaderStudy


def review(*arguments):
    return CliRunner().invoke(app, ["review", "study.db", "--summary", *arguments])


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("real", "base", "ours"):
        (tmp_path / f"{name}.csv").write_text(f"id,findings,impression\n007,Findings of {name}.,Normal.\n")


def answer_all(path, answers):
    study = ReaderStudy(path)
    for reader in ("ann", "bo"):
        for pair in study.design.pairs(reader):
            study.save(reader, pair, answers[pair.system])


def test_a_study_is_started_resumed_and_summarised(tmp_path):
    started = review("--references", "real.csv", "--predictions", "base.csv", "--predictions", "ours.csv")
    assert started.stdout == "No answers yet.\n"
    answer_all(tmp_path / "study.db", {"base": Errors(counts={"omission": 4}), "ours": Errors(counts={"omission": 3})})
    printed = review().stdout
    assert all(part in printed for part in ("ann: 2 of 2 pairs", "-25%", "Gwet's AC1: 1.00"))
    answer = {"counts": {"omission": 4}, "critical": {}}
    first = json.loads(review("--json").stdout)["answers"][0]
    assert first == {"reader": "ann", "study_id": "007", "system": "base", "answer": answer}


def test_votes_are_summarised(tmp_path):
    review("--references", "real.csv", "--predictions", "ours.csv", "--protocol", "preference")
    answer_all(tmp_path / "study.db", {"ours": Vote.EQUAL})
    assert "100%" in review().stdout


def test_missing_films_are_told_of_before_readers_start(tmp_path, monkeypatch):
    monkeypatch.setattr("cxr_report.spaces.serving.launch", lambda *given: None)
    (tmp_path / "real.csv").write_text("id,image,findings\n007,a.png;b.png,Clear lungs.\n")
    (tmp_path / "a.png").touch()
    review("--references", "real.csv", "--predictions", "ours.csv")
    assert "1 of 2 films are missing" in CliRunner().invoke(app, ["review", "study.db"]).stderr


def test_half_the_inputs_are_refused():
    result = review("--references", "real.csv")
    assert result.exit_code == 1
    assert "both --references and --predictions" in result.stderr


@pytest.mark.parametrize("protocol", ["errors", "preference"])
def test_systems_whose_files_share_a_name_are_told_apart(tmp_path, protocol):
    tables = [tmp_path / "experiments-of-the-autumn" / run / "drafts.csv" for run in ("base", "ours")]
    for table in tables:
        table.parent.mkdir(parents=True)
        (tmp_path / f"{table.parent.name}.csv").rename(table)
    review("--references", "real.csv", "--protocol", protocol, *(f"--predictions={table}" for table in tables))
    answer_all(tmp_path / "study.db", dict.fromkeys(map(str, tables), Errors() if protocol == "errors" else Vote.EQUAL))
    printed = review().stdout
    assert " base " in printed and " ours " in printed and "…" not in printed


def test_a_system_can_be_named_but_not_as_another_is(tmp_path):
    twice = review("--references", "real.csv", "--predictions", "ours.csv", "--predictions", "ours.csv")
    assert twice.exit_code == 1 and "same name" in twice.stderr
    review("--references", "real.csv", "--predictions", "old=base.csv", "--predictions", "ours.csv")
    assert ReaderStudy(tmp_path / "study.db").design.systems == ["old", "ours"]
