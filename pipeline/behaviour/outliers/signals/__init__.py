"""The outlier signals. Each is a function that takes `EventArrays` and yields a `Finding` for each of its measures."""
