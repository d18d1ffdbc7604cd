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


@pytest.fixture(scope="module")
def context(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 900}, reduced_motion="reduce")
    context.set_default_timeout(60_000)
    return context


@pytest.fixture
def page(context):
    """A script's error fails the test. So does a request to another machine, which is stopped."""
    faults = []

    def stop(route):
        faults.append(route.request.url)
        route.abort()

    page = context.new_page()
    page.route(re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), stop)
    page.on("pageerror", lambda error: faults.append(error))
    yield page
    page.close()
    context.set_offline(False)
    assert faults == []


@pytest.fixture(scope="session")
def assert_legible():
    """Call with a page to have axe check its text for a contrast of 4.5:1, in light and in dark."""
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()

    def check(page):
        page.add_style_tag(content="* { transition: none !important; }")
        for _ in ("light", "dark"):
            found = axe.run(page, options={"runOnly": ["color-contrast", "label", "select-name"]})
            assert found.response["passes"] and not found.violations_count, found.generate_report()
            page.evaluate("document.body.classList.toggle('dark')")

    return check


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
