"""A whole report to its sections."""

from cxr_report.clinical.sections.splitting import SECTIONS, reported_text, sections_or_findings, split_sections

__all__ = ["SECTIONS", "reported_text", "sections_or_findings", "split_sections"]
