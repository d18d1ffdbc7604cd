"""A report's impression checked against its findings."""

from cxr_report.clinical.audit.checks import Discrepancy, Kind, audit

__all__ = ["Discrepancy", "Kind", "audit"]
