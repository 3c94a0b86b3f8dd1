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
SPECK = 0.005  # a cluster with a smaller share of the visitors is a few outliers, and no kind
NEARLY_ALL = 0.95  # a cluster with a larger share leaves the visitors as unsorted as they were
FEWEST_KINDS, MOST_KINDS = 4, 10  # fewer are giants that say little, and more are hard to keep in mind
STABLE = 0.75  # Hennig's (2007) least Jaccard overlap of a valid cluster
MOSTLY = 0.9  # the share of visitors who should be in stable clusters
GIANT = 0.5  # a kind with a larger share is split, if its parts are stable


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


def fewest_members(visitors: int) -> float:
    """Return the size below which a cluster is a speck."""
    return max(2, SPECK * visitors)


def are_balanced(sizes: np.ndarray) -> np.ndarray:
    """Return whether each clustering has no speck, and no cluster of nearly everyone. `sizes` is (k, cluster)."""
    visitors = sizes[0].sum()
    specks = (sizes > 0) & (sizes < fewest_members(visitors))
    return ~specks.any(axis=1) & (sizes.max(axis=1) <= NEARLY_ALL * visitors)


def recommended_k(
    mean_silhouettes: np.ndarray, elbow_k: int | None, visitors: int, balanced: np.ndarray | None = None
) -> int:
    """Return the k at the silhouette's peak, moved up towards the elbow while the silhouette stays near that peak.

    The arrays are for k = 1, 2, … Only a k that is `balanced` is returned, or else 1. For a curve with no peak, see
    PLATEAU.
    """
    allowed = np.ones(len(mean_silhouettes), bool) if balanced is None else balanced
    scores = np.where(allowed, mean_silhouettes, 0)
    peak, best = int(scores.argmax()) + 1, scores.max()
    if len(scores) == SWEPT_K and mean_silhouettes[peak - 1 :].min() > PLATEAU * best:
        k = min(elbow_k or int(np.argmax(scores >= PLATEAU * best)) + 1, _rule_of_thumb(visitors))
        return k if allowed[k - 1] else peak
    k = peak
    while k < (elbow_k or peak) and allowed[k] and scores[k] >= NEAR_PEAK * best:
        k += 1
    return k


def stable_k(k: int, sizes: np.ndarray, overlaps: np.ndarray) -> int:
    """Return `k` lowered until its clusters are stable, which merges them. It stays if only giants would be left.

    `sizes` and `overlaps` are (k, cluster).
    """
    fit = (_stable_shares(sizes, overlaps) >= MOSTLY) & are_balanced(sizes)
    return next((fewer for fewer in range(k, FEWEST_KINDS - 1, -1) if fit[fewer - 1]), k)


def broad_k(mean_silhouettes: np.ndarray, sizes: np.ndarray, overlaps: np.ndarray) -> int | None:
    """Return the number of broad kinds in a continuum of visitors, or None if they are too few to have any.

    From FEWEST_KINDS to MOST_KINDS it prefers stable clusters, then no giant, then the best silhouette.
    """
    visitors, ks = sizes[0].sum(), np.arange(1, len(sizes) + 1)
    possible = are_balanced(sizes) & (ks >= FEWEST_KINDS) & (ks <= min(MOST_KINDS, _rule_of_thumb(visitors)))
    stable, no_giant = _stable_shares(sizes, overlaps), sizes.max(axis=1) <= GIANT * visitors
    best = max(np.flatnonzero(possible), key=lambda at: (stable[at], no_giant[at], mean_silhouettes[at]), default=None)
    return None if best is None else int(best) + 1


def _stable_shares(sizes: np.ndarray, overlaps: np.ndarray) -> np.ndarray:
    return (sizes * (overlaps >= STABLE)).sum(axis=1) / sizes[0].sum()


def _rule_of_thumb(visitors: int) -> int:
    """The most clusters worth having, or a small log would end in clusters of two or three."""
    return max(2, round(np.sqrt(visitors / 2)))
