"""New training examples from the given ones."""
