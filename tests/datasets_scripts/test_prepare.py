import json

import datasets
import pytest

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.schema import Relation, Triple
from cxr_report.datasets_scripts.labels.known import known_labels
from cxr_report.datasets_scripts.own_table import OwnTable
from cxr_report.datasets_scripts.prepared import load_prepared
from cxr_report.datasets_scripts.preparing import prepare
from cxr_report.datasets_scripts.study import Study

TABLE = """id,patient_id,image,findings,split,modality
9,ann,,Clear lungs.,,CT
007,ann,a.png,Small effusion.,TEST,CR
8,bo,gone.png,Large heart.,training,CR
"""


class FirstWord:
    def triples(self, study_id, text):
        return (Triple(text.split()[0], Relation.MODIFY, study_id),)


class Failing:
    def __init__(self, error, on):
        self.error, self.on = error, on

    def triples(self, study_id, text):
        if study_id in self.on:
            raise self.error
        return ()


@pytest.fixture
def table(tmp_path):
    (tmp_path / "a.png").touch()
    (tmp_path / "table.csv").write_text(TABLE)
    return tmp_path / "table.csv"


def run(table, output, annotator=None, **options):
    return prepare(OwnTable(table), output, annotator=annotator or FirstWord(), **options)


def test_a_childs_film_is_kept_with_no_report_and_has_no_labels(table, tmp_path):
    rows = [f"{age},{age}.png,{age},train" for age in ("7", "40", "elderly")]
    table.write_text("\n".join(["id,image,age,split", *rows]))
    (tmp_path / "7.png").touch()
    assert run(table, tmp_path / "data").left_out == {"no findings and no impression": 2}
    (child,) = load_prepared(tmp_path / "data")["train"]
    assert (child.id, child.is_child, known_labels(child)) == ("7", True, {})


def test_a_table_round_trips_and_a_patient_stays_in_one_split(table, tmp_path):
    run(table, tmp_path / "data")
    train, validation, test = load_prepared(tmp_path / "data").values()
    assert test[0] == Study(
        id="007",
        patient_id="ann",
        images=(str(tmp_path / "a.png"),),
        views=("",),
        findings="Small effusion.",
        triples=(Triple("Small", Relation.MODIFY, "007"),),
        columns={"split": "TEST", "modality": "CR"},
    )
    assert (len(train), len(validation), train[0].images) == (1, 0, ())
    assert test[-1].id == "9"
    assert test[::-1] == list(test)[::-1]
    with pytest.raises(IndexError):
        test[2]


@pytest.mark.parametrize(("split", "cause"), [("train", "same patient"), ("holdout", "not train, validation or test")])
def test_a_bad_split_column_is_refused(table, split, cause):
    table.write_text(TABLE.replace("lungs.,,", f"lungs.,{split},"))
    with pytest.raises(InputError, match=cause):
        OwnTable(table)


def test_the_folder_is_the_only_copy(table, tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    run(table, tmp_path / "data")
    list(load_prepared(tmp_path / "data")["test"])
    files = sorted(path.name for path in tmp_path.rglob("*"))
    assert files == ["a.png", "data", "manifest.json", "table.csv", "test.parquet", "train.parquet"]


def test_nothing_is_overwritten_unasked_or_by_a_failed_run(table, tmp_path):
    data = tmp_path / "data"
    run(table, data)
    table.write_text(TABLE.replace("Large heart", "Normal heart"))
    with pytest.raises(InputError, match="--overwrite"):
        run(table, data)
    with pytest.raises(KeyboardInterrupt):
        run(table, data, Failing(KeyboardInterrupt(), on={"9"}), overwrite=True)
    assert load_prepared(data)["train"][0].findings == "Large heart."
    run(table, data, overwrite=True)
    assert load_prepared(data)["train"][0].findings == "Normal heart."


def test_overwriting_never_deletes_a_users_files(table, tmp_path):
    with pytest.raises(InputError, match="is not prepared data"):
        run(table, tmp_path, overwrite=True)
    run(table, tmp_path / "data")
    (tmp_path / "data" / "notes.txt").write_text("Mine")
    with pytest.raises(InputError, match=r"notes\.txt"):
        run(table, tmp_path / "data", overwrite=True)


def test_what_the_annotator_refuses_is_counted(table, tmp_path):
    refusal = InputError("Not in the RadGraph file.")
    assert run(table, tmp_path / "some", Failing(refusal, on={"8"})).left_out == {"refused by the annotator": 1}
    assert len(load_prepared(tmp_path / "some")["train"]) == 0
    with pytest.raises(InputError, match=r"No study .* Not in the RadGraph file"):
        run(table, tmp_path / "none", Failing(refusal, on={"007", "8", "9"}))


def test_other_folders_damaged_files_and_later_formats_are_refused(table, tmp_path):
    with pytest.raises(InputError, match="cxr-report prepare"):
        load_prepared(tmp_path)
    run(table, tmp_path / "data")
    (tmp_path / "data" / "test.parquet").write_text("PAR1")
    with pytest.raises(InputError, match=r"test\.parquet is missing or damaged"):
        load_prepared(tmp_path / "data")["test"][0]
    (tmp_path / "data" / "manifest.json").write_text(json.dumps({"format_version": 3, "studies": []}))
    with pytest.raises(InputError, match="format version 3"):
        load_prepared(tmp_path / "data")
