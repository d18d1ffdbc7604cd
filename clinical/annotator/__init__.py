"""Report text to mentions, triples and labels."""

from cxr_report.clinical.annotator.annotation import Annotator, annotate, default_annotator
from cxr_report.clinical.annotator.results import (
    NOT_EXCLUDED,
    Annotation,
    Change,
    Mention,
    Placement,
    Position,
    Role,
    Sentence,
)

__all__ = [
    "NOT_EXCLUDED",
    "Annotation",
    "Annotator",
    "Change",
    "Mention",
    "Placement",
    "Position",
    "Role",
    "Sentence",
    "annotate",
    "default_annotator",
]
