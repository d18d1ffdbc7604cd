"""The first paper's annotation, from RadGraph and scispaCy."""

from cxr_report.clinical.radgraph.triples import DEFAULT_SCISPACY_MODEL, RadGraphAnnotator, merge_entities

__all__ = ["DEFAULT_SCISPACY_MODEL", "RadGraphAnnotator", "merge_entities"]
