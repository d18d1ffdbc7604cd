"""Text to ids and back, for every model, and the choice of words that may be saved."""
