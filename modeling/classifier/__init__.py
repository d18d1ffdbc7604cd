"""An image backbone with a multi-label head, whose findings decide what a draft says."""
