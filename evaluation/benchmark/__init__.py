"""A suite measured on labelled collections."""
