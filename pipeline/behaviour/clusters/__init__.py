"""Clustering of visitors' vectors, the choice of k, and two-dimensional maps."""
