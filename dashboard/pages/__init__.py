"""A page is a layout and thin callbacks."""
