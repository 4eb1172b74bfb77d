"""The word filter for names and titles."""
