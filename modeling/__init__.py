"""The models, one subfolder each."""
