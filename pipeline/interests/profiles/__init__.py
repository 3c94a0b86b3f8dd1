"""From page views to a tree of interests."""
