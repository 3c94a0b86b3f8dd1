"""What people are interested in, as a tree of Open Directory categories."""
