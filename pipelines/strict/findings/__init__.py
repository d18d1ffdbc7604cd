"""Triples to the findings section."""
