"""From files, a DataFrame or a search index to a log."""
