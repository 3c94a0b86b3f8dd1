"""The paper's outlier score (7.4.1)."""

import numpy as np

from clickscape.pipeline.arrays import Vectors, centroids, similarity, unit


def distance_from_clusters(vectors: Vectors, clusters: np.ndarray) -> np.ndarray:
    """One minus each visitor's mean cosine to all the centroids."""
    return 1 - similarity(vectors, unit(centroids(vectors, clusters, clusters.max() + 1))).mean(axis=1)
