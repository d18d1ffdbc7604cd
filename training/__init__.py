"""The training loop, its stages and recipes, and adapters."""
