"""The three apps with the bundled model, on one server."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from html import unescape
from pathlib import Path
from threading import Barrier

import httpx
import pytest
from PIL import Image
from playwright.sync_api import expect
from typer.testing import CliRunner

from cxr_report import read_film, sample_path
from cxr_report.cli.main import app as cli
from cxr_report.datasets_scripts.study import Study
from cxr_report.imaging.overlay import display_image
from cxr_report.pipelines.adapters.info import AdapterInfo
from cxr_report.pipelines.adapters.merging import fingerprint
from cxr_report.pipelines.draft import draft_text
from cxr_report.spaces import annotate, demo, impression, report, serving
from cxr_report.training.stages.impression import fit_domain

MARKUP = "<img src=x onerror=alert(1)> ${7*7} {{value}} @children"
KNEE = "The knee shows a torn left meniscus. The cruciate ligament is intact."


@pytest.fixture(scope="module")
def knee_adapter(drafting, tmp_path_factory):
    """It has no weights, and only lets knee findings in."""
    folder = tmp_path_factory.mktemp("adapters") / "knee"
    folder.mkdir()
    domain = fit_domain([Study(str(number), findings=KNEE, impression="Torn left meniscus.") for number in range(20)])
    AdapterInfo(stage="impression", base=fingerprint(drafting.model.impression), domain=domain).write(folder)
    return folder


@pytest.fixture(scope="module")
def app(drafting, knee_adapter, serve):
    app = demo.build(drafting.model, [knee_adapter])
    serve(app)
    return app


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_a_study_is_drafted_explained_edited_and_taken_away(app, page, drafting, tmp_path):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(app.local_url)
    expect(page.get_by_text(serving.NOTICE)).to_be_visible()
    expect(page.get_by_label("Edit the facts")).to_be_hidden()
    page.get_by_label("Indication").fill("Dyspnea")
    page.locator("input[type=file]").set_input_files(sample_path())
    expected = drafting({"images": [sample_path()], "indication": "Dyspnea"})
    expect(page.locator(".draft .findings p")).to_have_text(expected["findings"])
    expect(page.locator(".draft .not-assessed p")).to_have_text(", ".join(expected["not_assessed"]))
    expect(page.locator(".stated p")).to_have_text([sentence["text"] for sentence in expected["sentences"]])
    row = page.locator(".observations label", has_text="Cardiomegaly")
    expect(row).to_contain_text(f"{expected['observations']['cardiomegaly']:.0%}")
    expect(row).to_have_attribute("title", f"Threshold {expected['thresholds']['cardiomegaly']:.0%}")
    assert app.upload_file_set and not any(Path(path).parent.exists() for path in app.upload_file_set)

    chosen = page.locator(".observations input:checked")
    first_choice = chosen.get_attribute("value")
    page.get_by_text("No heat map").click()
    plain = page.get_by_alt_text("The frontal film", exact=True).get_attribute("src")
    page.locator(".observations").get_by_text("No finding").click()
    assert page.get_by_alt_text("heat map for no finding").get_attribute("src") != plain
    press(page, "Draft report")
    expect(page.get_by_alt_text("heat map for no finding")).to_be_hidden()
    expect(chosen).to_have_attribute("value", first_choice)

    page.get_by_label("Edit the facts").fill("<b>x</b> STATUS present")
    press(page, "Rewrite the report")
    expect(page.get_by_role("alert")).to_contain_text("'<b>x</b>', is not in the lexicon")
    page.get_by_label("Edit the facts").fill("effusion located at left")
    press(page, "Rewrite the report")
    expect(page.locator(".draft .findings p")).to_have_text(re.compile(r"^[^.]*left[^.]*\.$", re.I))
    page.get_by_label("Finding", exact=True).click()
    page.get_by_role("option", name="pneumothorax", exact=True).click()
    press(page, "Set this finding")
    expect(page.locator(".draft .impression p")).to_contain_text("neumothorax")

    triples = [["pneumothorax", "STATUS", "present"], ["pleural effusion", "LOCATED_AT", "left"]]
    text = draft_text(drafting({"images": [sample_path()], "indication": "Dyspnea", "triples": triples}))
    press(page, "Copy")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert page.evaluate("navigator.clipboard.readText()") == download.value.path().read_text() == text
    assert "Not assessed: " in text

    Image.linear_gradient("L").save(ramp := tmp_path / "ramp.png")
    page.locator("input[type=file]").set_input_files(ramp)
    expect(page.get_by_role("alert")).to_have_text(re.compile(r"^ramp\.png: not a chest radiograph"))
    expect(page.locator(".draft")).to_be_hidden()

    page.set_viewport_size({"width": 375, "height": 800})
    press(page, "Try the sample film")
    expect(page.locator(".draft .findings p")).to_have_text(expected["findings"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.locator(".draft").bounding_box()["width"] > 280


def test_reports_get_an_impression_an_audit_and_annotations(app, page):
    page.goto(app.local_url)
    page.get_by_role("tab", name="Impression").click()
    box = page.get_by_role("textbox", name="Report")
    press(page, "Write the impression")
    expect(page.get_by_role("alert")).to_have_text("The findings are empty.")
    press(page, "Try an example")
    expect(page.locator(".own .flag")).to_contain_text("Pleural effusion is right in the impression, but left")
    expect(page.locator(".written .lead")).to_contain_text("left")
    copied = page.locator(".written .lead mark").all_inner_texts()
    assert copied and all(words.lower() in impression.EXAMPLE.lower() for words in copied)

    box.fill(f"FINDINGS: {KNEE}\nIMPRESSION: {MARKUP}")
    press(page, "Write the impression")
    expect(page.get_by_role("alert")).to_contain_text("Use an adapter")
    page.get_by_label("Adapter", exact=True).click()
    page.get_by_role("option", name="knee").click()
    press(page, "Write the impression")
    expect(page.locator(".own .lead")).to_have_text(MARKUP.replace("*", ""))  # The splitter drops Markdown's stars.

    page.get_by_role("tab", name="Annotate").click()
    press(page, "Try an example")
    expect(page.locator(".labels .uncertain")).to_have_text(["pneumonia"])
    expect(page.locator(".labels .absent")).to_contain_text(["pneumothorax"])
    box.fill(text := f"Small left effusion. {MARKUP}")
    press(page, "Annotate the report")
    expect(page.locator(".entities .lead")).to_have_text(text)
    expect(page.locator(".entities .lead mark")).to_have_text(["Small", "left", "effusion"])
    expect(page.get_by_text("pleural effusion LOCATED_AT left")).to_be_visible()


def test_eight_visitors_at_once_each_get_their_own_study(app, drafting, tmp_path):
    events = {event.name: number for number, event in reversed(app.fns.items())}
    film = display_image(read_film(sample_path())).resize((256, 256))
    paths = [tmp_path / f"{number}.png" for number in range(8)]
    for number, path in enumerate(paths):
        film.crop((number, 2 * number, 256, 256)).save(path)

    def visit(path):
        def send(event, *data, **more):
            session = {"session_hash": path.stem}
            api.post("queue/join", json={"data": data, "fn_index": events[event], **session, **more})
            (done,) = (line for line in api.get("queue/data", params=session).iter_lines() if "_completed" in line)
            shown = json.loads(done.removeprefix("data:"))["output"]["data"]
            return unescape("".join(part for part in shown if isinstance(part, str)))

        with httpx.Client(base_url=f"{app.local_url}gradio_api/", trust_env=False, timeout=120) as api:
            (stored,) = api.post("upload", files={"files": (path.name, path.read_bytes())}).json()
            drafted = send("_open_uploads", [{"path": stored, "meta": {"_type": "gradio.FileData"}}], "", [])
            all_drafted.wait(timeout=300)
            return drafted, send("_choose", None, event_data={"label": "edema"})

    all_drafted = Barrier(8)
    with ThreadPoolExecutor(8) as visitors:
        results = list(visitors.map(visit, paths))
    for path, expected, (drafted, later) in zip(paths, drafting(paths, batch_size=8), results, strict=True):
        assert draft_text(expected) in drafted and path.name in later
        shown = sorted(float(width) / 100 for width in re.findall(r"width: ([\d.]+)%", later))
        assert shown == pytest.approx(sorted(expected["observations"].values()), abs=0.001)


@pytest.fixture
def launches(monkeypatch):
    """The app, host and port of each launch, none of which listens."""
    launches = []
    monkeypatch.setattr(serving, "launch", lambda app, host="127.0.0.1", port=None: launches.append((app, host, port)))
    return launches


def labels(app):
    return {getattr(block, "label", None) for block in app.blocks.values()}


def test_each_app_runs_alone_and_listens_widely_only_on_a_space(launches, knee_adapter, monkeypatch):
    monkeypatch.setenv("GRADIO_SERVER_NAME", "0.0.0.0")
    monkeypatch.setenv("GRADIO_SERVER_PORT", "7999")
    monkeypatch.setenv("CXR_REPORT_ADAPTERS", str(knee_adapter))
    report.main()
    impression.main()
    monkeypatch.setenv("SPACE_ID", "someone/annotate")
    annotate.main()
    assert [launch[1:] for launch in launches] == [("127.0.0.1", None), ("127.0.0.1", None), ("0.0.0.0", 7999)]
    assert "Films" in labels(launches[0][0]) and "knee" in str(launches[1][0].get_config_file())


def test_a_space_serves_the_model_that_its_environment_names(monkeypatch, tmp_path):
    monkeypatch.setenv("CXR_REPORT_MODEL", str(tmp_path))
    with pytest.raises(ValueError, match=f"Cannot load the model {tmp_path}"):
        report.main()


def test_the_command_serves_an_impression_model_without_the_report_tab(launches, drafting):
    model = f"{drafting.model.name_or_path}/impression"
    assert CliRunner().invoke(cli, ["demo", "--model", model, "--port", "7999"]).exit_code == 0
    ((app, *address),) = launches
    assert address == ["127.0.0.1", 7999] and {"Impression", "Annotate"} <= labels(app) and "Films" not in labels(app)


def test_the_command_refuses_a_missing_adapter_before_serving(launches, tmp_path):
    result = CliRunner().invoke(cli, ["demo", "--adapter", str(tmp_path / "missing")])
    assert result.exit_code == 1 and "no such adapter" in " ".join(result.stderr.split()) and not launches
