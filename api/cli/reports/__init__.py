"""The commands that write and read reports."""
