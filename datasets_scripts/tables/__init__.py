"""Users' tables."""

from cxr_report.datasets_scripts.tables.rows import read_rows
from cxr_report.datasets_scripts.tables.studies import BadStudy, read_studies, scan_studies

__all__ = ["BadStudy", "read_rows", "read_studies", "scan_studies"]
