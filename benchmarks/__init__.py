"""Measurements beside the published method. Run `python -m benchmarks --help`."""
