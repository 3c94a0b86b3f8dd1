"""From a file as it was saved to a table that DuckDB can scan."""
