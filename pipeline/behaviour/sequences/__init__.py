"""From the event table to each visitor's tokens."""
