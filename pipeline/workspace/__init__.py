"""Where state lives: datasets, cached results and jobs."""
