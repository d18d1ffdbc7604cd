"""Report text to triples and labels."""

from cxr_report.clinical.annotator.annotation import Annotation, Annotator, Sentence, annotate, default_annotator

__all__ = ["Annotation", "Annotator", "Sentence", "annotate", "default_annotator"]
