"""A real film to try the suite on."""

from importlib.resources import files
from pathlib import Path


def sample_path() -> Path:
    """A PA chest DICOM (MONOCHROME1, 15 bits) with many large masses, from the pydicom-data package.

    pydicom's `get_testdata_file` is avoided because it may download.
    """
    return Path(str(files("data_store") / "data" / "RG1_UNCI.dcm"))
