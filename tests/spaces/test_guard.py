from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from cxr_report.clinical.errors import InputError
from cxr_report.spaces import report
from cxr_report.spaces.common.guard import MAX_QUESTION_BYTES, MAX_UPLOAD_FILES, MAX_UPLOAD_MB


class Echo(SimpleNamespace):
    """Refuses each study, in words that show what it was given."""

    def __call__(self, study, **options):
        raise InputError(study["images"][0]["bytes"].decode())


def client(serve, app):
    return httpx.Client(base_url=f"{serve(app)}gradio_api/", trust_env=False)


@pytest.fixture(scope="module")
def app():
    return report.build(Echo(adapter_names=[]))


@pytest.fixture(scope="module")
def api(serve, app):
    with client(serve, app) as api:
        yield api


@pytest.fixture(scope="module")
def ask(api, app):
    (page,) = (number for number, block in app.blocks.items() if hasattr(block, "ask"))
    call = {"component_id": page, "fn_name": "ask", "session_hash": "page"}
    return lambda data: api.post("component_server", json=call | {"data": data})


def upload(api, name="film.txt"):
    return api.post("upload", files={"files": (name, b"pixels")}).json()[0]


def study(path):
    return {"films": [{"name": "film", "path": str(path)}]}


def test_an_upload_leaves_the_disk_when_it_is_read_and_can_be_asked_about_again(api, ask):
    path = upload(api)
    for _ in range(2):
        assert ask(study(path)).json()["error"] == "pixels" and not Path(path).exists()


def test_a_url_or_a_server_path_is_never_read(api, ask, tmp_path):
    (private := tmp_path / "private.txt").write_text("private")
    for path in (api.base_url.join("/config"), private, f"{upload(api)}/../{private.name}"):
        assert ask(study(path)).json() == {"expired": True}
    assert private.exists()


def test_a_malformed_question_is_not_logged(ask, capfd):
    assert "Reload" in ask({"films": "Doe^Jane"}).json()["error"]
    assert "Doe" not in "".join(capfd.readouterr())


def test_nothing_else_is_served_fetched_or_run(api):
    own_url = api.base_url.join("/config")
    for route in (f"file={upload(api)}", f"file={own_url}", f"proxy={own_url}", "deep_link?session_hash=visitor"):
        assert api.get(f"{api.base_url}{route}").status_code == 403
    for route in ("queue/join", "run/lambda", "call/lambda", "process_recording"):
        assert api.post(route, json={"data": []}).status_code == 403


def test_visitors_with_the_same_file_have_a_private_copy_each_that_names_no_one(api):
    first, second = (Path(upload(api, "../Doe.txt")) for _ in range(2))
    assert first != second and first.parent == second.parent
    assert first.stat().st_mode & 0o077 == 0 and "Doe" not in first.name


def test_too_much_is_refused(api, ask):
    assert ask("x" * MAX_QUESTION_BYTES).status_code == 413
    assert api.post("upload", files=[("files", ("film.png", b"x"))] * (MAX_UPLOAD_FILES + 1)).status_code == 400
    headers = {"Content-Length": MAX_UPLOAD_MB * 2**20 + 2**20, "Content-Type": "multipart/form-data; boundary=b"}
    connection = HTTPConnection("127.0.0.1", api.base_url.port)
    connection.request("POST", "/gradio_api/upload", headers=headers)
    assert connection.getresponse().status == 413


def test_an_upload_that_was_never_read_goes_when_the_server_stops(serve):
    app = report.build(Echo(adapter_names=[]))
    with client(serve, app) as api:
        left = Path(upload(api))
    assert left.exists()
    app.close(verbose=False)
    assert not left.exists()
