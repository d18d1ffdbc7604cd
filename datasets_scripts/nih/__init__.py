"""NIH ChestX-ray14."""

from cxr_report.datasets_scripts.nih.collection import Nih

__all__ = ["Nih"]
