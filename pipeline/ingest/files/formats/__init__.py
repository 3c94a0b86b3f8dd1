"""One module for each file format. Each has `claims(head)` and `open_table(file, database, is_known)`."""
