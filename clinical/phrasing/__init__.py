"""Facts to plain sentences, from wording data that a house style may replace."""

from cxr_report.clinical.phrasing.sentences import Line, Phrasing
from cxr_report.clinical.phrasing.style import Part, Style, load_style

__all__ = ["Line", "Part", "Phrasing", "Style", "load_style"]
