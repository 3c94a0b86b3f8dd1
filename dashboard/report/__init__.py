"""An analysis as one HTML file that needs nothing else."""
