"""Vectors for single events, and what can be asked of them (7.4.3)."""
