"""Metrics, baselines, intervals and reader-study statistics."""
