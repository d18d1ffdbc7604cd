import csv
import json
import os
import resource
import subprocess
import sys
import tracemalloc
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path

import pyarrow.parquet
import pytest
from openpyxl import load_workbook

from cxr_report.bulk.runner import Job, RunCounts, run_bulk
from cxr_report.bulk.sources import table_source
from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.tables import read_rows

FORMATS = ["jsonl", "csv", "tsv", "xlsx", "parquet"]


def source(tmp_path, findings=tuple("abcdefg")):
    with (tmp_path / "in.csv").open("w", newline="") as file:
        rows = ((f"{number:03}", text, "Jane Roe", "Jane Roe/1.dcm") for number, text in enumerate(findings))
        csv.writer(file).writerows([("id", "findings", "patient name", "image"), *rows])
    return table_source(tmp_path / "in.csv", ["findings"])


def job(seen=None, killed_at=None, **settings):
    def process(studies):
        for study in studies:
            if study.findings == killed_at:
                raise KeyboardInterrupt
            if study.findings == "bad":
                raise InputError(f"{study.images[0]} is truncated.")
            if study.findings == "bug":
                raise KeyError("Jane Roe")
        if seen is not None:
            seen.extend(study.findings for study in studies)
        return [{"text": study.findings, "not_assessed": ["edema", "fracture"]} for study in studies]

    return Job(
        **{"command": "echo", "load": lambda: process, "columns": ["text", "not_assessed"], "batch_size": 2} | settings
    )


def kill(tmp_path, output):
    with pytest.raises(KeyboardInterrupt):
        run_bulk(source(tmp_path), job(killed_at="e"), output)


def test_rows_go_to_standard_output_and_progress_to_standard_error(tmp_path, capsys):
    run_bulk(source(tmp_path, "a"), job())
    out, err = capsys.readouterr()
    assert json.loads(out) == {"id": "000", "text": "a", "not_assessed": ["edema", "fracture"]}
    assert "1/1" in err


def test_a_bad_study_fails_alone_and_names_no_patient(tmp_path, capsys):
    assert run_bulk(source(tmp_path, ["a", "bad", "bug", "d"]), job()) == RunCounts(studies=4, failed=2)
    out, err = capsys.readouterr()
    rows = [json.loads(line) for line in out.splitlines()]
    assert [row.get("text") for row in rows] == ["a", None, None, "d"]
    assert rows[1]["error"] == "in.csv, study 001: 1.dcm is truncated."
    assert "Jane" not in out + err


@pytest.mark.parametrize("kind", FORMATS)
def test_a_killed_run_resumes_without_repeats_or_losses(tmp_path, kind):
    output, seen = tmp_path / f"out.{kind}", []
    kill(tmp_path, output)
    assert run_bulk(source(tmp_path), job(seen), output) == RunCounts(studies=7)
    assert seen == list("efg")
    assert [(row["id"], row["text"]) for row in read_rows(output)] == [(f"00{n}", t) for n, t in enumerate("abcdefg")]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", output.name]


def test_results_are_written_as_they_come_and_torn_lines_are_mended(tmp_path):
    output = tmp_path / "out.jsonl"
    kill(tmp_path, output)
    assert [row["text"] for row in read_rows(output)] == list("abcd")
    for path in [output, *tmp_path.glob("*.partial/*.jsonl")]:
        path.write_bytes(path.read_bytes()[:-9])
    run_bulk(source(tmp_path), job(), output)
    assert [row["text"] for row in read_rows(output)] == list("abcdefg")


@pytest.mark.parametrize(
    ("findings", "settings", "cause"),
    [("abcdefX", {}, "input"), ("abcdefg", {"command": "x"}, "command"), ("abcdefg", {"options": {"a": 1}}, "options")],
)
def test_another_run_does_not_resume(tmp_path, findings, settings, cause):
    output = tmp_path / "out.jsonl"
    kill(tmp_path, output)
    with pytest.raises(InputError, match=f"differs in its {cause}"):
        run_bulk(source(tmp_path, findings), job(**settings), output)
    run_bulk(source(tmp_path, findings), job(**settings), output, overwrite=True)
    assert [row["text"] for row in read_rows(output)] == list(findings)


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
@pytest.mark.parametrize("unfinished", [False, True])
def test_nothing_is_overwritten_unasked(tmp_path, kind, unfinished):
    output = tmp_path / f"out.{kind}"
    if unfinished:
        kill(tmp_path, output)
    output.write_text("mine")
    with pytest.raises(InputError, match=output.name):
        run_bulk(source(tmp_path), job(), output)
    assert output.read_text() == "mine"


def test_overwrite_spares_the_input_and_waits_for_the_model(tmp_path):
    with pytest.raises(InputError, match="is the input"):
        run_bulk(source(tmp_path), job(), tmp_path / "in.csv", overwrite=True)
    output = tmp_path / "out.csv"
    output.write_text("mine")
    with pytest.raises(FileNotFoundError):
        run_bulk(source(tmp_path), job(load=(tmp_path / "model").read_bytes), output, overwrite=True)
    assert output.read_text() == "mine"


def test_two_runs_cannot_share_an_output(tmp_path):
    output = tmp_path / "out.csv"
    with pytest.raises(InputError, match="Another run"):
        run_bulk(source(tmp_path), job(load=lambda: run_bulk(source(tmp_path), job(), output)), output)


def test_spreadsheets_hold_readable_text_and_no_formula(tmp_path):
    texts = ["=1+1", "@SUM(A1)", "-2", "+3\x07"]
    for name in ("out.csv", "out.xlsx"):
        run_bulk(source(tmp_path, texts), job(), tmp_path / name)
    with (tmp_path / "out.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["text"] for row in rows] == ["'=1+1", "'@SUM(A1)", "'-2", "'+3"]
    assert rows[0] == {"id": "000", "text": "'=1+1", "Not assessed": "edema; fracture", "error": ""}
    sheet = load_workbook(tmp_path / "out.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet[2][:3]] == [
        ("000", "s"),
        ("=1+1", "s"),
        ("edema; fracture", "s"),
    ]


def test_memory_is_flat(tmp_path):
    peaks = []
    for count in (100, 1000):
        studies = source(tmp_path, ["clear " * 400] * count)
        tracemalloc.start()
        run_bulk(studies, job(batch_size=16), tmp_path / f"{count}.jsonl")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] - peaks[0] < 500_000  # The extra text alone is over 2 MB.


def test_two_processes_share_the_rest_of_a_killed_run(tmp_path):
    kill(tmp_path, tmp_path / "out.jsonl")
    (tmp_path / "run.py").write_text(
        "import os, pathlib\n"
        "from cxr_report.bulk.runner import Job, run_bulk\n"
        "from cxr_report.bulk.sources import table_source\n"
        "process = lambda studies: [{'text': study.findings, 'rank': os.environ['RANK']} for study in studies]\n"
        "source = table_source(pathlib.Path('in.csv'), ['findings'])\n"
        "run_bulk(source, Job('echo', lambda: process, ['text']), pathlib.Path('out.jsonl'))\n"
    )
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc_per_node=2", "--master_addr=127.0.0.1"]
    rendezvous = ["--rdzv_backend=c10d", "--rdzv_endpoint=127.0.0.1:0", "--local_addr=127.0.0.1"]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
    subprocess.run([*torchrun, *rendezvous, "run.py"], cwd=tmp_path, env=environment, check=True)
    rows = list(read_rows(tmp_path / "out.jsonl"))
    assert [row["text"] for row in rows] == list("abcdefg")
    assert [row.get("rank") for row in rows] == [None] * 4 + ["0", "1", "0"]


@pytest.mark.parametrize("kind", FORMATS)
def test_only_failed_and_mended_studies_are_done_again(tmp_path, kind):
    output, seen = tmp_path / f"out.{kind}", []
    assert run_bulk(source(tmp_path, ["a", "bad", "c", "d"]), job(), output) == RunCounts(studies=4, failed=1)
    assert run_bulk(source(tmp_path, ["a", "bad", "c", "d"]), job(seen), output) == RunCounts(studies=4, failed=1)
    with pytest.raises(KeyboardInterrupt):
        run_bulk(source(tmp_path, "abcXe"), job(killed_at="b"), output)
    assert [row.get("text", "") for row in read_rows(output)] == ["a", "", "c", "d"]
    assert run_bulk(source(tmp_path, "abcXe"), job(seen), output) == RunCounts(studies=5)
    assert seen == list("bXe")
    assert [row["text"] for row in read_rows(output)] == list("abcXe")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", output.name]


def test_a_study_that_cannot_be_extended_keeps_its_result_and_fails_alone(tmp_path, capsys):
    run_bulk(source(tmp_path, "ab"), job(extend=lambda study, result: {"a": {"file": "a.dcm"}}[result["text"]]))
    good, bad = map(json.loads, capsys.readouterr().out.splitlines())
    assert (good["file"], bad["text"]) == ("a.dcm", "b")
    assert "unexpected KeyError" in bad["error"] and "error" not in good


def test_a_film_replaced_in_place_is_read_again(tmp_path):
    (tmp_path / "Jane Roe").mkdir()
    (film := tmp_path / "Jane Roe" / "1.dcm").write_text("one")
    run_bulk(source(tmp_path, ["a", "bad"]), job(), tmp_path / "out.csv")
    film.write_text("another")
    run_bulk(source(tmp_path, ["a", "bad"]), job(seen := []), tmp_path / "out.csv")
    assert seen == ["a"]


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_film_replaced_after_a_kill_is_read_again(tmp_path, kind):
    def films(killed_at=None):
        def process(studies):
            if studies[0].id == killed_at:
                raise KeyboardInterrupt
            seen.extend(study.id for study in studies)
            return [{"text": Path(study.images[0]).read_text()} for study in studies]

        return Job("read", lambda: process, ["text"], batch_size=1)

    for name in "abc":
        (tmp_path / name).write_text("old")
    (table := tmp_path / "in.csv").write_text("id,image\n1,a\n2,b\n3,c\n")
    output, seen = tmp_path / f"out.{kind}", []
    with pytest.raises(KeyboardInterrupt):
        run_bulk(table_source(table, ["image"]), films(killed_at="3"), output)
    (tmp_path / "a").write_text("newer")
    run_bulk(table_source(table, ["image"]), films(), output)
    assert seen == list("1213")
    assert [row["text"] for row in read_rows(output)] == ["newer", "old", "old"]


def test_trying_again_replaces_no_other_results_and_no_notes(tmp_path):
    output = tmp_path / "out.csv"
    run_bulk(source(tmp_path, ["a", "bad", "c"]), job(), output)
    with pytest.raises(InputError, match="differs in its input"):
        run_bulk(source(tmp_path, "xyz"), job(), output)
    output.write_text(noted := output.read_text() + "my note")
    with pytest.raises(InputError, match="changed by something else"):
        run_bulk(source(tmp_path, "abc"), job(), output)
    assert output.read_text() == noted
    output.unlink()
    assert run_bulk(source(tmp_path, "xyz"), job(), output) == RunCounts(studies=3)


@pytest.mark.parametrize("kind", FORMATS)
def test_a_full_disk_gives_a_message_and_loses_nothing(tmp_path, kind):
    texts, output, seen = [letter * 300 for letter in "abcdefg"], tmp_path / f"out.{kind}", []
    studies, limits = source(tmp_path, texts), resource.getrlimit(resource.RLIMIT_FSIZE)

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1500, limits[1]))
        return job().load()

    try:
        with pytest.raises(InputError, match=r"disk is full.*repeat the command"), redirect_stderr(StringIO()):
            run_bulk(studies, job(load=fill_the_disk), output)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    run_bulk(studies, job(seen), output)
    assert seen == texts[3:]
    assert [row["text"] for row in read_rows(output)] == texts


def test_numbers_get_columns_that_sort_as_numbers(tmp_path):
    scored = job(numbers=lambda row: {"score": 0.0125, "blank": None} if "text" in row else {})
    for kind in ("csv", "xlsx", "parquet"):
        run_bulk(source(tmp_path, ["bad", "a"]), scored, tmp_path / f"out.{kind}")
    assert [(row["score"], row["blank"]) for row in read_rows(tmp_path / "out.csv")] == [("", ""), ("0.0125", "")]
    assert [cell.value for cell in load_workbook(tmp_path / "out.xlsx").active["D"]] == ["score", None, 0.0125]
    assert pyarrow.parquet.read_table(tmp_path / "out.parquet")["score"].to_pylist() == [None, 0.0125]
