"""What the audit reads from the words themselves, where mentions do not reach."""
