"""Agglomerative clustering as in the paper: cosine distance, average linkage."""

import numpy as np

from clickscape.pipeline.engine.arrays import Vectors, centroids, similarity

SAMPLE = 4500  # linkage needs every pair: this many take 120 MB


def agglomerative(vectors: Vectors, order: np.ndarray, largest_k: int) -> np.ndarray:
    """Return each row's cluster for k = 1, 2, … Shape: (largest_k, rows).

    The dendrogram is built on the first SAMPLE rows of `order`, a random permutation. The others join its clusters.
    """
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    clusters = np.zeros((largest_k, vectors.shape[0]), np.int16)
    if largest_k == 1:
        return clusters
    sampled = order[:SAMPLE]
    sample = vectors[sampled]
    tree = linkage(np.maximum(1 - squareform(similarity(sample, sample), checks=False), 0), "average")
    members = np.arange(len(sampled))
    for step, pair in enumerate(tree[:, :2].astype(int)):
        if (k := len(sampled) - step) <= largest_k:
            cut = np.unique(members, return_inverse=True)[1]
            # The dot product with a mean is the mean cosine, so the others join by average linkage too.
            clusters[k - 1] = similarity(vectors, centroids(sample, cut, k)).argmax(axis=1)
            clusters[k - 1, sampled] = cut
        members[(members == pair[0]) | (members == pair[1])] = len(sampled) + step
    return clusters
