import pytest
from PIL import Image

from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.reader_study.design import ErrorType, Protocol, Vote, design_study
from cxr_report.evaluation.reader_study.store import ReaderStudy
from cxr_report.spaces.review import review_app

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "<b>Small</b> effusion, ${1 + 1} {{value}} **cm**."


def press(page, name):
    page.get_by_role("button", name=name).click()


def sign_in(page, name):
    page.get_by_label("Your name").fill(name)
    press(page, "Start")


def at(page, words):
    expect(page.get_by_text(words)).to_be_visible()


def preference_study(folder, *systems):
    references = [Study(str(n), findings="Lungs are clear.", impression=f"Original {n}.") for n in range(2)]
    predictions = {name: [Study(str(n), impression=f"{name} {n}.") for n in range(2)] for name in systems}
    return ReaderStudy.start(folder / "study", design_study(references, predictions, Protocol.PREFERENCE))


def test_a_reader_counts_errors_blinded_and_resumes(page, serve, tmp_path, assert_legible):
    films = [tmp_path / "hidden-id.png", tmp_path / "hidden-id-lateral.png"]
    Image.linear_gradient("L").resize((200, 400)).save(films[0])
    references = [Study("hidden-id", images=tuple(map(str, films)), findings="Large left effusion.")]
    predictions = {"secret-one": [Study("hidden-id", findings=MARKUP)], "secret-two": references}
    study = ReaderStudy.start(tmp_path / "study", design_study(references, predictions, Protocol.ERRORS))
    first, second = study.design.pairs("ann lee")
    received, shown = [], []
    page.on("requestfinished", lambda request: received.append(request.response()))

    page.goto(serve(review_app(study)))
    sign_in(page, "Ann Lee")
    at(page, "Pair 1 of 2")
    at(page, "Reading as Ann Lee")
    expect(page.locator(".films img")).to_have_js_property("naturalWidth", 700)
    at(page, "A film of this study cannot be shown: no such file.")
    shown.append(page.locator(".card p").last.inner_text())
    press(page, "Save and continue")
    at(page, "Either count some errors")
    page.get_by_label("Critical omission errors").fill("1")
    press(page, "Save and continue")
    at(page, "count each critical error as an error too")
    assert study.readings() == []
    assert_legible(page)
    page.get_by_label("Omission errors", exact=True).fill("2")
    page.context.set_offline(True)
    page.get_by_label("Omission errors", exact=True).press("Enter")
    at(page, "The connection was lost")
    page.context.set_offline(False)
    at(page, "Pair 2 of 2")
    expect(page.get_by_label("Omission errors", exact=True)).to_have_value("0")
    [saved] = ReaderStudy(study.path).readings()
    assert (saved.reader, saved.system) == ("ann lee", first.system)
    assert (saved.answer.counts[ErrorType.OMISSION], saved.answer.critical[ErrorType.OMISSION]) == (2, 1)

    press(page, "Change reader")
    sign_in(page, " ann  LEE")
    at(page, "Pair 2 of 2")
    shown.append(page.locator(".card p").last.inner_text())
    page.get_by_label("The draft has no errors").check()
    press(page, "Save and continue")
    at(page, "All 2 answers are saved")
    assert shown == [pair.case.drafts[pair.system] for pair in (first, second)]

    sent = " ".join(response.text() for response in list(received) if "/assets/" not in response.url and response.ok)
    assert "Large left effusion." in sent and "secret-" not in sent and "hidden-id" not in sent


def test_a_vote_follows_the_draft_and_next_and_back_save_nothing(page, serve, tmp_path):
    study = preference_study(tmp_path, "Drafted")
    page.set_viewport_size({"width": 380, "height": 800})
    page.goto(serve(review_app(study)))
    sign_in(page, "Bo")
    at(page, "Study 1 of 2")
    page.get_by_label("They are equal").check()
    press(page, "Next")
    for number, favourite in ((2, "Drafted"), (1, "Original")):
        at(page, f"Study {number} of 2")
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        title = page.locator(".card", has_text=favourite).locator("h2").text_content()
        page.get_by_label(choice := f"{title[-1]} is better").check()
        press(page, "Save and continue")
    at(page, "All 2 answers are saved")
    assert [answer for _, answer in study.progress("bo")] == [Vote.WORSE, Vote.BETTER]

    press(page, "Back")
    at(page, "Study 2 of 2")
    press(page, "Back")
    at(page, "Study 1 of 2")
    expect(page.get_by_label(choice)).to_be_checked()


def test_a_tab_from_another_study_saves_nothing(page, serve, tmp_path):
    old, new = preference_study(tmp_path / "old", "Base"), preference_study(tmp_path / "new", "Ours")
    page.goto(serve(review_app(old)))
    sign_in(page, "Bo")
    page.get_by_label("They are equal").check()
    address = f"{serve(app := review_app(new))}gradio_api/component_server"
    (component,) = (number for number, block in app.blocks.items() if hasattr(block, "ask"))

    def as_if_restarted_on_the_same_port(route):
        question = route.request.post_data_json | {"component_id": component}
        route.fulfill(response=route.fetch(url=address, post_data=question))

    page.route("**/component_server", as_if_restarted_on_the_same_port)
    press(page, "Save and continue")
    at(page, "This tab is from another reader study")
    assert old.readings() == new.readings() == []


def test_with_two_systems_no_text_comes_back_to_give_the_original_away(page, serve, tmp_path):
    study = preference_study(tmp_path, "Base", "Ours")
    ranks, seen = {"Ours": "1", "Original": "2", "Base": "2"}, []
    page.goto(serve(review_app(study)))
    sign_in(page, "Bo")
    for number in (1, 2):
        at(page, f"Study {number} of 2")
        seen += page.locator(".card:has(fieldset) p").all_inner_texts()
        press(page, "Save and continue")
        at(page, "Give each impression a rank")
        for author, rank in ranks.items():
            page.locator(".card", has_text=author).get_by_label(rank).check()
        press(page, "Save and continue")
    at(page, "All 2 answers are saved")
    assert len(seen) == len(set(seen)) == 6
    assert {(given.system, given.answer) for given in study.readings()} == {("Ours", "better"), ("Base", "equal")}
    press(page, "Back")
    for author, rank in ranks.items():
        expect(page.locator(".card", has_text=author).get_by_label(rank)).to_be_checked()
