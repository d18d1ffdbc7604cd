"""A model, adapter or Space as a repository, in a folder or on the Hub."""
