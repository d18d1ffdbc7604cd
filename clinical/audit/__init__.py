"""A report's impression checked against its findings."""

from cxr_report.clinical.audit.auditing import Agreement, Audit, Discrepancy, audit, audit_report
from cxr_report.clinical.differences import Kind

__all__ = ["Agreement", "Audit", "Discrepancy", "Kind", "audit", "audit_report"]
