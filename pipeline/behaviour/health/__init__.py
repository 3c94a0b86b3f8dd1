"""What in a log would mislead: gaps in time, events that start or stop midway, and ids that outweigh the rest."""
