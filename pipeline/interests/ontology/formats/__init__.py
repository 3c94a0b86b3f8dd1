"""The formats of an ontology. Each module has `rows` and `CREDIT`, and a file format recognises itself by `claims`."""
