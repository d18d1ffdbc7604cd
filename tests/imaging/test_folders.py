import shutil

import numpy as np
import pytest
from pydicom.data import get_testdata_file

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.folders import dicom_studies

PIXELS = np.zeros((8, 8), "u2")


def test_groups_by_study_across_folders_and_counts_what_is_no_image(tmp_path, write_dicom, capsys):
    first = write_dicom(tmp_path / "a" / "IM1", PIXELS, StudyInstanceUID="1.2.3")
    other = write_dicom(tmp_path / "a" / "IM2.DCM", PIXELS, StudyInstanceUID="1.2.4")
    second = write_dicom(tmp_path / "b" / "c" / "IM1", PIXELS, StudyInstanceUID="1.2.3", AccessionNumber="007")
    for name in ("DICOMDIR", "test-SR.dcm"):
        shutil.copy(get_testdata_file(name, download=False), tmp_path)
    (tmp_path / "notes.txt").write_text("Exported on Monday.")
    (tmp_path / "Doe.JPG").write_bytes(b"\xff\xd8\xff")
    (tmp_path / "._IM2.DCM").write_bytes(b"\0\5\x16\7")
    (tmp_path / "b" / "loop").symlink_to(tmp_path)

    found = [(study.study_uid, study.accession_number, study.paths, study.error) for study in dicom_studies(tmp_path)]
    assert found == [("1.2.3", "007", [first, second], ""), ("1.2.4", "", [other], "")]
    told = capsys.readouterr().err
    assert "DICOMDIR: 2" in told and "list them in a table): 1" in told and "not DICOM: 1" in told and "Doe" not in told


def test_unreadable_files_are_reported_without_the_folders_name(tmp_path, write_dicom):
    cut = write_dicom(tmp_path / "Doe Jane" / "IM1", PIXELS)
    cut.write_bytes(cut.read_bytes()[:400])
    (tmp_path / "empty.dcm").touch()
    (tmp_path / "IM2").touch()
    (tmp_path / "IM3").write_bytes(bytes(100))
    (tmp_path / ".gitkeep").touch()
    studies = list(dicom_studies(tmp_path))
    assert [study.error for study in studies] == [
        "IM1: the file is truncated or damaged.",
        "IM2: the file is empty.",
        "IM3: not a DICOM file, or the file is truncated or damaged.",
        "empty.dcm: the file is empty.",
    ]
    assert "Doe" not in studies[0].id


def test_files_without_a_study_uid_stay_apart(tmp_path, write_dicom):
    for folder in "ab":
        write_dicom(tmp_path / folder / "IM1", PIXELS)
    assert len({study.id for study in dicom_studies(tmp_path)}) == 2


def test_two_patients_under_one_study_uid_are_an_error(tmp_path, write_dicom):
    for patient in "ab":
        write_dicom(tmp_path / patient, PIXELS, StudyInstanceUID="1.2.3", PatientID=patient)
    (study,) = dicom_studies(tmp_path)
    assert "another patient" in study.error


def test_missing_folder(tmp_path):
    with pytest.raises(InputError, match="no such folder"):
        list(dicom_studies(tmp_path / "gone"))
