"""Open-i and its MeSH coding."""

from cxr_report.datasets_scripts.openi.collection import OpenI

__all__ = ["OpenI"]
