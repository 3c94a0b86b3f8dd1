"""Live profiles: people's visits as they happen, and who may read them."""
