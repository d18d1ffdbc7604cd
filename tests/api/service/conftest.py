from io import BytesIO

import pytest
from pydicom import dcmread, uid

from cxr_report import sample_path


@pytest.fixture(scope="session")
def chest():
    """Gives the bytes of a small copy of the sample DICOM, as a new instance with these tags."""
    film = dcmread(sample_path())
    pixels = film.pixel_array[::6, ::6]
    film.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
    film.set_pixel_data(pixels, film.PhotometricInterpretation, film.BitsStored)
    film.PatientName = "Roe^Jane"
    film.save_as(small := BytesIO())

    def copy(**tags):
        film = dcmread(BytesIO(small.getvalue()))
        film.update({"SOPInstanceUID": uid.generate_uid(), "SeriesInstanceUID": uid.generate_uid()} | tags)
        film.save_as(file := BytesIO(), enforce_file_format=True)
        return file.getvalue()

    return copy
