"""Models that turn each visitor's sequence of tokens into a vector."""
