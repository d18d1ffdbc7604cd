"""The image backbone with a multi-label head, whose findings steer the triple extractor."""
