import json
from pathlib import Path

import pydicom
import pytest
from pydicom.data import get_testdata_file

from cxr_report.bulk.runner import Job, run_bulk
from cxr_report.bulk.sources import image_source
from cxr_report.bulk.worklist import as_worklist
from cxr_report.clinical.errors import InputError
from cxr_report.interchange.outbox import Outbox


def test_a_folder_is_grouped_by_study_and_names_no_patient(tmp_path, capsys):
    folder = tmp_path / "ROE_JANE"
    folder.mkdir()
    with pytest.raises(InputError, match="no DICOM"):
        image_source(folder)
    film = pydicom.dcmread(get_testdata_file("CT_small.dcm"))
    film.PatientName, film.PatientBirthDate = "ROE^JANE", "19400102"
    for name, uid, accession in [("a", "1.2.3", "007"), ("b", "1.2.4", "008"), ("c", "1.2.3", "007")]:
        film.StudyInstanceUID, film.AccessionNumber = uid, accession
        film.save_as(folder / name)
    (folder / "empty.dcm").touch()
    (folder / "out.csv.partial").mkdir()
    (folder / "out.csv.partial" / "lock").touch()

    def count(studies):
        return [{"films": len(study.images)} for study in studies]

    run_bulk(image_source(folder), Job("count", lambda: count, ["films"]))
    out, err = capsys.readouterr()
    bad, first, second = sorted(map(json.loads, out.splitlines()), key=lambda row: row["study_uid"])
    assert first == {"id": "1.2.3", "study_uid": "1.2.3", "accession_number": "007", "films": 2}
    assert second["films"] == 1
    assert "empty.dcm" in bad["error"]
    assert "ROE" not in out + err and "19400102" not in out + err


def test_two_frontal_films_that_only_a_study_id_joins_fail(tmp_path, capsys):
    for name in ("frontal", "frontal 2", "lateral"):
        (tmp_path / name).touch()
    (table := tmp_path / "t.csv").write_text("Study ID,image\n1,frontal\n1,frontal 2\n2,frontal\n2,lateral\n")

    def views(studies):
        return [{"films": [{"view": Path(image).name[:7]} for image in study.images]} for study in studies]

    run_bulk(image_source(table), as_worklist(Job("views", lambda: views, []), Outbox(), None))
    mixed, sound = map(json.loads, capsys.readouterr().out.splitlines())
    assert 'two frontal films were joined by an id of "1"' in mixed["error"] and "error" not in sound
