"""The Report page in Chromium, with slow and cut uploads and replies. The model is a stand-in."""

import json
import random
import re
from threading import Event

import numpy as np
import pydicom
import pytest
from PIL import Image
from pydicom import Dataset, FileMetaDataset, uid

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.schema import Triple
from cxr_report.imaging.study import ChestFilm, View, read_study
from cxr_report.pipelines.draft import Draft
from cxr_report.spaces import report
from cxr_report.spaces.common.guard import MAX_UPLOAD_FILES, MAX_UPLOAD_MB
from cxr_report.spaces.report.uploads import Uploads

expect = pytest.importorskip("playwright.sync_api").expect

NEXT, OWN, PRIOR = ".next [name=indication]", ".study [name=indication]", "[name=prior]"
UPLOAD = "**/gradio_api/upload"
ANN, BOB, LATERAL, SHEET = 200, 210, 220, 230  # Each picture's width says what it is.
SEEN = {
    ANN: [["pleural effusion", "STATUS", "uncertain"], ["pleural effusion", "LOCATED_AT", "left"]],
    BOB: [["cardiomegaly", "STATUS", "present"]],
}
MARKUP = "<img src=x onerror=alert(1)> ${7*7} {{value}}"


class StandIn:
    """It reads a study as the pipeline does, and drafts only while `may_answer` is set. It writes bare facts."""

    def __init__(self):
        self.adapter_names, self.studies, self.started, self.may_answer = [], [], Event(), Event()

    def __call__(self, study, **options):
        self.studies.append(study)
        self.started.set()
        assert self.may_answer.wait(60)
        films = read_study(study["images"], self.judge, ignore_tags=study["ignore_tags"])
        seen = [row for film in films.frontals for row in SEEN[film.width]]
        triples = list(map(Triple.from_list, study.get("triples") or [*seen, ["mediastinum", "STATUS", "normal"]]))
        if any(triple.subject == "pneumomediastinum" for triple in triples):
            triples = [triple for triple in triples if triple.subject != "mediastinum"]
        facts = {triple.subject: [t for t in triples if t.subject == triple.subject] for triple in triples}
        said = {name: " ".join([*(triple.attribute for triple in its), f"{name}."]) for name, its in facts.items()}
        positions = {record.name[:3]: at for at, record in enumerate(films.records)}
        scores = {"pleural effusion": 0.1, "cardiomegaly": 0.1, "edema": 0.2} | {row[0]: 0.6 for row in seen}
        return Draft(
            findings=" ".join(said.values()),
            impression=f"{next(iter(said.values()))}\nNot excluded: edema.",
            triples=[triple.as_list() for triple in triples],
            sentences=[{"text": said[s], "triples": facts[s]} for s in said],
            observations=scores,
            thresholds=dict.fromkeys(scores, 0.3),
            not_excluded=["edema"],
            not_assessed=["fracture"],
            priority=0.68,
            films=[record.to_dict() for record in films.records],
            main_film=films.main,
            heat_maps={label: np.eye(3).tolist() for label in scores},
            heat_map_films=dict.fromkeys(scores, films.main)
            | {"pleural effusion": positions.get("ann", films.main), "cardiomegaly": positions.get("bob", films.main)},
        )

    @staticmethod
    def judge(picture):
        if picture.width == SHEET:
            raise InputError("not a chest radiograph")
        return ChestFilm(picture, View.LATERAL if picture.width == LATERAL else View.FRONTAL, picture.width)


@pytest.fixture(scope="module")
def served(serve):
    app = report.build(model := StandIn())
    serve(app)
    return app, model


@pytest.fixture
def model(served):
    _, model = served
    model.studies.clear()
    model.started.clear()
    model.may_answer.set()
    yield model
    model.may_answer.set()


@pytest.fixture
def page(page, served, model):
    """It checks, at each change of the page, that the draft, the films and the study's list are one patient's."""
    page.goto(served[0].local_url)
    page.locator("form.next").wait_for()
    page.evaluate("""() => {
      const texts = selector => [...document.querySelectorAll(selector)].map(each => each.firstChild.textContent);
      window.mixed = [];
      new MutationObserver(() => {
        const [listed, shown, draft] = ['.files li', '.film li b', '.draft .findings p'].map(texts);
        const foreign = /cardiomegaly/.test(draft) !== /bob/.test(shown)
          || /effusion/.test(draft) && !/ann/.test(shown);
        if (draft.length && (`${listed}` !== `${shown}` || foreign)) mixed.push([listed, shown, draft]);
      }).observe(document.body, {subtree: true, childList: true});
    }""")
    yield page
    assert page.evaluate("mixed") == []  # A page that has reloaded has lost this too.


@pytest.fixture
def film(tmp_path):
    def write(name, width, **tags):
        pixels, path = np.tile(np.arange(width, dtype=np.uint8), (width, 1)), tmp_path / name
        if path.suffix == ".png":
            Image.fromarray(pixels).save(path)
            return path
        dataset = Dataset()
        dataset.file_meta, dataset.SOPClassUID = FileMetaDataset(), uid.DigitalXRayImageStorageForPresentation
        dataset.set_pixel_data(pixels, "MONOCHROME2", 8)
        dataset.update({"PatientID": "1", "StudyInstanceUID": "1.2.3", "SeriesInstanceUID": "1.2.3.4"} | tags)
        dataset.save_as(path, enforce_file_format=True)
        return path

    return write


def drop(page, *files):
    page.locator("input[type=file]").set_input_files(files)


def add(page, *files):
    with page.expect_file_chooser() as chooser:
        press(page, "Add a film to this study")
    chooser.value.set_files(files)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def drag(page, path, target):
    make = """([name, bytes]) => {
      const dragged = new DataTransfer();
      dragged.items.add(new File([new Uint8Array(bytes)], name));
      return dragged;
    }"""
    page.dispatch_event(target, "drop", {"dataTransfer": page.evaluate_handle(make, [path.name, [*path.read_bytes()]])})


def add_finding(page, name):
    page.get_by_label("Add a finding").fill(name)
    page.get_by_label("Add a finding").press("Enter")


def drafted(page, words):
    """Wait for a finished draft with these words."""
    expect(page.locator(".result[aria-busy=false] .findings p")).to_contain_text(words)
    return page.locator(".findings p").inner_text()


def hold(page, address):
    """Keep the next request from the server, and give the list that it will be put in."""
    held = []
    page.route(address, lambda route: held.append(route), times=1)
    return held


def wait_until(page, condition):
    for _ in range(1200):
        if condition():
            return
        page.wait_for_timeout(50)
    raise TimeoutError


def test_a_draft_shows_its_films_and_limits_and_can_be_taken_away(page, served, film, assert_legible):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.fill(NEXT, MARKUP)
    drop(page, film("<b>dose.png", SHEET), film("ann.dcm", ANN), film("side.dcm", LATERAL))
    drafted(page, "left pleural effusion")
    account = ["<b>dose.png: not used: not a chest radiograph.", "ann.dcm: frontal, used.", "side.dcm: lateral, used."]
    expect(page.locator(".film li")).to_have_text(account)
    impression = "uncertain left pleural effusion."
    sections = [MARKUP, f"{impression} normal mediastinum.", impression, "edema", "fracture"]
    expect(page.locator(".draft p")).to_have_text(sections)
    expect(page.locator(".priority")).to_contain_text("68%")
    assert not served[0].upload_file_set

    expect(page.locator(".large .heat:visible")).to_have_attribute("data-label", "pleural effusion")
    page.locator(".observations").get_by_text("Edema").click()
    expect(page.locator(".heat:visible")).to_have_attribute("data-label", "edema")

    files = {}
    for name in ("Download", "DICOM SR", "FHIR"):
        with page.expect_download() as download:
            page.get_by_role("link", name=name).click()
        files[name] = download.value.path()
    press(page, "Copy")
    text = files["Download"].read_text()
    assert page.evaluate("navigator.clipboard.readText()") == text and "Not excluded: edema." in text
    structured = pydicom.dcmread(files["DICOM SR"])
    assert structured.StudyInstanceUID == "1.2.3"
    assert impression.encode() in files["DICOM SR"].read_bytes()
    assert impression in json.loads(files["FHIR"].read_text())["conclusion"]

    assert_legible(page)
    page.set_viewport_size({"width": 375, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    tops = [page.locator(part).bounding_box()["y"] for part in (".draft", ".film", ".observations")]
    assert tops == sorted(tops)


def test_the_latest_study_wins_whichever_upload_or_reply_is_late(page, model, film):
    ann, bob = film("ann.png", ANN), film("bob.png", BOB)
    drop(page, ann)
    drafted(page, "effusion")
    slow = hold(page, UPLOAD)
    drop(page, bob)
    expect(page.locator(".message")).to_have_text("Sending bob.png…")
    assert page.locator(".draft, .film").count() == 0
    wait_until(page, lambda: slow)
    drop(page, ann)
    drafted(page, "effusion")
    slow[0].continue_()

    model.started.clear()
    model.may_answer.clear()
    page.get_by_label("Side of pleural effusion").select_option("right")
    wait_until(page, model.started.is_set)
    page.once("dialog", lambda dialog: dialog.accept())
    drop(page, bob)
    expect(page.locator(".message")).to_have_text("Drafting the report…")
    model.may_answer.set()
    assert "effusion" not in drafted(page, "cardiomegaly")
    assert "triples" not in model.studies[-1]


def test_a_film_added_during_an_upload_or_a_draft_is_used(page, model, film):
    slow = hold(page, UPLOAD)
    drop(page, film("ann.png", ANN))
    wait_until(page, lambda: slow)
    add(page, film("side.png", LATERAL))
    model.may_answer.clear()
    slow[0].continue_()
    wait_until(page, model.started.is_set)
    add(page, film("dose.png", SHEET))
    model.may_answer.set()
    drafted(page, "effusion")
    expect(page.locator(".film li b")).to_have_text(["ann.png", "side.png", "dose.png"])
    expect(page.locator(".draft footer")).to_contain_text("this film is not DICOM")
    press(page, "Remove dose.png")
    expect(page.locator(".film li.used")).to_have_count(2)


def test_a_lateral_dropped_alone_joins_only_on_evidence_or_request(page, film):
    page.fill(NEXT, "Cough")
    drop(page, film("ann.dcm", ANN))
    drafted(page, "effusion")
    drop(page, film("side.dcm", LATERAL))
    expect(page.locator(".film li.used b")).to_have_text(["ann.dcm", "side.dcm"])
    expect(page.locator(".draft .indication p")).to_have_text("Cough")

    page.fill(NEXT, "Fall")
    drop(page, film("late.dcm", LATERAL))
    expect(page.get_by_role("alert")).to_contain_text("no frontal view")
    press(page, "Join with the previous study")
    expect(page.locator(".draft .indication p")).to_have_text("Cough; Fall")

    drop(page, film("other.dcm", LATERAL, PatientID="2"))
    expect(page.get_by_role("alert")).to_contain_text("no frontal view")
    press(page, "Join with the previous study")
    expect(page.get_by_role("alert")).to_contain_text("two patients")

    drop(page, film("ann.png", ANN))
    drafted(page, "effusion")
    drop(page, film("side.png", LATERAL))
    expect(page.get_by_role("alert")).to_contain_text("no frontal view")
    press(page, "Join with the previous study")
    expect(page.locator(".film li.used b")).to_have_text(["ann.png", "side.png"])


def test_an_upload_that_fails_leaves_no_draft_and_no_frozen_page(page, film, tmp_path):
    ann = film("ann.png", ANN)
    with (huge := tmp_path / "huge.dcm").open("wb") as file:
        file.truncate(MAX_UPLOAD_MB * 2**20 + 1)
    for files, answer, message in [
        ([huge], None, "too big: 101 MB, and the limit is 100 MB"),
        ([ann] * (MAX_UPLOAD_FILES + 1), None, "17 files, and the limit is 16"),
        ([ann], lambda route: route.fulfill(status=413), "more than the server takes"),
        ([film("bob.png", BOB)], lambda route: route.abort("connectionreset"), "connection was lost"),
    ]:
        drop(page, ann)
        drafted(page, "effusion")
        if answer:
            page.route(UPLOAD, answer, times=1)
        drop(page, *files)
        expect(page.get_by_role("alert")).to_contain_text(message)
        assert page.get_by_text("pleural effusion").count() == 0
    drafted(page, "cardiomegaly")


def test_an_indication_and_an_overruling_stay_with_their_study(page, model, film):
    ann, bob, box = film("ann.png", ANN), film("bob.png", BOB), page.locator(NEXT)
    box.fill("Cough")
    drop(page, film("ann.dcm", ANN, PatientAge="007Y"))
    expect(page.get_by_role("alert")).to_have_text(re.compile('a child .* tick "Overrule the DICOM tags"'))
    page.get_by_label("Overrule the DICOM tags").check()
    drafted(page, "effusion")
    page.fill(OWN, "Cough and fever")
    expect(page.locator(".draft .indication p")).to_have_text("Cough and fever")
    drop(page, bob)
    drafted(page, "cardiomegaly")
    expect(page.locator(OWN)).to_have_value("")
    box.fill("Fall")
    drop(page, ann)
    drafted(page, "effusion")
    asked = [(study["indication"], study["ignore_tags"]) for study in model.studies]
    assert asked == [("Cough", False), ("Cough", True), ("Cough and fever", True), ("", False), ("Fall", False)]

    add(page, bob)
    press(page, "Remove ann.png")
    assert "effusion" not in drafted(page, "cardiomegaly")
    assert model.studies[-1]["indication"] == ""


@pytest.mark.parametrize("slow", [UPLOAD, "**/component_server"])
def test_an_indication_typed_during_a_draft_waits_for_the_next_study(page, film, slow):
    held = hold(page, slow)
    page.fill(NEXT, "Stabbed")
    drop(page, film("ann.dcm", ANN))
    wait_until(page, lambda: held)
    page.locator(NEXT).press_sequentially("Dialysis")
    held[0].continue_()
    add_finding(page, "pneumothorax")
    drafted(page, "pneumothorax")
    with page.expect_download() as download:
        page.get_by_role("link", name="DICOM SR").click()
    structured = download.value.path().read_bytes()
    assert b"Stabbed" in structured and b"Dialysis" not in structured

    page.once("dialog", lambda dialog: dialog.accept())
    drop(page, film("bob.png", BOB))
    drafted(page, "cardiomegaly")
    expect(page.locator(".draft .indication p")).to_have_text("Dialysis")
    expect(page.locator(NEXT)).to_have_value("")


def test_an_earlier_report_stays_with_its_own_study(page, model, film):
    drop(page, film("ann.png", ANN))
    page.fill(PRIOR, "No effusion.")
    wait_until(page, lambda: model.studies and model.studies[-1]["prior"] == "No effusion.")
    drop(page, film("bob.png", BOB))
    drafted(page, "cardiomegaly")
    expect(page.locator(PRIOR)).to_have_value("")
    assert model.studies[-1]["prior"] == ""


def test_edits_are_not_discarded_without_asking(page, film):
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    drop(page, film("bob.png", BOB))
    drop(page, film("ann.png", ANN))
    add_finding(page, "pneumothorax")
    drafted(page, "pneumothorax")
    page.fill(NEXT, "Fall")
    drop(page, film("dose.png", SHEET))
    for button in ("Try the sample film", "Remove ann.png", "Close the study"):
        press(page, button)
    page.evaluate("setTimeout(() => location.reload())")
    wait_until(page, lambda: len(asked) == 5)
    assert asked == ["confirm"] * 4 + ["beforeunload"]
    drafted(page, "pneumothorax")
    expect(page.locator(NEXT)).to_have_value("Fall")


def test_the_keyboard_adds_only_what_was_typed_and_every_control_shows_its_focus(page, film):
    drop(page, film("ann.png", ANN))
    page.get_by_label("Add a finding").press_sequentially("Pleural effusion\n", delay=20)
    assert drafted(page, "present") == "normal mediastinum. present left pleural effusion."
    add_finding(page, "pleural")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was added")

    add_finding(page, "nodule")
    for place, words in (("lingula", "left lingula nodule"), ("lower lobe", "present lower lobe nodule")):
        page.get_by_label("Place of nodule").select_option(place)
        drafted(page, words)

    outlines = {}
    page.locator(NEXT).focus()
    while focused := page.query_selector(".page :focus"):
        name, outline = focused.evaluate("""each => {
          const { outlineStyle, outlineWidth, outlineColor } = getComputedStyle(each.closest('.drop') ?? each);
          return [each.outerHTML.slice(0, 80), `${outlineStyle} ${outlineWidth} ${outlineColor.slice(0, 4)}`];
        }""")
        outlines[name] = outline
        page.keyboard.press("Tab")
    assert len(outlines) > 20 and set(outlines.values()) == {"solid 2px rgb("}, outlines


def test_each_heat_map_lies_on_the_film_that_gave_its_score(page, film):
    drop(page, film("ann.png", ANN), film("bob.png", BOB))
    for label, name in (("Cardiomegaly", "bob.png"), ("Pleural effusion", "ann.png")):
        page.locator(".observations").get_by_text(label).click()
        under = page.locator(".pictures .large:has(.heat:visible) img").first
        expect(under).to_have_attribute("alt", f"{name}, a frontal film")


def test_edits_outlast_an_indication_a_network_cut_a_forgetful_server_and_a_new_film(page, film, monkeypatch):
    drop(page, film("ann.png", ANN))
    drafted(page, "effusion")
    add_finding(page, "pneumothorax")
    page.get_by_label("Side of pneumothorax").select_option("right")
    drafted(page, "right pneumothorax")
    page.fill(OWN, "Stabbed")
    expect(page.locator(".draft .indication p")).to_have_text("Stabbed")

    page.context.set_offline(True)
    press(page, "Remove pleural effusion")
    page.get_by_label("Size of pneumothorax").select_option("large")
    expect(page.get_by_role("alert")).to_contain_text("connection was lost")
    expect(page.get_by_role("link", name="Download")).to_be_hidden()
    get, forgotten = Uploads.get, []
    monkeypatch.setattr(Uploads, "get", lambda *given: get(*given) if forgotten else forgotten.append(given))
    page.context.set_offline(False)
    assert "effusion" not in drafted(page, "large right pneumothorax") and forgotten

    add(page, film("bob.png", BOB))
    assert "large right pneumothorax" in (text := drafted(page, "cardiomegaly")) and "effusion" not in text
    press(page, "Undo my edits")
    assert "pneumothorax" not in drafted(page, "effusion")


def test_the_editor_speaks_plainly(page, film):
    drop(page, film("bob.png", BOB))
    drafted(page, "cardiomegaly")
    expect(page.locator("[data-subject=cardiomegaly] select")).to_have_count(3)
    add_finding(page, "pneumomediastinum")
    expect(page.locator(".editor")).to_contain_text("a stated finding contradicts it: mediastinum normal")
    expect(page.locator("[data-subject=mediastinum]")).to_have_count(0)
    press(page, "Remove pneumomediastinum")
    drafted(page, "normal mediastinum")
    page.once("dialog", lambda dialog: dialog.accept())
    drop(page, film("ann.png", ANN))
    expect(page.get_by_label("Status of pleural effusion").locator(":checked")).to_have_text("probable")
    page.get_by_label("Status of pleural effusion").select_option("absent")
    drafted(page, "absent pleural effusion.")
    expect(page.get_by_label("Side of pleural effusion")).to_be_hidden()
    press(page, "Remove pleural effusion")
    press(page, "Remove mediastinum")
    expect(page.get_by_role("alert")).to_contain_text("Nothing is left to report")
    press(page, "Undo my edits")
    drafted(page, "uncertain left pleural effusion.")


def test_a_dragged_file_starts_a_new_study_wherever_it_lands(page, film):
    for name, width, target in (("ann.png", ANN, ".drop"), ("bob.png", BOB, ".files"), ("ann.png", ANN, ".draft")):
        drag(page, film(name, width), target)
        expect(page.locator(".film li b")).to_have_text([name])
    press(page, "Close the study")
    expect(page.locator(".draft, .files li")).to_have_count(0)


def test_no_order_of_drops_edits_and_late_replies_mixes_two_patients(page, model, film):
    """The `page` fixture watches for a mix. Each request is held, and then let through or cut at random."""
    chance, held, holding = random.Random(0), [], True
    films = {"effusion": film("ann.png", ANN), "cardiomegaly": film("bob.png", BOB)}
    page.on("dialog", lambda dialog: dialog.accept())
    page.route("**/gradio_api/*", lambda route: held.append(route) if holding else route.continue_())
    for step in range(60):
        if step == 0 or chance.random() < 0.25:
            page.fill(NEXT, last := chance.choice(list(films)))
            drop(page, films[last])
        elif held:
            route = held.pop(chance.randrange(len(held)))
            route.continue_() if chance.random() < 0.9 else route.abort()
        elif page.locator(".editor").count():
            add_finding(page, "nodule")
        page.wait_for_timeout(30)
    holding = False
    for route in held:
        route.continue_()
    press(page, "Draft again")
    drafted(page, last)
    assert model.studies and all(films[s["indication"]].name == s["images"][0]["path"] for s in model.studies)
