import itertools
import shutil
from datetime import date

import numpy as np
import pytest
from PIL import Image
from pydicom import Dataset
from pydicom.data import get_testdata_file

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.study import ChestFilm, View, read_study, study_date

FRONTAL, LATERAL, OTHER = 64, 40, 48


def judge(picture):
    """Tells the views by their width, and finds the taller the more typical."""
    if picture.width == OTHER:
        raise InputError("not a chest radiograph")
    return ChestFilm(picture, View.FRONTAL if picture.width == FRONTAL else View.LATERAL, picture.height)


def pixels(width, height=48, seed=0):
    return np.random.default_rng(seed).integers(0, 4096, (height, width), dtype="u2")


@pytest.fixture
def dicom(tmp_path, write_dicom):
    return lambda name, width=FRONTAL, **tags: write_dicom(tmp_path / "Doe Jane" / name, pixels(width), **tags)


def test_every_image_is_accounted_for(tmp_path, dicom):
    (tmp_path / "empty").touch()
    (tmp_path / "cut").write_bytes(dicom("whole").read_bytes()[:-500])
    images = [
        dicom("dose", OTHER),
        dicom("belly", BodyPartExamined="ABDOMEN"),
        dicom("raw", PresentationIntentType="FOR PROCESSING"),
        tmp_path / "empty",
        tmp_path / "cut",
        dicom("side", LATERAL),
        pixels(LATERAL, 60),
        dicom("pa"),
        pixels(FRONTAL, 60),
    ]
    study = read_study(images, judge)
    causes = ["not a chest", "ABDOMEN", "FOR PROCESSING", "empty", "truncated", "another was used"]
    for record, cause in zip(study.records, causes, strict=False):
        assert not record.used and cause in record.reason and not record.reason.startswith(record.name)
    assert [record.to_dict() for record in study.records[6:]] == [
        {"name": "image 7", "view": "lateral", "used": True, "reason": None},
        {"name": "pa", "view": "frontal", "used": True, "reason": None},
        {"name": "image 9", "view": "frontal", "used": True, "reason": None},
    ]
    assert ([film.height for film in study.frontals], study.lateral.height, study.main) == ([60, 48], 60, 8)
    assert "Doe" not in repr(study.records)


def test_a_report_among_the_files_is_set_aside(tmp_path):
    report = shutil.copy(get_testdata_file("test-SR.dcm", download=False), tmp_path)
    assert "holds no image" in read_study([report, pixels(FRONTAL)], judge).records[0].reason


def test_the_order_of_equally_typical_films_does_not_matter():
    orders = itertools.permutations(pixels(FRONTAL, seed=seed) for seed in range(3))
    assert len({tuple(map(Image.Image.tobytes, read_study(order, judge).frontals)) for order in orders}) == 1


def test_with_no_frontal_film_every_cause_is_given(dicom):
    with pytest.raises(InputError, match=r"^dose: not a chest radiograph\. side: the study has no frontal view"):
        read_study([dicom("side", LATERAL), dicom("dose", OTHER)], judge)


def test_a_mistyped_path_is_an_error_beside_a_good_film(dicom):
    with pytest.raises(InputError, match=r"gone\.dcm: no such file"):
        read_study([dicom("pa"), "gone.dcm"], judge)


@pytest.mark.parametrize("tags", [{"PatientID": "8"}, {"PatientName": "Roe^Jane"}, {"PatientBirthDate": "19600102"}])
def test_two_patients_are_never_one_study(dicom, tags):
    images = [dicom("a", PatientID="7"), dicom("b", LATERAL, **{"PatientID": "7"} | tags).read_bytes()]
    with pytest.raises(
        InputError, match=r"^a and image 2 are of two patients, by their DICOM tags\. Draft each apart\.$"
    ):
        read_study(images, judge, ignore_tags=True)


@pytest.mark.parametrize(
    "tags", [{"PatientID": "", "PatientName": "", "PatientBirthDate": ""}, {"PatientName": "JANE DOE^^M"}]
)
def test_one_patient_written_in_two_ways(dicom, tags):
    assert len(read_study([dicom("a", PatientID="7"), dicom("b", **tags)], judge).frontals) == 2


def test_an_earlier_study_is_not_read_as_part_of_this_one(dicom):
    days = ("20240301", "20240229", "20230301")
    today, last_night, last_year = (dicom(day, StudyDate=day, StudyInstanceUID=f"1.{day}") for day in days)
    assert len(read_study([today, last_night], judge).frontals) == 2
    with pytest.raises(InputError, match="different days"):
        read_study([today, last_year], judge)
    assert study_date([today, last_night, "gone.dcm", pixels(FRONTAL)]) == date(2024, 2, 29)


@pytest.mark.parametrize(
    "tags",
    [
        *({"PatientAge": age} for age in ("015Y", "030M", "040W", "200D")),
        {"PatientBirthDate": "19950601", "StudyDate": "20010101"},
        {"PatientBirthDate": f"{date.today().year - 3}0101"},
    ],
)
def test_a_child_is_refused_unless_overruled(dicom, tags):
    with pytest.raises(InputError, match=r"^a: the patient is a child.*--ignore-tags"):
        read_study([dicom("a", **tags)], judge)
    assert read_study([dicom("a", **tags)], judge, ignore_tags=True).records[0].used


def test_a_film_that_looks_like_a_childs_refuses_its_study_unless_overruled(dicom):
    def sees_a_child(picture):
        return judge(picture)._replace(child=picture.width == FRONTAL)

    images = [dicom("side", LATERAL), dicom("front")]
    with pytest.raises(InputError, match=r"^front: judged from its pixels, the patient is a child.*--ignore-tags"):
        read_study(images, sees_a_child)
    assert [film.child for film in read_study(images, sees_a_child, ignore_tags=True).judged] == [True]


@pytest.mark.parametrize("tags", [{"PatientAge": "016Y"}, {"PatientAge": "060Y", "StudyDate": "19500102"}])
def test_adults_and_a_birth_date_that_an_anonymiser_wrote(dicom, tags):
    assert read_study([dicom("a", **tags)], judge).records[0].used


def test_a_wrong_body_part_can_be_overruled_but_not_the_pixels(dicom):
    images = [dicom("a", BodyPartExamined="KNEE"), dicom("b", OTHER, BodyPartExamined="KNEE")]
    assert [record.used for record in read_study(images, judge, ignore_tags=True).records] == [True, False]


@pytest.mark.filterwarnings("ignore:Invalid value")
@pytest.mark.parametrize("tags", [{"PatientAge": "BABY", "PatientBirthDate": ""}, {"PatientBirthDate": "20191399"}])
def test_an_age_that_cannot_be_read_is_no_adults(dicom, tags):
    with pytest.raises(InputError, match=r"^a: its DICOM age or birth date cannot be read.*--ignore-tags"):
        read_study([dicom("a", **tags)], judge)


def test_what_the_tag_claims_of_the_sides_is_recorded(dicom):
    claims = {"L\\F": False, "R\\F": True, "R\\H": False, "L\\H": True, "A\\F": None, "": None}
    images = [dicom(str(number), PatientOrientation=tag) for number, tag in enumerate(claims)]
    study = read_study([*images, pixels(FRONTAL, 60)], judge)
    assert [record.mirrored for record in study.records] == [*claims.values(), None]
    assert study.positions[0] == 6 and sorted(study.positions) == list(range(7))


def test_other_views_and_limbs_are_set_aside(dicom):
    (coded := Dataset()).CodeMeaning = "left anterior oblique"
    causes = [
        ({"ViewPosition": "LLD"}, "decubitus"),
        ({"ViewPosition": "AP", "SeriesDescription": "Chest_Decub Rt"}, "decubitus"),
        ({"ViewCodeSequence": [coded]}, "oblique"),
        ({"BodyPartExamined": "UPPERLIMB"}, "UPPERLIMB"),
    ]
    for tags, cause in causes:
        images = [dicom("a", **tags), dicom("b", ViewPosition="PA")]
        assert cause in read_study(images, judge).records[0].reason
        assert read_study(images, judge, ignore_tags=True).records[0].used


@pytest.mark.parametrize("path", ["Doe Jane", "Roe", "Doe Jane/gone.dcm"])
def test_a_path_to_no_file_names_no_folder(tmp_path, dicom, path):
    with pytest.raises(InputError, match=r"^(image|gone\.dcm): (no such file|this is a folder, not an image)\.$"):
        read_study([dicom("a"), tmp_path / path], judge)
