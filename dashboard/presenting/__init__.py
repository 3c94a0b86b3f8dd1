"""Showing the dashboard to a room. `View.run` does the masking; this keeps the address and the pages in line."""
