"""Text to sentences, words, terms and segments."""
