"""Whether a report is in English."""

from cxr_report.clinical.language.check import check_english

__all__ = ["check_english"]
