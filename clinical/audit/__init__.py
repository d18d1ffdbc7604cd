"""A report's impression checked against its findings."""

from cxr_report.clinical.audit.auditing import audit, audit_report
from cxr_report.clinical.audit.results import Agreement, Audit, Discrepancy, Kind

__all__ = ["Agreement", "Audit", "Discrepancy", "Kind", "audit", "audit_report"]
