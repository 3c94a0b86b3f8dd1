"""Showing the dashboard to a room. `View.analysis` is redacted then; this keeps the address and the pages in line."""
