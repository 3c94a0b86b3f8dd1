"""From a page to its category."""
