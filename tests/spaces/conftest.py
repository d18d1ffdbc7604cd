import re
import shutil
import socket

import pytest

from cxr_report.spaces.serving import launch


@pytest.fixture(scope="module")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api", reason="needs Playwright")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs chromium on the PATH")
    with sync_api.sync_playwright() as playwright:
        sync_api.expect.set_options(timeout=60_000)
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """A page that may reach only this machine: any other request is stopped, and fails the test."""
    outside = []

    def stop(route):
        outside.append(route.request.url)
        route.abort()

    context = browser.new_context(viewport={"width": 1280, "height": 900}, reduced_motion="reduce")
    context.set_default_timeout(60_000)
    context.route(re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), stop)
    yield context.new_page()
    context.close()
    assert outside == []


@pytest.fixture(scope="module")
def serve():
    """Call with an app to get its address. It is served until the module's tests end."""
    apps = []

    def serve(app):
        apps.append(app)
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            port = free.getsockname()[1]
        return launch(app, port=port, block=False)

    yield serve
    for app in apps:
        app.close(verbose=False)
