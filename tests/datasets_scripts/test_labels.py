import tarfile
from contextlib import nullcontext

import pytest
from PIL import Image
from pydicom import Dataset

from cxr_report import InputError
from cxr_report.datasets_scripts.labels.known import known_labels
from cxr_report.datasets_scripts.nih import Nih
from cxr_report.datasets_scripts.own_table import OwnTable
from cxr_report.datasets_scripts.prepared import load_prepared, load_together
from cxr_report.datasets_scripts.preparing import prepare
from cxr_report.datasets_scripts.study import Box, Study

ENTRIES = """Image Index,Finding Labels,Follow-up #,Patient ID,Patient Age,Patient Gender,View Position,OriginalImage[Width,Height],OriginalImagePixelSpacing[x,y],
00090001_000.png,Effusion|Mass,0,90001,58,M,PA,2894,2729,0.143,0.143,
00090002_000.png,No Finding,0,90002,080Y,M,AP,2500,2048,0.171,0.171,
00090003_000.png,Infiltration,0,90003,40,F,AP,2500,2048,0.171,0.171,
00090004_000.png,No Finding,0,90004,7,F,AP,2500,2048,0.171,0.171,
"""  # noqa: E501


def prepared(source, folder):
    prepare(source, folder)
    return {study.id: study for split in load_prepared(folder).values() for study in split}


@pytest.fixture
def download(tmp_path):
    """NIH's own layout: its tables, and the films in an archive."""
    (folder := tmp_path / "download").mkdir()
    (folder / "Data_Entry_2017_v2020.csv").write_text(ENTRIES)
    (folder / "BBox_List_2017.csv").write_text(
        "Image Index,Finding Label,Bbox [x,y,w,h],,,\n00090001_000.png,Mass,512,256,256,128\n"
    )
    (folder / "test_list.txt").write_text("00090001_000.png\n")
    Image.new("L", (8, 8)).save(film := tmp_path / "film.png")
    with tarfile.open(folder / "images_001.tar.gz", "w:gz") as archive:
        for patient in range(1, 5):
            archive.add(film, f"images/0009000{patient}_000.png")
    return folder


def test_nihs_download_gives_labels_boxes_and_its_test_split(download, tmp_path):
    studies = prepared(Nih(download), tmp_path / "nih")
    sick, normal, vague = (studies[f"0009000{n}_000"] for n in (1, 2, 3))
    assert len(studies) == 3 and list(load_prepared(tmp_path / "nih")["test"]) == [sick]
    assert {label for label, present in sick.labels.items() if present} == {"pleural effusion", "lung lesion"}
    assert sick.boxes == (Box("lung lesion", 0.5, 0.25, 0.75, 0.375),) and sick.boxes[0].side == "left"
    assert normal.labels["no finding"] and not vague.labels["no finding"]
    assert {"lung opacity", "support devices", "hyperinflation"}.isdisjoint(known_labels(vague))


def test_radiologists_overrule_the_mined_labels(download, tmp_path):
    (download / "rsna.csv").write_text("Image Index,class,x,y,width,height\n00090002_000.png,Lung Opacity,0,0,256,256")
    (download / "adjudicated.csv").write_text("Image Index,Pneumothorax,Nodule or mass\n00090001_000.png,Yes,NO")
    studies = prepared(Nih(download), tmp_path / "nih")
    first, second = studies["00090001_000"], studies["00090002_000"]
    assert first.labels["pneumothorax"] and not first.labels["lung lesion"] and not first.boxes
    assert second.labels["lung opacity"] and not second.labels["no finding"] and second.boxes[0].right == 0.25


def test_several_folders_are_read_together(download, tmp_path):
    names = ["a", "b/prepared", "c/prepared"]
    for name in names:
        prepare(Nih(download), tmp_path / name)
    assert [study.collection for study in load_together([tmp_path / name for name in names])["test"]] == names
    with pytest.raises(InputError, match="each once"):
        load_together([tmp_path / "a"] * 2)


@pytest.fixture
def table(tmp_path):
    for name in "abc":
        Image.new("L", (200, 100)).save(tmp_path / f"{name}.png")

    def read(text, boxes=None):
        (tmp_path / "table.csv").write_text(text)
        (tmp_path / "boxes.csv").write_text(boxes or "")
        return prepared(OwnTable(tmp_path / "table.csv", boxes and tmp_path / "boxes.csv"), tmp_path / "out")

    return read


@pytest.mark.parametrize("folder", ["CheXpert-v1.0-small", "renamed"])
def test_chexperts_own_table(tmp_path, folder):
    films = ["1/study1/view1_frontal", "1/study1/view2_lateral", "1/study2/view1_frontal", "2/study1/view1_frontal"]
    rows = ["Path,Sex,Age,Frontal/Lateral,AP/PA,No Finding,Edema,Support Devices"]
    for film, labels in zip(films, [",-1.0,1.0", ",-1.0,1.0", ",1.0,", "1.0,,"], strict=True):
        (path := tmp_path / folder / f"train/patient0000{film}.jpg").parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        rows.append(f"CheXpert-v1.0-small/train/patient0000{film}.jpg,Male,60,{film[-7:].title()},AP,{labels}")
    (tmp_path / folder / "train.csv").write_text("\n".join(rows))
    studies = prepared(OwnTable(tmp_path / folder / "train.csv"), tmp_path / "out")
    assert {name: (study.patient_id, study.views) for name, study in studies.items()} == {
        "patient00001/study1": ("patient00001", ("frontal", "lateral")),
        "patient00001/study2": ("patient00001", ("frontal",)),
        "patient00002/study1": ("patient00002", ("frontal",)),
    }
    answers = [(study.labels.get("edema"), study.labels["support devices"]) for _, study in sorted(studies.items())]
    assert answers == [(None, True), (True, False), (False, False)]


@pytest.mark.parametrize(
    ("theirs", "refused"),
    [("9,a/IM1,Other.", True), ("9,copy/IM1,Other.", True), ("1,,CLEAR", True), ("1,namesake/IM1,Other.", False)],
)
def test_a_study_cannot_be_in_two_folders_different_splits(tmp_path, theirs, refused):
    for folder, content in {"a": "one", "copy": "one", "namesake": "two"}.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "IM1").write_text(content)
    for name, row in {"A": "1,a/IM1,Clear.,train", "B": f"{theirs},val"}.items():
        (tmp_path / "table.csv").write_text(f"id,image,findings,split\n{row}\n")
        prepare(OwnTable(tmp_path / "table.csv"), tmp_path / name)
    with pytest.raises(InputError, match=r"train split of A .* validation split of B") if refused else nullcontext():
        load_together([tmp_path / "A", tmp_path / "B"])


def test_label_columns_leave_uncertain_and_blank_cells_unknown(table):
    studies = table("id,image,No Finding,Edema,Pleural Effusion,Fracture\n1,a.png,,1.0,-1.0,0.0\n2,b.png,1,,,\n")
    assert studies["1"].labels == {"edema": True, "fracture": False, "no finding": False}
    assert studies["2"].labels == {"no finding": True, "edema": False, "pleural effusion": False, "fracture": False}


def test_a_list_denies_only_the_labels_that_the_table_uses(table):
    studies = table("id,image,Finding Labels\n1,a.png,Effusion|Nodule\n2,b.png,pneumothorax\n3,c.png,\n")
    assert studies.keys() == {"1", "2"}
    assert studies["2"].labels == {"pneumothorax": True} | dict.fromkeys(
        ["pleural effusion", "lung lesion", "no finding"], False
    )


def test_boxes_come_from_the_table_or_another(table):
    rows = "id,image,Finding Labels,x,y,width,height\n1,a.png,Mass,20,10,20,10\n1,a.png,Mass,120,50,40,25\n"
    assert table(rows)["1"].boxes == (Box("lung lesion", 0.1, 0.1, 0.2, 0.2), Box("lung lesion", 0.6, 0.5, 0.8, 0.75))


def test_a_box_says_that_its_label_is_there(table):
    study = table("id,image,Edema\n1,a.png,0\n", "image,label,x,y,w,h\nfilms/a.png,Effusion,0.5,0.5,0.25,0.25\n")["1"]
    assert study.labels["pleural effusion"] and study.boxes == (Box("pleural effusion", 0.5, 0.5, 0.75, 0.75),)


@pytest.mark.parametrize(
    "rows",
    [
        "id,image,FindingLabels\n1,a.png,Effusion\n1,a.png,Mass\n",
        "id,image,PleuralEffusion,Mass\n1,a.png,0,1\n1,a.png,1,0\n",
        "image,label,x,y,w,h\na.png,Effusion,2,2,9,9\na.png,Mass,50,50,9,9\n",
    ],
)
def test_a_finding_on_any_row_of_a_film_counts(table, rows):
    (study,) = table(rows).values()
    assert study.labels == {"pleural effusion": True, "lung lesion": True, "no finding": False}
    assert len(study.boxes) == 2 * ("x,y" in rows)


def test_a_box_finds_its_film_among_namesakes_and_turns_with_it(table, tmp_path, capsys):
    for folder, orientation in (("p1", ["L", "F"]), ("p2", ["R", "H"]), ("p3", ["F", "R"])):
        (film := Dataset()).update({"Rows": 100, "Columns": 200, "PatientOrientation": orientation, "ImageType": "X"})
        (tmp_path / folder).mkdir()
        film.save_as(tmp_path / folder / "IM1", implicit_vr=False)
    boxes = "".join(f"{folder}/IM1,Mass,0,25,25,50\n" for folder in ("p1", "p2", "p3"))
    studies = table("id,image\n1,p1/IM1\n2,p2/IM1\n3,p3/IM1\n", f"image,label,x,y,w,h\n{boxes}other.png,Mass,2,2,9,9\n")
    edges = [studies[id_].boxes[0][1:] for id_ in "123"]
    assert edges == [(0, 0.25, 0.125, 0.75), (0.875, 0.25, 1, 0.75), (0.25, 0, 0.75, 0.125)]
    assert "are left out: 1" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("rows", "boxes", "message"),
    [
        ("id,image,Edema\n1,a.png,maybe\n", None, "1, 0, -1"),
        ("id,image,Finding Labels\n1,a.png,Efusion\n", None, "neither NIH's"),
        ("id,image,Edema\n1,a.png,1\n", "image,label,x,y,w,h\na.png,Edema,150,0,100,10\n", "outside its 200 x 100"),
        ("id,image,Edema\n1,a.png,1\n", "image,label,x,y,w,h\nz.png,Edema,1,1,5,5\n", "no box of these studies"),
    ],
)
def test_labels_that_cannot_be_read_are_named(table, rows, boxes, message):
    with pytest.raises(InputError, match=message):
        table(rows, boxes)


def test_a_reports_labels_come_from_both_sections():
    labels = known_labels(Study("1", findings="Opacity at the left base.", impression="Pneumonia."))
    assert labels["lung opacity"] and labels["pneumonia"] and not labels["edema"]


def test_prepared_data_of_the_first_release_opens(shared_data):
    studies = [study for split in load_prepared(shared_data.parent / "released/prepared").values() for study in split]
    assert studies and all((study.findings or study.impression) and not study.labels for study in studies)
