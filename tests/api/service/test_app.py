import asyncio
import json
from base64 import b64encode
from io import BytesIO
from threading import Event

import httpx
import pytest
from fastapi.testclient import TestClient
from pydicom import dcmread
from typer.testing import CliRunner

from cxr_report import InputError, audit_report, sample_path, to_dicom_sr
from cxr_report.cli import main
from cxr_report.service import app as service
from cxr_report.service.app import create_app

HERE = "http://127.0.0.1"
FINDINGS = "Small left pleural effusion. No pneumothorax."


def as_json(value):
    return json.loads(json.dumps(value))


def echo(studies, **options):
    return [{"study": study | {"images": len(study["images"] or ())}, "options": options} for study in studies]


@pytest.fixture(scope="module")
def client():
    """The app as the command builds it."""
    served = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("uvicorn.run", lambda app, **settings: served.update(settings, app=app))
        assert CliRunner().invoke(main.app, ["serve"], catch_exceptions=False).exit_code == 0
    assert (served["host"], served["access_log"]) == ("127.0.0.1", False)
    return TestClient(served["app"], HERE)


def test_a_form_and_json_give_the_pipelines_draft(client, drafting, chest):
    film = chest()
    expected = as_json(drafting({"images": [film], "indication": "Cough"}))
    assert client.post("/draft", files={"images": ("Roe.dcm", film)}, data={"indication": "Cough"}).json() == expected
    assert client.post("/draft", json={"images": [b64encode(film).decode()], "indication": "Cough"}).json() == expected


def test_a_draft_comes_as_an_sr_or_fhir_on_request(client, drafting, chest):
    files = {"images": (film := chest())}
    report = dcmread(BytesIO(client.post("/draft?format=dicom-sr", files=files).content))
    assert (report.PatientName, report.SOPInstanceUID) == ("Roe^Jane", to_dicom_sr(drafting(film), film).SOPInstanceUID)
    assert client.post("/draft", files=files, data={"format": "fhir"}).json()["resourceType"] == "DiagnosticReport"


def test_the_text_routes_answer_as_the_commands_do(client):
    for route, key in (("impression", "findings"), ("annotate", "text")):
        printed = CliRunner().invoke(main.app, [route, "--json"], input=FINDINGS).stdout
        assert client.post(f"/{route}", json={key: FINDINGS}).json() == json.loads(printed)
    audit = client.post("/audit", json={"findings": FINDINGS, "impression": "Right effusion."}).json()
    assert audit["flags"] and audit == as_json(audit_report(FINDINGS, "Right effusion.").as_dict())


def test_it_describes_itself(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths) == {"/health", "/draft", "/impression", "/annotate", "/audit"}
    assert "$ref" not in json.dumps(paths)  # It would lead nowhere, as the bodies' schemas are not components.
    assert "images" in paths["/draft"]["post"]["requestBody"]["content"]["multipart/form-data"]["schema"]["properties"]


AS_JSON = {"headers": {"Content-Type": "application/json"}}


@pytest.mark.parametrize(
    ("route", "sent", "status", "cause"),
    [
        ("draft", {"json": {"images": [str(sample_path())]}}, 422, "No path or URL"),
        ("draft", {"json": {"images": [f"{HERE}/Roe.dcm"]}}, 422, "No path or URL"),
        ("draft", {"json": {"images": [{"path": str(sample_path())}]}}, 422, "No path or URL"),
        ("draft", {"files": {"images": (None, str(sample_path()))}}, 422, "No path or URL"),
        ("draft", {"json": {"image": str(sample_path())}}, 422, "under `images`"),
        ("draft", {"json": {"path": str(sample_path())}}, 422, "needs an image"),
        ("draft", {"files": {"images": b"Roe"}}, 422, "image: "),
        ("draft", {"files": {"film": b"\xffRoe"}}, 422, "film: "),
        ("draft?format=Roe", {"json": {}}, 422, "format: "),
        ("draft?indication=Roe", {"json": {"indication": "Roe"}}, 422, "given twice"),
        ("draft", {"json": ["Roe"]}, 422, "one JSON object"),
        ("draft", {"content": b'{"Roe', **AS_JSON}, 400, "not JSON"),
        ("draft", {"content": b"[" * 10**4, **AS_JSON}, 400, "not JSON"),
        ("annotate", {"content": rb'{"text": "Roe \ud800"}', **AS_JSON}, 400, "not JSON"),
        ("draft", {"content": b"Roe"}, 415, "multipart/form-data"),
        ("impression", {"json": {"findings": ["Roe"]}}, 422, "findings: "),
        ("impression", {"json": {"findings": "Roe", "columns": "Roe"}}, 422, "columns: "),
        ("annotate", {"json": {"text": "Roe " * 30000}}, 422, "limit"),
        ("audit", {"json": {"findings": "Roe"}}, 422, "impression: Field required"),
    ],
)
def test_bad_input_is_told_its_cause_and_is_not_quoted(client, route, sent, status, cause):
    reply = client.post(f"/{route}", **sent)
    assert reply.status_code == status and cause in reply.json()["error"] and "Roe" not in reply.text


def test_a_studys_other_keys_and_the_calls_options_reach_the_pipeline():
    study = {"observations": {"edema": 0.9}, "prior": "No effusion."}
    reply = TestClient(create_app(echo, echo), HERE).post("/draft", json=study | {"thresholds": {"edema": [0.1, 0.4]}})
    assert reply.json()["study"].items() >= study.items()
    assert reply.json()["options"] == {"batch_size": 1, "thresholds": {"edema": [0.1, 0.4]}}


def test_a_fault_shows_its_message_neither_in_the_reply_nor_in_the_log(capsys):
    def failing(studies, **options):
        raise KeyError(studies[0]["indication"])

    reply = TestClient(create_app(failing, echo), HERE).post("/draft", json={"indication": "Roe"})
    logged = capsys.readouterr().err
    assert reply.status_code == 500 and "KeyError in test_app.py" in logged and "Roe" not in reply.text + logged


def test_it_is_open_to_others_only_with_a_token():
    refused = CliRunner().invoke(main.app, ["serve", "--host", "0.0.0.0"])
    assert refused.exit_code == 1 and "CXR_REPORT_TOKEN" in refused.stderr
    assert TestClient(create_app(echo, echo), "http://elsewhere.test").post("/draft", json={}).status_code == 400
    client = TestClient(create_app(echo, echo, token="secret"), "http://elsewhere.test")
    headers = [{}, {"Authorization": "Bearer wrong"}, {"Authorization": "Bearer secret"}, {"X-API-Key": "secret"}]
    assert [client.post("/draft", json={}, headers=each).status_code for each in headers] == [401, 401, 200, 200]
    assert client.get("/health").json()["status"] == "ok"


def connected(app):
    return httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url=HERE)


def test_a_body_that_is_too_large_is_not_read_and_one_that_stalls_gives_up_its_place(monkeypatch):
    async def unread():
        raise AssertionError
        yield

    async def stalled():
        yield b"{"
        await asyncio.Event().wait()

    async def statuses():
        client = connected(create_app(echo, echo, queue_size=1))
        large = AS_JSON["headers"] | {"Content-Length": str(10**9)}
        sent = [{"content": unread(), "headers": large}, {"content": stalled(), **AS_JSON}, {"json": {}}]
        return [(await client.post("/draft", **each)).status_code for each in sent]

    monkeypatch.setattr(service, "UPLOAD_SECONDS", 0.01)
    assert asyncio.run(statuses()) == [413, 408, 200]


def test_waiting_requests_share_a_batch_each_gets_its_own_answer_and_a_full_queue_says_so():
    batches, busy, release = [], Event(), Event()

    def drafting(studies, **options):
        batches.append(names := [study["indication"] for study in studies])
        busy.set()
        assert release.wait(60)
        if "bad" in names:
            raise InputError("Refused.")
        return [{"findings": name} for name in names]

    async def replies():
        client = connected(create_app(drafting, echo, queue_size=6))
        calls = []
        for name in ("first", "a", "loose", "b", "bad", "c"):
            body = {"indication": name, "strict": name not in ("loose", "bad")}
            calls.append(asyncio.create_task(client.post("/draft", json=body)))
            assert await asyncio.to_thread(busy.wait, 60)
            for _ in range(100):  # Turns of the loop, in which the request reaches the queue.
                await asyncio.sleep(0)
        full, health = await client.post("/draft", json={}), await client.get("/health")
        release.set()
        assert (full.status_code, full.headers["Retry-After"], health.status_code) == (503, "1", 200)
        return [reply.json().popitem()[1] for reply in await asyncio.gather(*calls)]

    assert asyncio.run(replies()) == ["first", "a", "loose", "b", "Refused.", "c"]
    assert batches[:3] == [["first"], ["a", "b", "c"], ["loose", "bad"]]
