"""Model cards and export to Hub repositories."""
