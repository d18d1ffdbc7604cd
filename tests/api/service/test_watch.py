import time
from datetime import date
from io import BytesIO
from types import SimpleNamespace

import pytest
from dicomweb_client import DICOMwebClient
from pydicom import Dataset, dcmread
from typer.testing import CliRunner

from cxr_report import to_dicom_sr
from cxr_report.cli import service
from cxr_report.cli.main import app
from cxr_report.service import archive, watcher


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Time passes only in the command's sleeps. Each of them first takes one of `steps`, if there are any."""

    def sleep(seconds):
        if clock.steps:
            clock.steps.pop(0)()
        clock.now += seconds

    clock = SimpleNamespace(now=time.time(), steps=[], sleep=sleep, time=lambda: clock.now)
    monkeypatch.setattr(service, "time", clock)
    monkeypatch.setattr(watcher, "time", clock)
    return clock


@pytest.fixture
def watch(orthanc, drafting, tmp_path, monkeypatch):
    """Runs the command, and gives its log."""
    monkeypatch.setattr(service, "load_pipeline", lambda *chosen, **options: drafting)
    monkeypatch.setattr(service, "_tried", lambda drafting: drafting)
    monkeypatch.setattr(archive, "PAGE", 2)
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def run(*options, state="state", exit_code=0):
        result = CliRunner().invoke(app, ["watch", orthanc.dicomweb, "--state", str(tmp_path / state), *options])
        assert result.exit_code == exit_code and "Roe" not in result.output, result.output
        return result.stderr

    return run


@pytest.fixture
def send(orthanc, chest):
    def send(study, **tags):
        usual = {"StudyInstanceUID": f"1.2.{study}", "PatientID": f"P{study}", "StudyDate": f"{date.today():%Y%m%d}"}
        return orthanc("instances", chest(**usual | tags))["ID"]

    return send


def reports(orthanc):
    """Each study's SRs, the earliest first."""
    found = {}
    files = [dcmread(BytesIO(orthanc(f"instances/{name}/file"))) for name in orthanc("instances")]
    for report in sorted((file for file in files if file.Modality == "SR"), key=lambda file: file.InstanceNumber):
        found.setdefault(int(report.StudyInstanceUID.split(".")[-1]), []).append(report)
    return found


def cited(sequence):
    series = sequence[0].ReferencedSeriesSequence
    return {instance.ReferencedSOPInstanceUID for each in series for instance in each.ReferencedSOPSequence}


def test_it_starts_from_now_unless_given_a_date(orthanc, watch, send):
    send(1), send(2, StudyDate="20200102"), send(3, StudyDate="20191231")
    assert orthanc.dicomweb in watch("--once").splitlines()[0] and not reports(orthanc)
    send(4)
    watch("--once")
    assert reports(orthanc).keys() == {4}
    watch("--once", "--since", "2020-01-01")
    assert {study: [each.PatientID for each in found] for study, found in reports(orthanc).items()} == {
        study: [f"P{study}"] for study in (1, 2, 4)
    }


def test_only_a_change_of_films_gives_a_report_that_replaces_the_last(orthanc, watch, send, clock):
    options = ("--once", "--since", "2020-01-01")
    send(1, SOPInstanceUID="1.9.1", SeriesInstanceUID="1.8")
    watch(*options)
    send(1, SOPInstanceUID="1.9.1", SeriesInstanceUID="1.8")
    assert "Study" not in watch(*options)
    late = send(1, SOPInstanceUID="1.9.2")
    watch(*options), watch(*options)
    orthanc(f"instances/{late}", method="DELETE")
    send(1, BodyPartExamined="KNEE")  # It is set aside, and leaves the study as large as it was.
    clock.now += 600
    watch(*options)
    assert "has its report already" in watch(*options, state="lost")
    first, second, third = reports(orthanc)[1]
    evidence = [cited(each.CurrentRequestedProcedureEvidenceSequence) for each in (first, second, third)]
    assert evidence == [{"1.9.1"}, {"1.9.1", "1.9.2"}, {"1.9.1"}]
    assert cited(second.PredecessorDocumentsSequence) == {first.SOPInstanceUID}
    assert cited(third.PredecessorDocumentsSequence) == {second.SOPInstanceUID}


def test_it_replaces_no_report_but_its_own(orthanc, watch, send, drafting):
    film = orthanc(f"instances/{send(1)}/file")
    to_dicom_sr(drafting(film) | {"impression": "Edited."}, film).save_as(edited := BytesIO())
    orthanc("instances", edited.getvalue())
    watch("--once", "--since", "2020-01-01")
    assert ["PredecessorDocumentsSequence" in report for report in reports(orthanc)[1]] == [False, False]


def test_a_refused_study_is_logged_once_and_the_rest_go_on(orthanc, watch, send):
    send(1, PatientAge="007Y"), send(2, Modality="CT"), send(3), send(4), send(4, PatientID="P5")
    log = watch("--once", "--since", "2020-01-01")
    refusals = dict(line.split("Study ")[1].split(": refused: ") for line in log.splitlines() if "refused:" in line)
    assert refusals.keys() == {"1.2.1", "1.2.4"} and "child" in refusals["1.2.1"] and "two pat" in refusals["1.2.4"]
    assert reports(orthanc).keys() == {3} and "Study" not in watch("--once", "--since", "2020-01-01")


def test_it_waits_for_quiet_and_for_an_archive_that_is_away(orthanc, watch, send, clock, monkeypatch):
    def away(*arguments, **options):
        raise archive.requests.ConnectionError

    def stop():
        raise KeyboardInterrupt

    with monkeypatch.context() as outage:
        clock.steps = [
            lambda: send(1),
            lambda: send(1),
            lambda: outage.setattr(DICOMwebClient, "search_for_studies", away),
            outage.undo,
            stop,
        ]
        assert "cannot be reached" in watch(exit_code=130)
    (report,) = reports(orthanc)[1]
    assert len(cited(report.CurrentRequestedProcedureEvidenceSequence)) == 2


def test_a_report_that_the_archive_drops_is_sent_again_but_not_for_ever(orthanc, watch, send, clock, monkeypatch):
    def stop():
        raise KeyboardInterrupt

    def leap():
        clock.now += 10**6

    send(1)
    with monkeypatch.context() as dropping:
        dropping.setattr(DICOMwebClient, "store_instances", lambda *sent: Dataset())
        dropping.setattr(watcher, "LOOKS", 3)
        clock.steps = [*[leap] * 6, stop]
        log = watch("--since", "2020-01-01", exit_code=130)
        assert (log.count("does not list the report"), log.count("given up")) == (3, 1)
        assert "Run it again" in watch("--once", exit_code=1)
    watch("--once")
    assert len(reports(orthanc)[1]) == 1


def test_an_archives_own_short_pages_are_followed_and_one_that_cannot_page_is_told(orthanc, watch, send, monkeypatch):
    def search(client, limit, offset, **query):
        return real(client, limit=1, offset=offset if pages else 0, **query)

    real, pages = DICOMwebClient.search_for_studies, False
    monkeypatch.setattr(DICOMwebClient, "search_for_studies", search)
    send(1), send(2), send(3)
    assert "ignores `offset`" in watch("--once", "--since", "2020-01-01", exit_code=1)
    pages = True
    watch("--once", "--since", "2020-01-01")
    assert reports(orthanc).keys() == {1, 2, 3}


def test_a_state_file_that_is_in_use_damaged_or_newer_is_refused(watch, tmp_path):
    with watcher.open_state(tmp_path / "state") as state:
        assert "Another watcher" in watch("--once", exit_code=1)
        state.execute("INSERT INTO watch VALUES (2, '2020-01-01')")
    assert "format version 2" in watch("--once", exit_code=1)
    (tmp_path / "notes").write_text("Not a database.")
    assert "cannot be used as the state file" in watch("--once", state="notes", exit_code=1)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("127.0.0.1:{port}", "DICOMweb root"),
        ("http://jane:Roe@127.0.0.1:{port}/dicom-web", ".netrc"),
        ("http://127.0.0.1:{port}/wrong", "HTTP 404"),
    ],
)
def test_a_wrong_url_is_told_at_once(orthanc, free_port, tmp_path, url, cause):
    result = CliRunner().invoke(app, ["watch", url.format(port=free_port), "--state", str(tmp_path / "state")])
    assert result.exit_code == 1 and cause in result.stderr and "Roe" not in result.stderr
