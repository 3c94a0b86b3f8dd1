"""Clusterings for every k, with the measures that compare them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clickscape.pipeline.behaviour.clusters.agglomerative import agglomerative
from clickscape.pipeline.behaviour.clusters.choosing_k import (
    NEAR_PEAK,
    are_balanced,
    elbow,
    recommended_k,
    silhouettes,
    squared_errors,
)
from clickscape.pipeline.behaviour.clusters.kmeans import kmeans, most_clusters
from clickscape.pipeline.engine.arrays import Vectors
from clickscape.pipeline.settings import SWEPT_K, Settings

ALGORITHMS = {"kmeans": kmeans, "agglomerative": agglomerative}
SILHOUETTE_SAMPLE = 2500  # silhouettes need every pair of visitors
STEEP_FALL = 0.6  # of an earlier silhouette; on real logs without groups it never falls below about 0.8


@dataclass(frozen=True, eq=False)
class Sweep:
    """The cohort's clusterings for k = 1, 2, …, with their squared errors and silhouettes.

    Row k - 1 of each array is for k clusters. Clusters are numbered by size, the largest first.
    """

    clusters: np.ndarray  # (k, cohort)
    errors: np.ndarray  # (k,) sums of squared distances to the centroids
    sampled: np.ndarray  # the visitors whose silhouettes are known
    silhouettes: np.ndarray  # (k, sampled)

    @property
    def mean_silhouettes(self) -> np.ndarray:
        return self.silhouettes.mean(axis=1)

    @property
    def elbow(self) -> int | None:
        return elbow(self.errors[:SWEPT_K])

    @cached_property
    def sizes(self) -> np.ndarray:
        """(k, cluster) the number of visitors in each."""
        return np.array([np.bincount(clusters, minlength=len(self.clusters)) for clusters in self.clusters])

    @property
    def recommended(self) -> int:
        """The k that the silhouettes and the elbow suggest."""
        balanced = are_balanced(self.sizes[:SWEPT_K])
        return recommended_k(self.mean_silhouettes[:SWEPT_K], self.elbow, self.clusters.shape[1], balanced)

    @property
    def clear_k(self) -> int | None:
        """The number of separate groups, or None if the visitors lie along a continuum where any k is as good.

        A silhouette that creeps up to the last k has no peak, unless it first fell steeply from an early one.
        """
        silhouettes = self.mean_silhouettes[:SWEPT_K]
        near_peak = silhouettes >= NEAR_PEAK * silhouettes.max()
        if len(silhouettes) < SWEPT_K or not near_peak[-1] or (self.elbow and near_peak[self.elbow - 1]):
            return self.recommended
        scores = silhouettes * are_balanced(self.sizes[:SWEPT_K])
        fallen = np.flatnonzero(silhouettes < STEEP_FALL * np.maximum.accumulate(scores))
        return int(scores[: fallen[0]].argmax()) + 1 if len(fallen) else None


def cluster_for_every_k(vectors: Vectors, order: np.ndarray, settings: Settings) -> Sweep:
    """Cluster the vectors for each k and measure the results. Samples are the start of the permutation `order`."""
    sampled = order[:SILHOUETTE_SAMPLE]
    clusters = every_k(vectors, order, settings)
    errors = squared_errors(vectors, clusters)
    return Sweep(clusters, errors, sampled, silhouettes(vectors[sampled], clusters[:, sampled]))


def every_k(vectors: Vectors, order: np.ndarray, settings: Settings) -> np.ndarray:
    """Return each row's cluster for k = 1, 2, …, up to the number of distinct vectors at most. Shape: (k, rows)."""
    largest = min(settings.largest_k, most_clusters(vectors[order[:SILHOUETTE_SAMPLE]]))
    return np.array([by_size(found) for found in ALGORITHMS[settings.algorithm](vectors, order, largest)])


def by_size(clusters: np.ndarray) -> np.ndarray:
    """Renumber clusters so that 0 is the largest."""
    return np.argsort(np.argsort(-np.bincount(clusters), kind="stable")).astype(np.int16)[clusters]
