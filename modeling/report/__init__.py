"""Step 2 of the first paper: a radiograph and its triples to the findings."""
