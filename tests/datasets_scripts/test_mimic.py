import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.mimic import MimicCxr
from cxr_report.datasets_scripts.prepared import load_prepared
from cxr_report.datasets_scripts.preparing import prepare
from cxr_report.datasets_scripts.splits import hashed_split

REPORT = """                                 FINAL REPORT
 EXAMINATION:  CHEST (PA AND LAT)

 INDICATION:  ___ year old with cough

 COMPARISON:  None.

 FINDINGS:

 There is a small left pleural
 effusion.  No pneumothorax.

 IMPRESSION:

 Left effusion.
"""
IMAGES = [
    ("d", 11000002, 50000002, "", "validate"),
    ("b", 10000001, 50000001, "PA", "train"),
    ("e", 12000003, 50000003, "AP", "test"),
    ("a", 10000001, 50000001, "LL", "train"),
    ("f", 12000003, 50000004, "AP", "test"),
    ("g", 12000003, 50000005, "AP", "test"),
]
TEXTS = {50000001: REPORT, 50000002: REPORT, 50000003: REPORT, 50000004: " FINAL REPORT\n"}


@pytest.fixture
def tree(tmp_path):
    root = tmp_path / "mimic"
    for image, patient, study, _, _ in IMAGES:
        folder = root / f"files/p{str(patient)[:2]}/p{patient}/s{study}"
        folder.mkdir(parents=True, exist_ok=True)
        if image != "e":
            (folder / f"{image}.jpg").touch()
        if study in TEXTS:
            folder.with_suffix(".txt").write_text(TEXTS[study])
    table = pd.DataFrame(IMAGES, columns=["dicom_id", "subject_id", "study_id", "ViewPosition", "split"])
    table.drop(columns="split").to_csv(root / "mimic-cxr-2.0.0-metadata.csv.gz", index=False)
    table.drop(columns="ViewPosition").to_csv(root / "mimic-cxr-2.0.0-split.csv.gz", index=False)
    labels = {"Edema": [-1, None], "No Finding": [None, 1], "Pleural Effusion": [1, None], "Pneumothorax": [0, None]}
    labels |= {"study_id": [50000001, 50000002], "subject_id": [10000001, 11000002]}
    pd.DataFrame(labels).to_csv(root / "mimic-cxr-2.0.0-chexpert.csv.gz", index=False)
    return root


def ids(source):
    return {split: [study.id for study in source.studies(split)] for split in ("train", "validation", "test")}


def test_the_official_layout(tree, tmp_path):
    manifest = prepare(MimicCxr(tree), tmp_path / "data")
    [first], [second], [third] = load_prepared(tmp_path / "data").values()

    assert (first.id, first.patient_id, first.indication) == ("50000001", "10000001", "___ year old with cough")
    assert first.findings.split() == [
        "There",
        "is",
        "a",
        "small",
        "left",
        "pleural",
        "effusion.",
        "No",
        "pneumothorax.",
    ]
    assert (Path(first.image("frontal")).name, Path(first.image("lateral")).name) == ("b.jpg", "a.jpg")
    assert first.codes == ("Edema/uncertain", "Pleural Effusion")
    assert {triple.head: triple.tail for triple in first.coded_triples} == {
        "edema": "uncertain",
        "pleural effusion": "present",
        "pneumothorax": "absent",
    }
    assert (second.views, second.codes, second.coded_triples) == (("",), ("No Finding",), ())
    assert (third.images, third.coded_triples) == ((), None)
    assert manifest.left_out["no report file"] == 1
    assert sum(manifest.left_out.values()) == 2


@pytest.mark.parametrize("heading", ["", "CHEST, TWO VIEWS:  ", "PA AND LATERAL CHEST RADIOGRAPH\n\n "])
def test_findings_with_no_heading_do_not_leak_into_the_indication(tree, heading):
    report = f" FINAL REPORT\n INDICATION:  ___M with cough.\n\n {heading}Small left pleural\n effusion.\n"
    next(tree.rglob("s50000001.txt")).write_text(report)
    [study] = MimicCxr(tree).studies("train")
    assert (study.indication, study.findings) == ("___M with cough.", "Small left pleural effusion.")


def test_reports_are_read_from_their_own_zip(tree):
    expected = ids(MimicCxr(tree))
    shutil.make_archive(tree / "mimic-cxr-reports", "zip", tree, "files")
    for report in list(tree.rglob("*.txt")):
        report.unlink()
    source = MimicCxr(tree)
    assert ids(source) == expected
    assert source.left_out["no report file"] == 1


def test_r2gens_split_replaces_the_official_one(tree, tmp_path):
    path = tmp_path / "annotation.json"
    path.write_text(
        json.dumps({"test": [{"id": "a", "study_id": 50000001}], "val": [{"id": "e", "study_id": 50000003}]})
    )
    source = MimicCxr(tree, split_file=path)
    assert ids(source) == {"train": [], "validation": ["50000003"], "test": ["50000001"]}
    assert source.left_out["not in the split file"] == 3
    path.write_text(json.dumps({"test": [{"study_id": 50000003}], "train": [{"study_id": 50000004}]}))
    with pytest.raises(InputError, match="a patient in two splits"):
        MimicCxr(tree, split_file=path)


def test_with_no_split_file_the_patient_decides(tree):
    (tree / "mimic-cxr-2.0.0-split.csv.gz").unlink()
    assert "50000001" in ids(MimicCxr(tree))[hashed_split("10000001")]


def test_missing_or_damaged_metadata_is_named(tree):
    with pytest.raises(InputError, match=r"no mimic-cxr-2\.0\.0-metadata"):
        MimicCxr(tree / "files")
    (tree / "mimic-cxr-2.0.0-metadata.csv.gz").write_text("<html>Log in</html>")
    with pytest.raises(InputError, match=r"metadata\.csv\.gz cannot be read"):
        MimicCxr(tree)
