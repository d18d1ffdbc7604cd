"""The command line. A command only checks its arguments and shows its results."""
