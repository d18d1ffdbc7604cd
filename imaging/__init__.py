"""Files and arrays to displayed radiographs."""
