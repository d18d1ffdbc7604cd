import numpy as np
import pytest
from pydicom import Dataset, FileMetaDataset, uid
from pydicom.encaps import encapsulate


@pytest.fixture(scope="session")
def picture():
    """A smooth picture in 0..1 with no symmetry, so that any turn, flip or inversion shows."""
    rows, columns = np.mgrid[0:1:48j, 0:1:64j]
    values = np.sin(5 * rows + 1) * np.cos(3 * columns) + rows * columns
    return (values - values.min()) / np.ptp(values)


@pytest.fixture(scope="session")
def write_dicom():
    def write(path, pixels, bits=12, photometric="MONOCHROME2", syntax=None, stream=None, **tags):
        dataset = Dataset()
        dataset.file_meta = FileMetaDataset()
        dataset.SOPClassUID = uid.DigitalXRayImageStorageForPresentation
        dataset.PatientName, dataset.PatientBirthDate = "Doe^Jane", "19500102"
        dataset.set_pixel_data(pixels, photometric, bits)
        if syntax == uid.RLELossless:
            dataset.compress(syntax)
        elif syntax:
            dataset.file_meta.TransferSyntaxUID = syntax
        if stream:
            dataset.PixelData = encapsulate([bytes(stream)], fragments_per_frame=2)
            dataset["PixelData"].VR = "OB"
        dataset.update(tags)
        path.parent.mkdir(parents=True, exist_ok=True)
        dataset.save_as(path, enforce_file_format=True)
        return path

    return write
