"""What a default draft may say: its facts, its findings and its impression."""
