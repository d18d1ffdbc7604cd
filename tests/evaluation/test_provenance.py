import pytest

from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.provenance import TRAINED_ON, check_unseen, record_studies

TRAIN, VALIDATION, TEST = (Study(f"study-{n}", findings="The lungs are clear.") for n in range(3))


def test_only_unseen_studies_may_be_scored(tmp_path):
    record_studies(tmp_path, [TRAIN], [VALIDATION])
    assert "neither trained nor selected" in check_unseen(tmp_path, [TEST])
    with pytest.raises(InputError, match="trained on 1 of the 2"):
        check_unseen(tmp_path, [TRAIN, TEST], allow_validation=True)
    with pytest.raises(InputError, match="--split validation"):
        check_unseen(tmp_path, [VALIDATION])
    assert "optimistic" in check_unseen(tmp_path, [VALIDATION], allow_validation=True)


def test_the_record_holds_no_id_or_text(tmp_path):
    record_studies(tmp_path, [TRAIN], [VALIDATION])
    assert not any(word in (tmp_path / TRAINED_ON).read_text() for word in ("study-", "lungs"))


def test_fine_tuning_remembers_the_base_and_earlier_runs(tmp_path):
    record_studies(tmp_path / "base", [TRAIN], [])
    record_studies(tmp_path / "tuned", [VALIDATION], [], base=tmp_path / "base")
    record_studies(tmp_path / "tuned", [TEST], [])
    with pytest.raises(InputError, match="trained on 3"):
        check_unseen(tmp_path / "tuned", [TRAIN, VALIDATION, TEST])


def test_a_part_of_a_suite_shares_its_record(tmp_path):
    record_studies(tmp_path, [TRAIN], [])
    (tmp_path / "impression").mkdir()
    for folder in (tmp_path, tmp_path / "impression"):
        (folder / "config.json").write_text("{}")
    with pytest.raises(InputError, match="trained on"):
        check_unseen(tmp_path / "impression", [TRAIN])


def test_a_missing_record_is_reported(tmp_path):
    assert "not checked" in check_unseen(tmp_path, [TEST])


@pytest.mark.parametrize(
    ("content", "cause"), [('{"format_version": 2}', "version 2"), ("{}", "version None"), ("{", "damaged")]
)
def test_an_unreadable_record_is_refused(tmp_path, content, cause):
    (tmp_path / TRAINED_ON).write_text(content)
    with pytest.raises(InputError, match=cause):
        check_unseen(tmp_path, [TEST])
