"""The paper's outlier score (7.4.1): a visitor's distance from the clusters' centroids."""

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.arrays import Vectors, centroids, similarity, unit

ODD_SHARE = 0.01  # this score has no natural threshold, so the farthest are called odd


def distance_from_clusters(vectors: Vectors, clusters: np.ndarray) -> np.ndarray:
    """Return one minus each visitor's mean cosine to all the centroids. Shape: (visitors,)."""
    return 1 - similarity(vectors, unit(centroids(vectors, clusters, clusters.max() + 1))).mean(axis=1)


def score_by_distance(vectors: Vectors, clusters: np.ndarray) -> pd.DataFrame:
    """Return a row for each visitor, with the columns of `score.ranked`. `start` and `stop` are always 0."""
    score = distance_from_clusters(vectors, clusters)
    limit, usual = np.quantile(score, [1 - ODD_SHARE, 0.5])
    table = pd.DataFrame(
        {"score": score, "odd": score > limit + 1e-6, "signal": "Distance", "reason": "", "start": 0, "stop": 0}
    )
    far = score > np.quantile(score, 1 - 5 * ODD_SHARE) + 1e-6
    table.loc[far, "reason"] = [
        f"Far from the clusters: a mean cosine of {1 - each:.3f} to their centres; the median is {1 - usual:.3f}"
        for each in score[far]
    ]
    return table
