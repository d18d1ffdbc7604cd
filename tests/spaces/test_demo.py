"""The three apps with the bundled model, on one server."""

from base64 import b64decode

import pytest
from PIL import Image
from playwright.sync_api import expect
from typer.testing import CliRunner

from cxr_report import sample_path
from cxr_report.cli.main import app as cli
from cxr_report.datasets_scripts.study import Study
from cxr_report.pipelines.adapters.info import AdapterInfo
from cxr_report.pipelines.adapters.merging import fingerprint
from cxr_report.pipelines.draft import draft_text
from cxr_report.spaces import annotate, demo, impression, report, serving
from cxr_report.training.stages.impression import fit_domain

MARKUP = "<img src=x onerror=alert(1)> ${7*7} {{value}} @children"
UNKNOWN = "There is a luftsichel sign."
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
def app(knee_adapter, serve):
    app = demo.build(adapters=[str(knee_adapter)])
    serve(app)
    return app


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_the_page_shows_the_pipelines_own_draft_and_rewrites_it(app, page, drafting, tmp_path):
    page.goto(app.local_url)
    expect(page.get_by_text(serving.NOTICE)).to_be_visible()
    page.get_by_role("textbox", name="Indication").fill("Dyspnea")
    Image.linear_gradient("L").save(ramp := tmp_path / "ramp.png")
    page.locator("input[type=file]").set_input_files([ramp, sample_path()])
    expected = drafting({"images": [ramp, sample_path()], "indication": "Dyspnea"})
    expect(page.locator(".sentence p")).to_have_text([sentence["text"] for sentence in expected["sentences"]])
    expect(page.locator(".film .set-aside")).to_contain_text("ramp.png: not used")
    expect(page.get_by_role("button", name="Copy")).to_have_attribute("data-text", draft_text(expected))
    expect(page.get_by_role("link", name="DICOM SR")).to_be_visible()
    label, probability = next(iter(expected["observations"].items()))
    expect(page.locator(f".observations label:has([value='{label}'])")).to_contain_text(f"{probability:.0%}")

    page.get_by_label("Add a finding").press_sequentially("pneumoperitoneum\n")
    expect(page.locator(".draft .impression p")).to_contain_text("neumoperitoneum")
    page.get_by_role("tab", name="Annotate").click()
    page.get_by_role("tab", name="Report").click()
    expect(page.locator(".draft .impression p")).to_contain_text("neumoperitoneum")


def test_an_earlier_report_a_size_and_a_change_reach_the_draft_and_its_exports(app, page, assert_legible):
    page.goto(app.local_url)
    press(page, "Try the sample film")
    page.get_by_label("earlier report").fill("There is a hiatal hernia. No pneumoperitoneum.")
    findings = page.locator(".result[aria-busy=false] .findings p")
    for name, words in {"pneumoperitoneum": "new pneumo", "hiatal hernia": "again seen", "bulla": "bulla"}.items():
        page.get_by_label("Add a finding").press_sequentially(f"{name}\n")
        expect(findings).to_contain_text(words, ignore_case=True)
    page.get_by_label("Change of bulla").select_option("larger")
    page.get_by_label("Measurement of bulla").press_sequentially("2.5 cm\n")
    expect(findings).to_contain_text("2.5 cm")
    for title in ("Download", "DICOM SR", "FHIR"):
        address = page.get_by_role("link", name=title).get_attribute("href")
        exported = b64decode(address.partition(",")[2]).lower()
        assert all(words in exported for words in (b"new pneumoperitoneum", b"again seen", b"2.5 cm", b"larger")), title
    assert_legible(page)


def test_an_impression_and_its_tick_stand_only_beside_their_own_report(app, page, assert_legible):
    def write(report):
        box.fill(report)
        press(page, "Write the impression")

    page.goto(app.local_url)
    page.get_by_role("tab", name="Impression").click()
    box = page.get_by_role("textbox", name="Report")
    write("")
    expect(page.get_by_role("alert")).to_contain_text("Paste a report first")
    press(page, "Try an example")
    expect(page.locator(".own .flag")).to_contain_text("Pleural effusion is right in the impression, but left")
    copied = page.locator(".written .lead mark").all_inner_texts()
    assert all(words.lower() in impression.EXAMPLE.lower() for words in copied)
    assert page.locator(".own .agrees").count() == 0
    assert_legible(page)

    write(agreeing := "FINDINGS: Small left pleural effusion.\nIMPRESSION: Left effusion.")
    expect(page.locator(".own .agrees")).to_contain_text("Compared: pleural effusion (side)")
    box.press("x")
    assert page.locator(".written, .agrees").count() == 0

    page.route("**/component_server", lambda route: None, times=1)  # Its reply never comes.
    write(agreeing)
    with page.expect_event("requestfailed"):
        box.press("x")
    expect(page.get_by_text("The impression and its audit appear here.")).to_be_visible()

    write(f"FINDINGS: The lungs are clear. The heart is normal. {UNKNOWN}\nIMPRESSION: No acute abnormality.")
    expect(page.locator(".own .not-understood")).to_contain_text(UNKNOWN)
    expect(page.locator(".written .not-understood")).to_contain_text(UNKNOWN)
    assert page.locator(".agrees").count() == 0

    write("MRI OF THE LEFT KNEE\nFINDINGS: Small effusion. No fracture.")
    expect(page.get_by_role("alert")).to_contain_text("adapter")
    write(f"FINDINGS: {KNEE}\nIMPRESSION: {MARKUP}")
    expect(page.get_by_role("alert")).to_contain_text("adapter")
    page.get_by_label("Adapter", exact=True).select_option("knee")
    press(page, "Write the impression")
    expect(page.locator(".own .lead")).to_contain_text("{{value}} @children")
    assert page.locator(".own img, .agrees").count() == 0


def test_a_report_is_annotated_with_what_was_not_understood(app, page, assert_legible):
    page.goto(app.local_url)
    page.get_by_role("tab", name="Annotate").click()
    press(page, "Try an example")
    expect(page.locator(".labels .uncertain")).to_have_text(["pneumonia"])
    expect(page.locator(".labels .absent")).to_contain_text(["pneumothorax"])
    assert_legible(page)
    page.get_by_role("textbox", name="Report").fill(
        text := f"HISTORY: Pneumonia?\nFINDINGS: Small left effusion. {UNKNOWN}"
    )
    assert page.locator(".labels").count() == 0
    press(page, "Annotate the report")
    expect(page.locator(".entities .lead")).to_have_text(text)
    expect(page.locator(".entities .lead mark")).to_have_text(["Small", "left", "effusion"])
    expect(page.get_by_text("pleural effusion LOCATED_AT left")).to_be_visible()
    expect(page.locator(".not-understood p")).to_have_text(UNKNOWN)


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
    assert "New study" in str(launches[0][0].get_config_file())
    assert "knee" in str(launches[1][0].get_config_file())


def test_a_space_serves_the_model_that_its_environment_names(monkeypatch, tmp_path):
    monkeypatch.setenv("CXR_REPORT_MODEL", str(tmp_path))
    with pytest.raises(ValueError, match=f"Cannot load the model {tmp_path}"):
        report.main()


def test_the_command_serves_an_impression_model_without_the_report_tab(launches, drafting):
    model = f"{drafting.model.name_or_path}/impression"
    assert CliRunner().invoke(cli, ["demo", "--model", model, "--port", "7999"]).exit_code == 0
    ((app, *address),) = launches
    assert address == ["127.0.0.1", 7999] and {"Impression", "Annotate"} <= labels(app) and "Report" not in labels(app)


def test_the_command_refuses_a_missing_adapter_before_serving(launches, tmp_path):
    result = CliRunner().invoke(cli, ["demo", "--adapter", str(tmp_path / "missing")])
    assert result.exit_code == 1 and "no such adapter" in " ".join(result.stderr.split()) and not launches
