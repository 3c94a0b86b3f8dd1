"""Fleets: many ids that replay nearly the same visit, or that probe the same paths."""
