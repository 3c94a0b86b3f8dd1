"""The forms in which an ontology comes. Each has `claims`, `rows` and `CREDIT`."""
