"""One person's browsing, from a browser or an export."""
