"""What visitors are meant to do: the goal, and the funnel that leads to it."""
