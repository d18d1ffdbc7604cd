import logging
import shutil
import subprocess

import pytest
from highdicom.sr import srread
from PIL import Image
from pydicom import Dataset, dcmread

from cxr_report import InputError, to_dicom_sr

SOURCES = {
    "plain": {},
    "bare": dict.fromkeys(("PatientName", "PatientBirthDate", "PatientSex", "StudyID", "AccessionNumber", "StudyDate")),
    "sloppy": {"PatientName": "Jane Roe", "PatientSex": "U", "PatientBirthDate": "00000000", "StudyTime": "10:15:00"},
    "no instance": {"SeriesInstanceUID": None},
    "private class": {"SOPClassUID": "1.3.46.670589.2.3.1.1"},
    "latin": {"SpecificCharacterSet": "ISO_IR 100", "PatientName": "Müller^Jörg"},
    "cyrillic": {"SpecificCharacterSet": "ISO_IR 144", "PatientName": "Иванов^Иван"},
    "japanese": {"SpecificCharacterSet": ["", "ISO 2022 IR 87"], "PatientName": "Yamada^Tarou=山田^太郎"},
}
INDICATION = "Fever ≥ 39 °C\x07"


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}, which .ci/run installs")


def saved(report, tmp_path):
    report.save_as(tmp_path / "report")
    return tmp_path / "report"


def texts(item):
    return (
        [item.TextValue]
        if "TextValue" in item
        else [t for part in item.get("ContentSequence", []) for t in texts(part)]
    )


def test_it_says_what_it_is_and_what_it_leaves_open(draft, film, tmp_path):
    report = dcmread(saved(to_dicom_sr(draft, film(), indication=INDICATION), tmp_path))
    assert (report.PreliminaryFlag, report.VerificationFlag) == ("PRELIMINARY", "UNVERIFIED")
    assert report.ContentSequence[1].ConceptCodeSequence[0].CodeValue == "121007"  # The observer is a device.
    assert texts(report)[:10] == [
        "cxr-report",
        "checkpoint bundled 1a2b, classifier theirs 5e6f, adapter icu 3c4d",
        "Fever ≥ 39 °C",
        draft["findings"],
        "1. Left pleural effusion.\r\n2. Possible atelectasis.",
        "Not excluded: pneumothorax",
        "Not assessed: fracture, lung lesion, scoliosis",
        "Model: checkpoint bundled 1a2b, classifier theirs 5e6f, adapter icu 3c4d",
        "Drafted by a research model. Not for clinical use.",
        "pleural effusion",
    ]


def test_findings_are_coded_with_their_probabilities_and_authors(draft, film, tmp_path):
    draft["triples"] += (edited := [["aspiration", "STATUS", "present"]])
    report = srread(saved(to_dicom_sr(draft | {"edited": edited}, film()), tmp_path))
    read = [
        (
            *((each.name.value, each.value.meaning) for each in group.get_qualitative_evaluations()[-1:]),
            [each.value for each in group.get_measurements()],
            group.method.meaning,
            group.finding_type is not None,
        )
        for group in report.content.get_image_measurement_groups()
    ]
    assert read == [
        (("aspiration", "Present"), [], "Manual", True),
        (("60046008", "Present"), [0.8], "Automated", True),
        (("46621007", "Equivocal"), [0.4], "Automated", True),
        (("36118008", "Indeterminate"), [0.2], "Automated", False),
        (("298382003", "Undetermined"), [0.1], "Automated", False),
        (("8186001", "Absent"), [0.0], "Automated", False),
    ]


@pytest.mark.parametrize(
    ("declared", "name", "encoding"),
    [
        (None, "Müller^Jörg", "utf-8"),
        ("ISO_IR 100", "Иванов^Иван", "utf-8"),
        ("ISO_IR 192", "Müller^Jörg", "latin-1"),
        (None, "Иванов^Иван", "cp1251"),
    ],
)
def test_a_name_survives_a_wrong_character_set(draft, film, tmp_path, declared, name, encoding):
    source = dcmread(film(SpecificCharacterSet=declared, PatientName=name.encode(encoding)))
    if encoding == "utf-8":
        str(source)  # The caller may have read the tags already.
    path = saved(to_dicom_sr(draft, source, indication=INDICATION), tmp_path)
    assert name.encode(encoding) in path.read_bytes()
    assert dcmread(path).get("SpecificCharacterSet") == ("ISO_IR 192" if encoding == "utf-8" else None)
    assert "39 °C" in texts(dcmread(path))[2]


def test_it_keeps_the_issuers(draft, film, tmp_path):
    (issuer := Dataset()).LocalNamespaceEntityID = "Больница"
    names = ("IssuerOfAccessionNumberSequence", "IssuerOfPatientIDQualifiersSequence")
    source = film(SpecificCharacterSet="ISO_IR 144", **dict.fromkeys(names, (issuer,)))
    report = dcmread(saved(to_dicom_sr(draft, source), tmp_path))
    assert [report[name][0].LocalNamespaceEntityID for name in names] == ["Больница"] * 2


@pytest.mark.parametrize("tags", SOURCES.values(), ids=SOURCES)
def test_it_has_its_sources_identity_and_logs_none_of_it(draft, film, tmp_path, tags, caplog, recwarn):
    caplog.set_level(logging.DEBUG, "highdicom")
    report, source = dcmread(saved(to_dicom_sr(draft, path := film(**tags)), tmp_path)), dcmread(path)
    for name in ("PatientName", "PatientID", "StudyInstanceUID", "AccessionNumber"):
        assert str(report.get(name)) == str(source.get(name, ""))
    assert "Roe" not in caplog.text + "".join(str(warning.message) for warning in recwarn)


def test_it_is_filed_under_the_frontal_film_and_cites_only_films_that_were_used(draft, film):
    dose, lateral, frontal = film(StudyInstanceUID="1.2.3"), film(StudyInstanceUID="1.2.4"), film()
    draft["films"] = [{"view": view, "used": bool(view), "reason": "a form"} for view in (None, "lateral", "frontal")]
    report = to_dicom_sr(draft, [dose, lateral.read_bytes(), dcmread(frontal)])
    (own,), (other,) = report.CurrentRequestedProcedureEvidenceSequence, report.PertinentOtherEvidenceSequence
    assert (report.StudyInstanceUID, other.StudyInstanceUID) == (dcmread(frontal).StudyInstanceUID, "1.2.4")
    cited = own.ReferencedSeriesSequence[0].ReferencedSOPSequence[0]
    assert cited.ReferencedSOPInstanceUID == dcmread(frontal).SOPInstanceUID


def test_only_the_same_report_has_the_same_uid(draft, film):
    one, other = film(), film()
    pairs = [(draft, one), (draft, one), (draft, other), (draft | {"impression": "Edited."}, one)]
    uids = [to_dicom_sr(*pair).SOPInstanceUID for pair in pairs]
    assert uids[0] == uids[1] and len(set(uids)) == 3


def test_it_names_the_report_that_it_replaces(draft, film, tmp_path):
    earlier = to_dicom_sr(draft, path := film())
    later = dcmread(saved(to_dicom_sr(draft, path, replaces=earlier), tmp_path))
    (named,) = later.PredecessorDocumentsSequence[0].ReferencedSeriesSequence[0].ReferencedSOPSequence
    assert named.ReferencedSOPInstanceUID == earlier.SOPInstanceUID != later.SOPInstanceUID
    assert later.SOPInstanceUID == to_dicom_sr(draft, path, replaces=earlier).SOPInstanceUID
    for cause, wrong in {"two patients": to_dicom_sr(draft, film(PatientID="MRN-78")), "earlier SR": "1.2.3"}.items():
        with pytest.raises(InputError, match=cause):
            to_dicom_sr(draft, path, replaces=wrong)


def test_a_report_that_could_be_misfiled_is_refused(draft, film):
    causes = {
        "not DICOM": Image.new("L", (8, 8)),
        "no Study Instance UID": film(StudyInstanceUID=None),
        "two patients": [film(), film(PatientID="MRN-78")],
    }
    for cause, images in causes.items():
        with pytest.raises(InputError, match=cause):
            to_dicom_sr(draft, images)


@needs("dsrdump")
@needs("dciodvfy")
@pytest.mark.parametrize("tags", SOURCES.values(), ids=SOURCES)
def test_validators_accept_it(draft, film, tmp_path, tags):
    path = saved(to_dicom_sr(draft, film(**tags), indication=INDICATION if tags else ""), tmp_path)
    dump, check = (subprocess.run([*c, path], capture_output=True) for c in (["dsrdump", "+Pl"], ["dciodvfy"]))
    assert dump.returncode == 0 and b"E: " not in dump.stderr and b"Not assessed: fracture" in dump.stdout
    assert b"Comprehensive3DSR" in check.stderr and b"Error" not in check.stderr, check.stderr


@pytest.mark.parametrize("name", [name for name in SOURCES if name != "no instance"])
def test_orthanc_stores_it_once_in_the_study_of_its_film(draft, film, tmp_path, orthanc, name):
    path = film(StudyInstanceUID=f"1.2.3.{list(SOURCES).index(name)}", PatientID=name, **SOURCES[name])
    study = orthanc("instances", path.read_bytes())["ParentStudy"]
    for status in ("Success", "AlreadyStored"):
        stored = orthanc("instances", saved(to_dicom_sr(draft, path, indication=INDICATION), tmp_path).read_bytes())
        assert (stored["Status"], stored["ParentStudy"]) == (status, study)
    assert sorted(series["MainDicomTags"]["Modality"] for series in orthanc(f"studies/{study}/series")) == ["CR", "SR"]
