import pytest
from pydicom import DataElement, Dataset, config, uid
from pydicom.datadict import dictionary_VR
from pydicom.dataset import FileMetaDataset


@pytest.fixture
def draft():
    probabilities = {"pleural effusion": 0.8, "atelectasis": 0.4, "pneumothorax": 0.2, "cardiomegaly": 0.0}
    probabilities |= {"scoliosis": 0.1, "no finding": 0.1}
    return {
        "findings": "There is a left pleural effusion <2 cm & there may be atelectasis.",
        "impression": "1. Left pleural effusion.\n2. Possible atelectasis.",
        "triples": [
            ["pleural effusion", "STATUS", "present"],
            ["pleural effusion", "LOCATED_AT", "left"],
            ["atelectasis", "STATUS", "uncertain"],
        ],
        "observations": probabilities,
        "thresholds": dict.fromkeys(probabilities, 0.3),
        "not_excluded": ["pneumothorax"],
        "not_assessed": ["fracture", "lung lesion", "scoliosis"],
        "model": {"checkpoint": "bundled 1a2b", "adapters": ["icu 3c4d"], "classifier": "theirs 5e6f"},
        "edited": [],
        "films": [],
    }


@pytest.fixture
def film(tmp_path):
    """Saves a tiny DICOM with these tags, valid or not. None leaves a tag out."""

    def save(**tags):
        usual = {
            "SOPClassUID": uid.ComputedRadiographyImageStorage,
            "SOPInstanceUID": uid.generate_uid(),
            "SeriesInstanceUID": uid.generate_uid(),
            "StudyInstanceUID": "1.2.826.0.1.3680043.8.498.1",
            "PatientName": "Roe^Jane",
            "PatientID": "MRN-77",
            "PatientBirthDate": "19400102",
            "PatientSex": "F",
            "StudyDate": "20240531",
            "StudyTime": "101500",
            "StudyID": "1",
            "AccessionNumber": "A100",
            "Modality": "CR",
        }
        data = Dataset()
        for name, value in (usual | tags).items():
            if value is not None:
                data.add(DataElement(name, dictionary_VR(name), value, validation_mode=config.IGNORE))
        data.file_meta = FileMetaDataset()
        data.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
        data.preamble = bytes(128)
        data.save_as(path := tmp_path / f"Roe-{len(list(tmp_path.iterdir()))}.dcm")
        return path

    return save
