"""From a table's rows to batches of visitors."""
