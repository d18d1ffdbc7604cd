import socket
from http.client import HTTPConnection

import pytest

from cxr_report.clinical.errors import InputError
from cxr_report.spaces.serving import MAX_UPLOAD_MB, header, launch, new_app


@pytest.fixture
def app():
    with new_app("Test") as app:
        header("Test", "A page.")
    return app


def status(port, host):
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", "/config", headers={"Host": host})
    return connection.getresponse().status


def test_an_app_is_local_and_quiet_whatever_the_environment_says(app, serve, monkeypatch):
    monkeypatch.setenv("GRADIO_SERVER_NAME", "localhost")
    assert serve(app).startswith("http://127.0.0.1:")
    assert (app.share, app.analytics_enabled, app.max_file_size) == (False, False, MAX_UPLOAD_MB * 2**20)
    assert status(app.server_port, "localhost") == 200
    assert status(app.server_port, "another.invalid") == 400


def test_a_port_in_use_is_one_clear_line(app):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="--port"):
        launch(app, port=taken.getsockname()[1], block=False)
