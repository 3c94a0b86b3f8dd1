"""Ways of being odd. Each takes a trail and yields findings."""
