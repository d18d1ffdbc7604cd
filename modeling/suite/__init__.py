"""The composite: all the models, saved and loaded as one repository."""
