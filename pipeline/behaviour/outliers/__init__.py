"""Who is odd, and why."""
