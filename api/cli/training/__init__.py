"""The commands that take a model from data to a published repository."""
