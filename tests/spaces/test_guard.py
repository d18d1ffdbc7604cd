import json
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import gradio as gr
import httpx
import pytest

from cxr_report.spaces.guard import MAX_EVENT_BYTES, MAX_UPLOAD_FILES, MAX_UPLOAD_MB, delete_upload
from cxr_report.spaces.serving import new_app


def reader():
    with new_app("Test") as app:
        file, text = gr.File(), gr.Textbox()
        file.upload(lambda path, _: Path(path).read_text(), [file, text], text)
    return app


@pytest.fixture(scope="module")
def api(serve):
    with httpx.Client(base_url=f"{serve(reader())}gradio_api/", trust_env=False) as client:
        yield client


def file_data(path):
    return {"path": str(path), "meta": {"_type": "gradio.FileData"}}


def upload(api, name="film.txt"):
    return api.post("upload", files={"files": (name, b"pixels")}).json()[0]


def join(api, *data):
    return api.post("queue/join", json={"data": data, "fn_index": 0, "session_hash": "visitor"})


def test_an_uploaded_file_is_read(api):
    assert join(api, file_data(upload(api)), "").status_code == 200
    lines = api.get("queue/data", params={"session_hash": "visitor"}).text.splitlines()
    (done,) = (json.loads(line.removeprefix("data:")) for line in lines if "process_completed" in line)
    assert done["output"]["data"] == ["pixels"]


def test_a_url_or_a_server_path_is_refused_in_any_input(api, tmp_path):
    (private := tmp_path / "private.txt").write_text("private")
    uploaded = upload(api)
    for path in (api.base_url.join("/config"), private, f"{uploaded}/../film.txt"):
        assert join(api, file_data(path), "").status_code == 403
        assert join(api, file_data(uploaded), [file_data(path)]).status_code == 403


def test_nothing_is_served_fetched_or_run_outside_the_queue(api):
    own_url = api.base_url.join("/config")
    for route in (f"file={upload(api)}", f"file={own_url}", f"proxy={own_url}", "deep_link?session_hash=visitor"):
        assert api.get(f"{api.base_url}{route}").status_code == 403
    for route in ("run/lambda", "call/lambda", "process_recording"):
        assert api.post(route, json={"data": [file_data(own_url), ""]}).status_code == 403


def test_visitors_with_the_same_file_have_a_private_copy_each(api):
    with ThreadPoolExecutor(2) as threads:
        first, second = map(Path, threads.map(lambda _: upload(api, "../film.txt"), range(2)))
    assert first.parent.parent == second.parent.parent and first.parent.stat().st_mode & 0o077 == 0
    delete_upload(first)
    assert not first.parent.exists() and second.read_bytes() == b"pixels"


def test_too_much_is_refused(api):
    assert join(api, None, "x" * MAX_EVENT_BYTES).status_code == 413
    assert api.post("upload", files=[("files", ("film.png", b"x"))] * (MAX_UPLOAD_FILES + 1)).status_code == 400
    headers = {"Content-Length": MAX_UPLOAD_MB * 2**20 + 1, "Content-Type": "multipart/form-data; boundary=b"}
    connection = HTTPConnection("127.0.0.1", api.base_url.port)
    connection.request("POST", "/gradio_api/upload", headers=headers)
    assert connection.getresponse().status == 413


def test_an_upload_that_was_never_read_goes_when_the_server_stops(serve):
    app = reader()
    with httpx.Client(base_url=f"{serve(app)}gradio_api/", trust_env=False) as client:
        left = Path(upload(client))
    assert left.exists()
    app.close(verbose=False)
    assert not left.exists()
