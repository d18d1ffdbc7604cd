"""Open-i, MIMIC-CXR and tables, each read into one `datasets` schema."""
