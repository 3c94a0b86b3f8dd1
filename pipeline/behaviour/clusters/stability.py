"""The stability of clusters: whether they are found again in subsamples."""

import numpy as np

from clickscape.pipeline.behaviour.clusters.choosing_k import fewest_members
from clickscape.pipeline.behaviour.clusters.sweep import Sweep, every_k
from clickscape.pipeline.engine.arrays import Vectors, tally
from clickscape.pipeline.progress import Progress
from clickscape.pipeline.settings import Settings

RESAMPLES = 5
POOL = 2400  # visitors; each resample is half of them


def resampled_overlaps(
    vectors: Vectors, sweep: Sweep, order: np.ndarray, settings: Settings, progress: Progress
) -> np.ndarray:
    """Return each cluster's mean Jaccard overlap with its best match in reclustered half-samples (Hennig, 2007).

    Shape: (k, clusters), with NaN for a speck, and for a cluster that no half-sample holds.
    """
    pool, random = order[:POOL], np.random.default_rng(0)
    largest = len(sweep.clusters)
    sums, counts = np.zeros((2, largest, largest))
    for done in range(RESAMPLES):
        half = random.permutation(pool)[: (len(pool) + 1) // 2]
        again = every_k(vectors[half], np.arange(len(half)), settings)
        for k, clusters in enumerate(sweep.clusters[:, half]):
            sums[k] += best_overlaps(clusters, again[min(k, len(again) - 1)], largest)
            counts[k] += np.bincount(clusters, minlength=largest) > 0
        progress((done + 1) / RESAMPLES)
    return sums / np.where((counts > 0) & (sweep.sizes >= fewest_members(len(order))), counts, np.nan)


def best_overlaps(clusters: np.ndarray, again: np.ndarray, count: int) -> np.ndarray:
    """Return the Jaccard overlap of each of `count` clusters with its best match in another clustering of the rows."""
    shared = tally(clusters, again, (count, again.max() + 1)).toarray()
    return (shared / np.maximum(shared.sum(axis=1)[:, None] + shared.sum(axis=0) - shared, 1)).max(axis=1)
