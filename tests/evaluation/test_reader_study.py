import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.reader_study.design import Case, Design, Errors, Protocol, Vote, design_study
from cxr_report.evaluation.reader_study.store import Rating, ReaderStudy
from cxr_report.evaluation.reader_study.summary import Tally, gwet_ac1, summarise


def studies(text, count=30):
    return [Study(f"{n:03}", findings=f"{text}\n findings {n}.", impression=f"{text} {n}.") for n in range(count)]


def design(protocol=Protocol.ERRORS, **settings):
    return design_study(studies("Real"), {"base": studies("Base")[::-1], "ours": studies("Ours")}, protocol, **settings)


# Both examples, with their results, are printed in the overview of Gwet's R package irrCAC:
# https://cran.r-project.org/web/packages/irrCAC/vignettes/overview.html
def test_ac1_matches_the_published_table_of_two_abstractors():
    table = {"EE": 13, "AA": 20, "AN": 7, "NA": 4, "NN": 56}
    ratings = [pair for pair, count in table.items() for _ in range(count)]
    assert gwet_ac1(ratings, "EAN") == pytest.approx(0.8493305, abs=1e-7)


def test_ac1_matches_the_published_four_raters_with_missing_ratings():
    ratings = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"]
    assert gwet_ac1(ratings, "12345") == pytest.approx(0.77544, abs=1e-5)


def test_ac1_needs_two_raters():
    assert gwet_ac1(["1", "2"], "12") is None


def test_texts_are_joined_by_id_and_laid_out_alike():
    case = design().cases[7]
    assert case.original == "Findings: Real findings 7.\n\nImpression: Real 7."
    assert case.drafts["base"] == "Findings: Base findings 7.\n\nImpression: Base 7."
    case = design(Protocol.PREFERENCE).cases[7]
    assert (case.context, case.original, case.drafts["ours"]) == ("Findings: Real findings 7.", "Real 7.", "Ours 7.")


def test_a_missing_prediction_is_refused():
    with pytest.raises(InputError, match=r"ours has no prediction for 1 .* 029"):
        design_study(studies("Real"), {"ours": studies("Ours", 29)}, Protocol.ERRORS)


def test_each_reader_has_their_own_repeatable_order_of_every_pair():
    pairs = design().pairs("ann")
    assert pairs == design().pairs("ann") != design().pairs("bo")
    assert pairs != design(seed=1).pairs("ann")
    assert len({(pair.case.id, pair.system) for pair in pairs}) == len(pairs) == 60
    assert {pair.system for pair in pairs[::2]} == {"base", "ours"}
    assert {pair.draft_first for pair in pairs} == {True, False}


def test_a_preference_reader_sees_each_text_once_with_the_original_in_any_place():
    lineups = design(Protocol.PREFERENCE).lineups("ann")
    assert lineups == design(Protocol.PREFERENCE).lineups("ann") != design(Protocol.PREFERENCE).lineups("bo")
    texts = [text for lineup in lineups for text in lineup.texts]
    assert len(texts) == len(set(texts)) == 90
    assert {lineup.texts.index(lineup.case.original) for lineup in lineups} == {0, 1, 2}


def test_systems_that_agree_share_one_text_and_its_vote():
    case = Case(id="1", context="", original="Real.", drafts={"a": "Same.", "b": "Same.", "c": "Real."})
    (lineup,) = Design(protocol="preference", seed=0, systems=list("abc"), cases=[case]).lineups("ann")
    assert sorted(lineup.texts) == ["Real.", "Same."]
    ranks = [1 if text == "Same." else 2 for text in lineup.texts]
    assert lineup.votes(ranks) == {"a": Vote.BETTER, "b": Vote.BETTER, "c": Vote.EQUAL}


def test_a_study_of_the_first_release_opens_whole_and_carries_on(tmp_path):
    released = Path(__file__).parents[3] / "shared" / "released" / "review.db"
    if not released.is_file():
        pytest.skip("needs the first release's review.db in ../shared/released")
    study = ReaderStudy(shutil.copyfile(released, tmp_path / "review.db"))
    summary = summarise(study.design, study.readings())
    assert (len(study.readings()), summary.studies, summary.shared_pairs) == (14, 4, 6)
    assert summary.errors["baseline"]["total"] == 9.5 and study.path.read_bytes() == released.read_bytes()
    progress = study.progress("reader a")
    assert [answer is not None for _, answer in progress] == [True] * 6 + [False] * (len(progress) - 6)
    study.save("reader a", progress[6][0], Errors())
    assert len(study.readings()) == 15


def test_a_sample_is_drawn_by_the_seed():
    assert len(design(sample=5).cases) == 5
    assert design(sample=5).cases == design(sample=5).cases != design(sample=5, seed=1).cases


def test_readers_save_at_once_and_resume(tmp_path):
    path = tmp_path / "study"
    study = ReaderStudy.start(path, design())
    answer = Errors(counts={"omission": 2}, critical={"omission": 1})
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda reader: study.save(reader, study.design.pairs(reader)[0], answer), "abcdefgh"))
    resumed = ReaderStudy.start(path, design())
    assert len(resumed.readings()) == 8
    assert [given for _, given in resumed.progress("c")[:2]] == [answer, None]
    with pytest.raises(InputError, match="other reports or settings"):
        ReaderStudy.start(path, design(seed=1))


def test_a_study_keeps_its_films_and_one_from_before_films_resumes(tmp_path):
    def with_film(film):
        references = [Study("000", images=(film,), findings="Real.")]
        return design_study(references, {"ours": studies("Ours", 1)}, Protocol.ERRORS)

    ReaderStudy.start(path := tmp_path / "study", with_film("/films/a.png"))
    assert ReaderStudy(path).design.cases[0].films == ("/films/a.png",)
    with sqlite3.connect(path) as database:
        database.execute("UPDATE design SET json = json_set(json, '$.format_version', 1)")
        database.execute("UPDATE design SET json = json_remove(json, '$.cases[0].films')")
    assert ReaderStudy(path).design.cases[0].films == ()
    assert ReaderStudy.start(path, with_film("/moved/a.png")).design.cases[0].films == ("/moved/a.png",)


def test_other_files_and_later_formats_are_refused_untouched(tmp_path):
    (tmp_path / "notes").write_text("Mine")
    with pytest.raises(InputError, match="not a reader study"):
        ReaderStudy.start(tmp_path / "notes", design())
    assert (tmp_path / "notes").read_text() == "Mine"
    ReaderStudy.start(tmp_path / "study", design())
    with sqlite3.connect(tmp_path / "study") as database:
        database.execute("UPDATE design SET json = json_set(json, '$.format_version', 3)")
    with pytest.raises(InputError, match="format version 3"):
        ReaderStudy(tmp_path / "study")


def test_the_error_summary_gives_the_first_papers_table_4():
    kinds = ("hallucination", "omission", "attribute", "impression", "grammar")
    base = Errors(counts=dict(zip(kinds, (101, 103, 29, 4, 3), strict=True)), critical={"omission": 31})
    ours = Errors(counts=dict(zip(kinds, (66, 86, 25, 6, 1), strict=True)), critical={"omission": 22})
    summary = summarise(design(), [Rating("ann", "000", "base", base), Rating("ann", "000", "ours", ours)])
    assert (summary.errors["base"]["total"], summary.errors["ours"]["total"]) == (240, 184)
    changes = [round(change, 2) for change in summary.relative_change["ours"].values()]
    assert changes == [-0.35, -0.17, -0.14, 0.5, -0.67, -0.23, -0.29]


def test_a_shared_study_counts_once_and_a_half_read_one_not_at_all():
    omissions = [("ann", "000", "base", 2), ("ann", "000", "ours", 0), ("bo", "000", "base", 4)]
    omissions += [("bo", "000", "ours", 1), ("bo", "001", "base", 9)]
    summary = summarise(design(), [Rating(*key, Errors(counts={"omission": count})) for *key, count in omissions])
    assert (summary.studies, summary.errors["base"]["total"], summary.errors["ours"]["total"]) == (1, 3, 0.5)
    assert summary.relative_change["ours"]["grammar"] is None
    # They agree on 9 of 10 questions, and 3 of the 20 answers are yes: chance is 2 * 0.15 * 0.85.
    assert (summary.shared_pairs, summary.ac1) == (2, pytest.approx((0.9 - 0.255) / (1 - 0.255)))


def test_the_preference_summary_gives_the_second_papers_76_percent():
    votes = [(Vote.EQUAL,) * 2] * 669 + [(Vote.BETTER,) * 2] * 83 + [(Vote.WORSE,) * 2] * 235
    votes += [(Vote.EQUAL, Vote.WORSE)] * 13
    readings = [Rating(str(n), str(id_), "ours", vote) for id_, two in enumerate(votes) for n, vote in enumerate(two)]
    summary = summarise(design(Protocol.PREFERENCE), readings)
    assert summary.votes["ours"] == Tally(83, 669, 235, 13, pytest.approx(0.76, abs=0.005))
    assert summary.votes["base"] == Tally(0, 0, 0, 0, None)
