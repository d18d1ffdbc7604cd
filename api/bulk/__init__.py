"""Runs a command over a table or a folder of studies: in batches, resumably, and across processes."""
