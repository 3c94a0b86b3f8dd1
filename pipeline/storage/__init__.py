"""What a run keeps: results in the cache, and users' notes."""
