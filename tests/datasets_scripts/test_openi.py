import io
import json
import tarfile
from pathlib import Path

import datasets
import pytest

from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.openi import OpenI
from cxr_report.datasets_scripts.prepared import load_prepared
from cxr_report.datasets_scripts.preparing import prepare
from cxr_report.datasets_scripts.splits import hashed_split


def report(number, findings="", impression="", major="normal"):
    return f"""<?xml version="1.0" encoding="utf-8"?><eCitation><uId id="CXR{number}"/>
        <MedlineCitation><Article><Abstract>
          <AbstractText Label="INDICATION">Cough</AbstractText>
          <AbstractText Label="FINDINGS">{findings}</AbstractText>
          <AbstractText Label="IMPRESSION">{impression}</AbstractText>
        </Abstract></Article></MedlineCitation>
        <MeSH><major>{major}</major><automatic>sternotomy</automatic></MeSH>
        <parentImage id="CXR{number}_IM-1-1001"/><parentImage id="CXR{number}_IM-1-2001"/></eCitation>""".encode()


REPORTS = {
    "ecgen-radiology/3.xml": report(3, impression="Cardiomegaly.", major="No Indexing"),
    "ecgen-radiology/1.xml": report(1, "Left pleural effusion.", "Effusion.", "Pleural Effusion/left"),
    "ecgen-radiology/2.xml": report(2, "No pneumothorax.", "Normal."),
    "ecgen-radiology/4.xml": report(4),
    "ecgen-radiology/5.xml": report(5)[:100],
}
IMAGES = {"CXR1_IM-1-1001.png": b"first", "CXR1_IM-1-2001.png": b"second", "CXR2_IM-1-2001.png": b"third"}


def pack(path, files, links=()):
    with tarfile.open(path, "w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, target
            archive.addfile(member)


@pytest.fixture
def download(tmp_path):
    folder = tmp_path / "download"
    folder.mkdir()
    pack(folder / "NLMCXR_reports.tgz", REPORTS)
    pack(folder / "NLMCXR_png.tgz", IMAGES)
    return folder


@pytest.fixture
def unpacked(tmp_path):
    for name, content in (REPORTS | {f"NLMCXR_png/{name}": data for name, data in IMAGES.items()}).items():
        (tmp_path / "unpacked" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "unpacked" / name).write_bytes(content)
    return tmp_path / "unpacked"


def by_id(folder):
    return {study.id: study for split in load_prepared(folder).values() for study in split}


@pytest.mark.parametrize("form", ["archives", "reports archive", "folders"])
def test_each_form_of_the_download_gives_the_same_studies(form, download, unpacked, tmp_path):
    source = {"archives": download, "reports archive": download / "NLMCXR_reports.tgz", "folders": unpacked}[form]
    manifest = prepare(OpenI(source), tmp_path / "data")
    moved = (tmp_path / "data").rename(tmp_path / "moved")

    assert manifest.left_out == {"report file cannot be read": 1, "no findings and no impression": 1}
    assert manifest.incomplete["no image"] == manifest.incomplete["no findings"] == 1
    assert all(hashed_split(study.id) == name for name, split in load_prepared(moved).items() for study in split)
    first, second, third = (by_id(moved)[f"CXR{number}"] for number in (1, 2, 3))
    assert (first.indication, first.findings, first.impression) == ("Cough", "Left pleural effusion.", "Effusion.")
    assert [Path(image).read_bytes() for image in first.images + second.images] == [b"first", b"second", b"third"]
    assert first.codes == ("Pleural Effusion/left",)
    assert ("pleural effusion", "LOCATED_AT", "left") in set(first.triples) & set(first.coded_triples)
    assert (second.coded_triples, third.coded_triples) == ((), None)
    assert ("cardiomegaly", "STATUS", "present") in third.triples


def test_split_and_view_files_are_picked_up(unpacked, tmp_path):
    (unpacked / "splits.csv").write_text("study_id,split\nCXR3,train\nCXR1,train\nCXR2,Val\nCXR9,test\n")
    (unpacked / "views.csv").write_text("Image ID,View\nCXR1_IM-1-1001,lateral\nCXR1_IM-1-2001,Frontal\n")
    manifest = prepare(OpenI(unpacked), tmp_path / "data")
    data = load_prepared(tmp_path / "data")
    assert [[study.id for study in split] for split in data.values()] == [["CXR1", "CXR3"], ["CXR2"], []]
    assert Path(data["train"][0].image("frontal")).read_bytes() == b"second"
    assert manifest.left_out["not in the split file"] == manifest.left_out["no report file"] == 1
    plain = datasets.load_dataset(str(tmp_path / "data"), cache_dir=str(tmp_path / "cache"))
    assert plain["validation"][0]["findings"] == "No pneumothorax."


def test_r2gens_annotation_gives_the_splits(unpacked, tmp_path):
    entries = {"train": [{"id": "CXR2_IM-1"}], "val": [{"id": "CXR3_IM-1"}], "test": [{"id": "CXR1_1_IM-1"}]}
    (tmp_path / "annotation.json").write_text(json.dumps(entries))
    source = OpenI(unpacked, tmp_path / "annotation.json")
    assert [next(source.studies(split)).id for split in ("train", "validation", "test")] == ["CXR2", "CXR3", "CXR1"]


def test_an_archives_folders_and_links_are_ignored(download, tmp_path):
    (tmp_path / "other.txt").write_text("Mine")
    files = {"../../../CXR1_IM-1-1001.png": b"first", f"{tmp_path}/CXR1_IM-1-2001.png": b"second"}
    pack(download / "NLMCXR_png.tgz", files, links=[("CXR2_IM-1-2001.png", str(tmp_path / "other.txt"))])
    prepare(OpenI(download), tmp_path / "data")
    assert {path.parent for path in tmp_path.rglob("*.png")} == {tmp_path / "data" / "images"}
    assert by_id(tmp_path / "data")["CXR2"].images == ()


def test_data_prepared_inside_the_download_can_be_replaced(download):
    for _ in range(2):
        prepare(OpenI(download), download / "data", overwrite=True)
    assert Path(by_id(download / "data")["CXR1"].images[0]).read_bytes() == b"first"


def test_a_cut_or_oversized_archive_is_named_and_leaves_nothing(download, tmp_path, monkeypatch):
    archive = download / "NLMCXR_png.tgz"
    archive.write_bytes(archive.read_bytes()[:120])
    with pytest.raises(InputError, match=r"NLMCXR_png\.tgz is not a whole tar archive"):
        prepare(OpenI(download), tmp_path / "data")
    assert list(tmp_path.iterdir()) == [download]
    monkeypatch.setattr("cxr_report.datasets_scripts.source.MAX_MEMBER_BYTES", 10)
    with pytest.raises(InputError, match="holds a file of more than"):
        OpenI(download)


def test_a_folder_with_no_reports_says_what_is_expected(tmp_path):
    with pytest.raises(InputError, match=r"NLMCXR_reports\.tgz"):
        OpenI(tmp_path)


def test_the_real_collection_keeps_r2gens_held_out_studies(shared_data):
    source = OpenI(shared_data / "openi")
    counts = [sum(bool(study.findings) for study in source.studies(split)) for split in ("validation", "test")]
    assert counts == [296, 590]
