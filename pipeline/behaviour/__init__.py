"""What visitors do: sequences, vectors, clusters, explanations, outliers, events and labels."""
