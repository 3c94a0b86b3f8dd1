"""The forms in which a history comes."""
