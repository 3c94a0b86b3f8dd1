"""Choosing k (4.4.1): squared error, its elbow, silhouettes, and a recommendation from both."""

import numpy as np

from clickscape.pipeline.engine.arrays import Vectors, centroids, similarity, sums_by_group
from clickscape.pipeline.settings import SWEPT_K

NEGLIGIBLE = 0.02  # once only this share of the error is left, lowering it further gains nothing
CLEAR_STEP = 1.4  # the gains before an elbow are at least this many times those after it
NEAR_PEAK = 0.85  # silhouettes favour merging small clusters: up to the elbow, this share of the peak is as good
# Where many visits are alike the silhouette creeps up with k and never falls below this share of its best. That is
# no peak, so without an elbow the first k to reach this share is taken.
PLATEAU = 0.95


def squared_errors(vectors: Vectors, clusterings: np.ndarray) -> np.ndarray:
    """Return each clustering's sum of squared distances to its centroids (inertia). Shape: (clusterings,)."""
    total, errors = (vectors**2).sum(dtype=np.float64), []
    for clusters in clusterings:
        sizes = np.bincount(clusters)
        errors.append(total - sizes @ (centroids(vectors, clusters, len(sizes)) ** 2).sum(axis=1))
    return np.maximum(errors, 0)


def silhouettes(vectors: Vectors, clusterings: np.ndarray) -> np.ndarray:
    """Return Rousseeuw's silhouette s(i) on Euclidean distance. Shape: (clusterings, rows), as of `clusterings`.

    The distances are computed once for all clusterings.
    """
    distances = similarity(vectors, vectors)
    squares = distances.diagonal().copy()
    distances *= -2  # in place, as allocating takes longer than the arithmetic
    distances += squares
    distances += squares[:, None]
    np.sqrt(np.maximum(distances, 0, out=distances), out=distances)
    rows = np.arange(len(distances))
    values = np.zeros(clusterings.shape, np.float32)
    for clusters, value in zip(clusterings, values, strict=True):
        sizes = np.bincount(clusters)
        if np.count_nonzero(sizes) < 2:
            continue
        sums = sums_by_group(distances, clusters, len(sizes))
        own = sums[clusters, rows] / np.maximum(sizes[clusters] - 1, 1)
        sums[clusters, rows] = sums[sizes == 0] = np.inf
        other = (sums / np.maximum(sizes, 1)[:, None]).min(axis=0)
        value[:] = np.where(sizes[clusters] > 1, (other - own) / np.maximum(np.maximum(own, other), 1e-9), 0)
    return values


def elbow(errors: np.ndarray) -> int | None:
    """Return the k after which more clusters only cut up noise, if there is one. `errors` are for k = 1, 2, …

    Cutting up an even cloud lowers the log of the error by about c / k at each k. So k times that fall is
    level past the elbow and higher before it, and the elbow is where a step fits it best.
    """
    if len(errors) < 3:
        return None
    falls = -np.diff(np.log(np.maximum(errors, errors[0] * NEGLIGIBLE + 1e-12)))
    gains = np.log(np.maximum(falls * np.arange(2, len(errors) + 1), 1e-2))
    before = np.arange(1, len(gains))
    after, sums = len(gains) - before, np.cumsum(gains)[:-1]
    steps = sums / before - (gains.sum() - sums) / after
    best = int(np.argmax(steps * np.sqrt(before * after)))
    return best + 2 if steps[best] >= np.log(CLEAR_STEP) else None


def recommended_k(mean_silhouettes: np.ndarray, elbow_k: int | None, visitors: int) -> int:
    """Return the k at the silhouette's peak, moved up towards the elbow while the silhouette stays near that peak.

    `mean_silhouettes` are for k = 1, 2, … For a curve with no peak, see PLATEAU.
    """
    peak, best = int(mean_silhouettes.argmax()) + 1, mean_silhouettes.max()
    if len(mean_silhouettes) == SWEPT_K and mean_silhouettes[peak - 1 :].min() > PLATEAU * best:
        rule_of_thumb = max(2, round(np.sqrt(visitors / 2)))  # or a small log ends in clusters of two or three
        return min(elbow_k or int(np.argmax(mean_silhouettes >= PLATEAU * best)) + 1, rule_of_thumb)
    k = peak
    while k < (elbow_k or peak) and mean_silhouettes[k] >= NEAR_PEAK * best:
        k += 1
    return k
