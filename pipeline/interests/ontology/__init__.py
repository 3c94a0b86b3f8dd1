"""Category trees with example documents, from their published forms into the workspace."""
