"""Segments, which are groups of visitors known by a definition, and the days on which visitors came."""
