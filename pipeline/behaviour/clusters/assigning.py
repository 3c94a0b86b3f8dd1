"""Giving new visitors the clusters that were found among others."""

import warnings
from dataclasses import dataclass

import numpy as np

from clickscape.pipeline.engine.arrays import Vectors, centroids, similarity

FAITHFUL = 0.995  # if the nearest centroid gives fewer of the known visitors their own cluster, boundaries are learned
PENALTY = 1e-3  # weak: the task is to reproduce a clustering, whose labels have no noise
ITERATIONS = 200


@dataclass(frozen=True, eq=False)
class Boundaries:
    """A linear classifier: a vector joins the cluster for which `vector @ weights + offset` is highest."""

    weights: np.ndarray  # (clusters, dimensions)
    offsets: np.ndarray  # (clusters,)

    @classmethod
    def fit(cls, vectors: Vectors, clusters: np.ndarray, count: int, algorithm: str) -> "Boundaries":
        """The nearest centroid, which is exact for k-means. A dendrogram's branches may take logistic regression."""
        centres = centroids(vectors, clusters, count)
        offsets = -(centres**2).sum(axis=1) / 2 if algorithm == "kmeans" else np.zeros(count, np.float32)
        nearest = cls(centres, offsets)
        if (agreement := nearest.agreement(vectors, clusters)) >= FAITHFUL or len(np.unique(clusters)) < max(count, 2):
            return nearest
        learned = cls._learned(vectors, clusters)
        return learned if learned.agreement(vectors, clusters) > agreement else nearest

    @classmethod
    def _learned(cls, vectors: Vectors, clusters: np.ndarray) -> "Boundaries":
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # it is judged by its agreement
            fitted = LogisticRegression(C=1 / PENALTY, max_iter=ITERATIONS).fit(vectors, clusters)
        weights, offsets = fitted.coef_, fitted.intercept_
        if len(weights) == 1:  # two clusters share one boundary
            weights, offsets = np.vstack([-weights, weights]), np.append(-offsets, offsets)
        return cls(weights.astype(np.float32), offsets.astype(np.float32))

    def assign(self, vectors: Vectors) -> np.ndarray:
        return (similarity(vectors, self.weights) + self.offsets).argmax(axis=1).astype(np.int16)

    def agreement(self, vectors: Vectors, clusters: np.ndarray) -> float:
        """The share of some vectors that are assigned to their own `clusters`."""
        return float(np.mean(self.assign(vectors) == clusters))


@dataclass(frozen=True, eq=False)
class Assignment:
    """The cohort in the clusters of a saved model."""

    clusters: np.ndarray  # (cohort,)
    fits: np.ndarray  # (cohort,) whether each is like the visitors that their cluster was made of
    sampled: np.ndarray  # the visitors whose silhouettes are known
    silhouettes: np.ndarray  # (sampled,)
