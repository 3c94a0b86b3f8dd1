"""From a few known labels to a label for every visitor."""
