"""DICOM: what the tags say of a film and its patient, and the stored pixels as a viewer shows them."""

from cxr_report.imaging.dicom.header import holds_no_image, is_dicom, read_header
from cxr_report.imaging.dicom.pixels import read_dicom

__all__ = ["holds_no_image", "is_dicom", "read_dicom", "read_header"]
