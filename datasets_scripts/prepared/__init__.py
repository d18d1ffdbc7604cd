"""Prepared data: the folder that training reads, and its making."""

from cxr_report.datasets_scripts.prepared.folder import (
    MANIFEST,
    SCHEMA,
    SPLITS,
    Manifest,
    load_prepared,
    load_together,
    to_row,
)

__all__ = ["MANIFEST", "SCHEMA", "SPLITS", "Manifest", "load_prepared", "load_together", "to_row"]
