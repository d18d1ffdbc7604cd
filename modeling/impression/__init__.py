"""Findings to impression: the BERT-enhanced, background-augmented pointer-generator of Gundogdu et al."""
