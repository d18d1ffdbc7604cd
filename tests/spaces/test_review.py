import pytest

from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.reader_study.design import ErrorType, Protocol, Vote, design_study
from cxr_report.evaluation.reader_study.store import ReaderStudy
from cxr_report.spaces.review import review_app

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "<b>Small</b> effusion, ${1 + 1} {{value}} **cm**."


def sign_in(page, address, name):
    page.goto(address)
    page.get_by_label("Your name").fill(name)
    assert page.locator("input[type=checkbox]:visible, input[type=radio]:visible").count() == 0
    page.get_by_role("button", name="Start").click()


def test_a_reader_counts_errors_blinded_and_resumes(page, serve, tmp_path):
    references = [Study("hidden-id", findings="Large left effusion.")]
    predictions = {"secret-one": [Study("hidden-id", findings=MARKUP)], "secret-two": references}
    study = ReaderStudy.start(tmp_path / "study", design_study(references, predictions, Protocol.ERRORS))
    first, second = study.design.pairs("ann lee")
    app = review_app(study)
    address = serve(app)
    save = page.get_by_role("button", name="Save and continue")
    shown = []

    sign_in(page, address, "Ann Lee")
    expect(page.get_by_text("Pair 1 of 2")).to_be_visible()
    shown.append(page.locator(".card p").last.inner_text())
    save.click()
    expect(page.get_by_text("Either count some errors")).to_be_visible()
    page.get_by_label("Critical omission errors").fill("1")
    save.click()
    expect(page.get_by_text("count each critical error as an error too")).to_be_visible()
    assert study.readings() == []
    page.get_by_label("Omission errors", exact=True).fill("2")
    save.click()
    expect(page.get_by_text("Pair 2 of 2")).to_be_visible()
    expect(page.get_by_label("Omission errors", exact=True)).to_have_value("0")
    [saved] = ReaderStudy(study.path).readings()
    assert (saved.reader, saved.system) == ("ann lee", first.system)
    assert (saved.answer.counts[ErrorType.OMISSION], saved.answer.critical[ErrorType.OMISSION]) == (2, 1)

    received = []
    page.on("requestfinished", lambda request: received.append(request.response()))
    sign_in(page, address, " ann  LEE")
    expect(page.get_by_text("Pair 2 of 2")).to_be_visible()
    shown.append(page.locator(".card p").last.inner_text())
    page.get_by_label("The draft has no errors").check()
    save.click()
    expect(page.get_by_text("All 2 answers are saved")).to_be_visible()
    assert shown == [pair.case.drafts[pair.system] for pair in (first, second)]

    sent = " ".join(response.text() for response in list(received) if "/assets/" not in response.url and response.ok)
    assert "Large left effusion." in sent
    assert "secret-" not in sent
    assert "hidden-id" not in sent


def test_votes_follow_the_draft_to_either_side_and_can_be_changed(page, serve, tmp_path):
    references = [Study(str(n), findings="Lungs are clear.", impression="Original.") for n in range(2)]
    predictions = {"model": [Study(str(n), impression="Drafted.") for n in range(2)]}
    designs = (design_study(references, predictions, Protocol.PREFERENCE, seed=seed) for seed in range(20))
    design = next(each for each in designs if [pair.draft_first for pair in each.pairs("bo")] == [True, False])
    study = ReaderStudy.start(tmp_path / "study", design)
    save = page.get_by_role("button", name="Save and continue")
    page.set_viewport_size({"width": 380, "height": 800})

    sign_in(page, serve(review_app(study)), "Bo")
    for order in (["Drafted.", "Original."], ["Original.", "Drafted."]):
        expect(page.locator(".card p")).to_have_text(["Findings: Lungs are clear.", *order])
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        page.get_by_label("A is better").check()
        save.click()
    expect(page.get_by_text("All 2 answers are saved")).to_be_visible()
    assert [answer for _, answer in study.progress("bo")] == [Vote.BETTER, Vote.WORSE]

    page.get_by_role("button", name="Back").click()
    expect(page.get_by_label("A is better")).to_be_checked()
    page.get_by_label("They are equal").check()
    save.click()
    expect(page.get_by_text("All 2 answers are saved")).to_be_visible()
    assert [answer for _, answer in study.progress("bo")] == [Vote.BETTER, Vote.EQUAL]
