"""What must not enter a log: typed text and secrets."""
