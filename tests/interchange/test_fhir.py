import json
from base64 import b64decode
from xml.etree import ElementTree

import pytest
from fhir.resources.R4B.diagnosticreport import DiagnosticReport
from PIL import Image

from cxr_report import InputError, to_fhir
from cxr_report.interchange.outbox import Outbox


def answers(report):
    observations = [each for each in report["contained"] if each["resourceType"] == "Observation"]
    assert [result["reference"] for result in report["result"]] == [f"#{each['id']}" for each in observations]
    return {each["code"]["text"]: each["valueCodeableConcept"]["coding"][0]["code"] for each in observations}


def test_it_is_valid_preliminary_and_names_the_study_but_no_patient(draft, film):
    report = to_fhir(draft, [film()], study_id="007")
    assert DiagnosticReport.model_validate_json(text := json.dumps(report)).status == "preliminary"
    assert (report["effectiveDateTime"], report["basedOn"][0]["identifier"]["value"]) == ("2024-05-31", "A100")
    assert report["imagingStudy"][0]["identifier"]["value"] == "urn:oid:1.2.826.0.1.3680043.8.498.1"
    searchable = [each["value"] for each in report["identifier"][1:]]
    assert searchable == ["007", "A100", "urn:oid:1.2.826.0.1.3680043.8.498.1"]
    shown = b64decode(report["presentedForm"][0]["data"]).decode()
    assert not any(secret in text + shown for secret in ("Roe", "MRN", "19400102", "1940-01"))
    assert draft["findings"] in "".join(ElementTree.fromstring(report["text"]["div"]).itertext())
    for line in (draft["impression"], "Not excluded: pneumothorax", "Not assessed: fracture", "Not for clinical use"):
        assert line in report["conclusion"] and line in shown


def test_it_needs_no_dicom_and_two_pictures_never_share_an_id(draft):
    one, other = to_fhir(draft, Image.new("L", (8, 8))), to_fhir(draft)
    assert DiagnosticReport.model_validate(one).id != DiagnosticReport.model_validate(other).id
    assert one.keys().isdisjoint({"imagingStudy", "basedOn", "effectiveDateTime"})


def test_only_a_denial_is_negative(draft):
    assert answers(to_fhir(draft)) == {
        "pleural effusion": "POS",
        "atelectasis": "E",
        "pneumothorax": "IND",
        "scoliosis": "IND",
        "cardiomegaly": "NEG",
    }


def test_a_draft_of_the_last_release_is_negative_only_where_its_triples_are(draft):
    del draft["model"], draft["edited"]
    draft["not_assessed"].remove("scoliosis")
    draft["triples"] += [["heart", "STATUS", "normal"], ["pacemaker", "STATUS", "absent"]]
    assert [name for name, code in answers(to_fhir(draft)).items() if code == "NEG"] == ["cardiomegaly"]


def test_it_names_its_weights_and_credits_edits_to_a_person(draft):
    draft["edited"] = [["pleural effusion", "LOCATED_AT", "left"], ["heart", "STATUS", "normal"]]
    draft["triples"].append(draft["edited"][1])
    report = to_fhir(draft)
    DiagnosticReport.model_validate(report)
    *observations, device = report["contained"]
    assert [each["value"] for each in device["version"][1:]] == ["bundled 1a2b", "theirs 5e6f", "icu 3c4d"]
    by_hand = {each["code"]["text"] for each in observations if "performer" in each and "device" not in each}
    assert by_hand == {"pleural effusion", "cardiomegaly"}
    assert "Edited by a person: pleural effusion LOCATED_AT left; heart STATUS normal" in report["conclusion"]


def test_a_code_that_names_no_organ_comes_with_one(draft):
    lesion = to_fhir(draft | {"triples": [["nodule", "STATUS", "present"]]})["contained"][0]
    assert [lesion[part]["coding"][0]["display"] for part in ("code", "bodySite")] == ["Lesion", "Lung"]


def test_edited_triples_overrule_the_model_and_their_silence_denies_nothing(draft):
    edits = {"pleural effusion": "absent", "cardiomegaly": "present", "nodule": "uncertain", "aspiration": "present"}
    draft |= {"triples": [[name, "STATUS", status] for name, status in edits.items()], "not_assessed": ["scoliosis"]}
    assert answers(to_fhir(draft)) == {
        "aspiration": "POS",
        "cardiomegaly": "POS",
        "lung lesion": "E",
        "atelectasis": "IND",
        "pneumothorax": "IND",
        "scoliosis": "IND",
        "pleural effusion": "NEG",
    }


@pytest.mark.parametrize("kind", ["fhir", "dicom_sr"])
def test_files_are_one_a_study_and_replace_nothing_unasked(draft, film, tmp_path, kind):
    films, folder = [film()], tmp_path / "out"

    def save(draft, study_id, overwrite=False):
        return Outbox(**{kind: folder}, overwrite=overwrite).save(draft, films, "", study_id)[kind]

    first = save(draft, "../Roe")
    written = first.read_bytes()
    assert first.parent == folder and first.stem.isalnum() and "Roe" not in first.name
    assert save(draft, "../Roe") == first != save(draft, "../ROE")
    edited = draft | {"impression": "Edited."}
    assert isinstance(save(edited, "../Roe"), InputError) and first.read_bytes() == written
    assert save(edited, "../Roe", overwrite=True) == first and b"Edited." in first.read_bytes()
    assert len(list(folder.iterdir())) == 2
