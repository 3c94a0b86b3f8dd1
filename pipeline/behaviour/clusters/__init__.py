"""From vectors to clusters and maps."""
