"""k-means for every k at once."""

import numpy as np

from clickscape.pipeline.behaviour.clusters.choosing_k import FEWEST_KINDS, SPECK
from clickscape.pipeline.engine.arrays import Vectors, centroids, distinct_rows, similarity

SAMPLE = 12_000
SPARE_CENTRES = 20  # starting with too many and merging finds small clusters that random starts miss


def kmeans(vectors: Vectors, order: np.ndarray, largest_k: int) -> np.ndarray:
    """Return each row's cluster for k = 1, 2, … Shape: (largest_k, rows).

    Centres are fitted on the first SAMPLE rows of `order`, a random permutation. A speck that lies so far off that it
    is one of the first few clusters would be one at every k. The centres are then fitted again without it.
    """
    sampled = order[:SAMPLE]
    clusters = _merging(vectors, vectors[sampled], largest_k)
    broad = clusters[:FEWEST_KINDS][-1, sampled]
    rest = sampled[np.bincount(broad)[broad] >= SPECK * len(sampled)]
    if len(rest) < len(sampled) and most_clusters(vectors[rest]) >= largest_k:
        return _merging(vectors, vectors[rest], largest_k)
    return clusters


def _merging(vectors: Vectors, sample: Vectors, largest_k: int) -> np.ndarray:
    """Each k starts from the clusters of k + 1 with the closest two merged, so clusters persist as k changes."""
    clusters = np.zeros((largest_k, vectors.shape[0]), np.int16)
    k = min(largest_k + SPARE_CENTRES, most_clusters(sample))
    centres, groups = lloyd(sample, k)
    while k > 1:
        if k <= largest_k:
            centres, groups = lloyd(sample, k, centres)
            clusters[k - 1] = closest(vectors, centres)
        k -= 1
        groups = _merged(centres, groups)
        centres = centroids(sample, groups, k)
    return clusters


def most_clusters(vectors: Vectors) -> int:
    """Return how many of the unit vectors are far enough apart for k-means, whose distances are in float32."""
    return len(distinct_rows(vectors, decimals=2)[0])


def lloyd(vectors: Vectors, k: int, start: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Run Lloyd's algorithm once, from `start` or else k-means++, and return the centres and each row's cluster."""
    from sklearn.cluster import KMeans

    fitted = KMeans(k, init="k-means++" if start is None else start, n_init=1, random_state=0).fit(vectors)
    return fitted.cluster_centers_, fitted.labels_


def closest(vectors: Vectors, centres: np.ndarray) -> np.ndarray:
    """Return the index of each vector's nearest centre, by Euclidean distance."""
    return (similarity(vectors, centres) - (centres**2).sum(axis=1) / 2).argmax(axis=1)


def _merged(centres: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return `groups` with the two merged that add least to the squared error (Ward's criterion)."""
    sizes = np.bincount(groups, minlength=len(centres))
    squares = (centres**2).sum(axis=1)
    cost = (squares[:, None] + squares - 2 * centres @ centres.T) * np.outer(sizes, sizes)
    cost /= np.maximum(sizes[:, None] + sizes, 1)
    cost[np.tril_indices(len(centres))] = np.inf
    kept, gone = np.unravel_index(cost.argmin(), cost.shape)
    return np.where(groups == gone, kept, groups - (groups > gone))
