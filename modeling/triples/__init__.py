"""Step 1 of the first paper: a radiograph and its indication to triples."""
