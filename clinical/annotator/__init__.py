"""Report text to facts, triples and labels.

A sentence becomes `tokens`, and those `segments`. `scope` applies the `grammar` to them, `mentions` gives each word to
its finding, and `details` turns the words into the fields of a fact.
"""

from cxr_report.clinical.annotator.annotation import Annotator, annotate, default_annotator
from cxr_report.clinical.annotator.results import Annotation, Role, Sentence

__all__ = ["Annotation", "Annotator", "Role", "Sentence", "annotate", "default_annotator"]
