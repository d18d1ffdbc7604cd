"""Draft chest X-ray reports and show the facts behind each sentence."""
