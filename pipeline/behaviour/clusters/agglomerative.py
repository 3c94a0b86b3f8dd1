"""Agglomerative clustering as in the paper: cosine distance, average linkage."""

import numpy as np

from clickscape.pipeline.behaviour.clusters.choosing_k import SPECK
from clickscape.pipeline.engine.arrays import Vectors, centroids, similarity

SAMPLE = 4500  # linkage needs every pair: this many take 120 MB


def agglomerative(vectors: Vectors, order: np.ndarray, largest_k: int) -> np.ndarray:
    """Return each row's cluster for k = 1, 2, … Shape: (largest_k, rows).

    The dendrogram is built on the first SAMPLE rows of `order`, a random permutation. The others join its clusters.
    So do specks: average linkage splits off outliers first, and they would use up every k.
    """
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    clusters = np.zeros((largest_k, vectors.shape[0]), np.int16)
    if largest_k == 1:
        return clusters
    sampled = order[:SAMPLE]
    sample = vectors[sampled]
    tree = linkage(np.maximum(1 - squareform(similarity(sample, sample), checks=False), 0), "average")
    plain, without_specks = (_cuts(tree, largest_k, least) for least in (1, SPECK * len(sampled)))
    for k, cut in (plain | without_specks).items():
        kept = np.flatnonzero(cut >= 0)
        # The dot product with a mean is the mean cosine, so the others join by average linkage too.
        clusters[k - 1] = similarity(vectors, centroids(sample[kept], cut[kept], k)).argmax(axis=1)
        clusters[k - 1, sampled[kept]] = cut[kept]
    return clusters


def _cuts(tree: np.ndarray, largest_k: int, least: float) -> dict[int, np.ndarray]:
    """Return for each k the highest cut that has k branches of `least` leaves. Other leaves are in cluster -1."""
    leaves = len(tree) + 1
    large = np.concatenate([np.ones(leaves), tree[:, 3]]) >= least
    members, k, cuts = np.arange(leaves), int(large[:leaves].sum()), {}
    for node, pair in enumerate(tree[:, :2].astype(int), leaves):
        if large[pair].all() and k <= largest_k:
            cuts[k] = np.full(leaves, -1)
            cuts[k][large[members]] = np.unique(members[large[members]], return_inverse=True)[1]
        k += int(large[node]) - int(large[pair].sum())
        members[(members == pair[0]) | (members == pair[1])] = node
    return cuts
