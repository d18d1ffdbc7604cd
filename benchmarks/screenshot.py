"""Takes the manual's screenshot of the demo, with the bundled model's draft of the sample film.

python benchmarks/screenshot.py    (needs Playwright, and chromium on the PATH)
"""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from cxr_report.spaces.demo import build
from cxr_report.spaces.serving import launch

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "report.png"


def main() -> None:
    app = build()
    address = launch(app, block=False)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1360, "height": 900}, color_scheme="dark")
        page.set_default_timeout(120_000)
        page.goto(address)
        page.get_by_role("button", name="Try the sample film").click()
        page.locator(".draft").wait_for()
        page.mouse.move(0, 0)
        page.screenshot(path=PICTURE, full_page=True)
    app.close(verbose=False)


if __name__ == "__main__":
    main()
