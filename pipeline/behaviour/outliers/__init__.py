"""Outlier scores for visitors, each with its reason in words."""
