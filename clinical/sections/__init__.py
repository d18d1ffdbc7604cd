"""A report, as it was written or exported, to its sections."""

from cxr_report.clinical.sections.headings import Section
from cxr_report.clinical.sections.report import (
    SECTIONS,
    Report,
    read_report,
    reported_text,
    sections_or_findings,
    split_sections,
)

__all__ = ["SECTIONS", "Report", "Section", "read_report", "reported_text", "sections_or_findings", "split_sections"]
