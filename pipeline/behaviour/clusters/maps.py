"""Two-dimensional maps (7.1). t-SNE and UMAP lay out landmarks, and the rest are placed among them.

The quick map has few landmarks. The refined one goes on from it, with a landmark for nearly every dot that is drawn.
"""

from typing import TypeAlias

import numpy as np
import pandas as pd

from clickscape.pipeline.engine.arrays import Vectors, dense, distinct_rows, nearest, unit
from clickscape.pipeline.progress import Progress

Phases: TypeAlias = tuple[tuple[float, int], ...]

LANDMARKS = (1200, 3000)  # a tenth of the points, within these bounds: the layout's cost grows faster than its use
FEWEST_FOR_LAYOUT = 12  # with fewer distinct points there are no neighbourhoods to keep, and PCA is nearly exact
PERPLEXITY = 20
# Exaggeration and iterations. From a PCA start the layout settles well before t-SNE's usual 750.
TSNE_PHASES: Phases = ((12, 30), (1.5, 35), (1.1, 35))
REFINED_LANDMARKS = 10_000  # a map draws the first 8,000 distinct points, and further ones of small groups
REFINING_PHASES: Phases = ((1.5, 25), *[(1, 35)] * 5)  # placed points first join their neighbours, and then settle
QUICK_THETA, REFINING_THETA = 0.9, 0.7  # of Barnes-Hut: lower is more exact, and slower
UMAP_NEIGHBOURS = 15
ANCHORS = 6  # landmarks that place a point


def project(vectors: Vectors, order: np.ndarray, method: str, progress: Progress) -> np.ndarray:
    """Return each vector's map coordinates as float32, or all NaN for the method `none`. Shape: (rows, 2).

    Landmarks are taken from the start of `order`, a random permutation. Identical vectors share one point.
    """
    if method == "none":
        return np.full((vectors.shape[0], 2), np.nan, np.float32)
    first, same_as = distinct_rows(vectors[order])
    points = vectors[order[first]]
    count = min(len(first), int(np.clip(len(first) // 10, *LANDMARKS)))
    if method == "pca" or count < FEWEST_FOR_LAYOUT:
        coordinates = _pca(points[: LANDMARKS[1]], points)
    else:
        layout = _tsne(points[:count], progress) if method == "tsne" else _umap(points[:count])
        coordinates = np.vstack([layout, placed_among(points[count:], points[:count], layout)])
    return coordinates[same_as[np.argsort(order)]].astype(np.float32)


def can_be_refined(quick: np.ndarray, method: str) -> bool:
    """Whether a map from `project` has points that were only placed among its landmarks."""
    return method in ("tsne", "umap") and len(pd.unique(quick[:, 0] + 1j * quick[:, 1])) > LANDMARKS[0]


def refine(vectors: Vectors, order: np.ndarray, quick: np.ndarray, method: str, progress: Progress) -> np.ndarray:
    """Return the map from `project` with many more of its points laid out. Groups stay about where they were."""
    first, same_as = distinct_rows(vectors[order])
    points, count = vectors[order[first]], min(len(first), REFINED_LANDMARKS)
    start = quick[order[first[:count]]]
    layout = _tsne(points[:count], progress, start) if method == "tsne" else _umap(points[:count], start)
    coordinates = np.vstack([layout, placed_among(points[count:], points[:count], layout)])
    return coordinates[same_as[np.argsort(order)]].astype(np.float32)


def warm_up(method: str) -> None:
    """Have UMAP compile itself ahead of use. That takes seconds in each process, and a minute or two once installed."""
    if method == "umap":
        _umap(unit(np.random.default_rng(0).random((50, 8), np.float32)))


def _pca(sample: Vectors, points: Vectors) -> np.ndarray:
    from sklearn.decomposition import PCA

    if min(sample.shape) > 2:
        return PCA(2, random_state=0).fit(sample).transform(points)
    centred = dense(points) - dense(points).mean(axis=0)
    return np.pad(centred @ np.linalg.svd(centred, full_matrices=False)[2].T, ((0, 0), (0, 1)))[:, :2]


def _neighbours(points: Vectors, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return each point's nearest neighbours, itself first, and their Euclidean distances."""
    found, cosines = nearest(points, points, min(count, points.shape[0] - 1))
    return found, np.sqrt(np.maximum(2 - 2 * cosines, 0))


def _tsne(points: Vectors, progress: Progress, earlier: np.ndarray | None = None) -> np.ndarray:
    """Lay the points out afresh, or refine an `earlier` layout of them."""
    from openTSNE import TSNEEmbedding, affinity, initialization
    from openTSNE.nearest_neighbors import PrecomputedNeighbors

    found, distances = _neighbours(points, 3 * PERPLEXITY + 1)
    affinities = affinity.PerplexityBasedNN(
        perplexity=(found.shape[1] - 1) // 3, knn_index=PrecomputedNeighbors(found[:, 1:], distances[:, 1:])
    )
    start = initialization.rescale(_pca(points, points).astype(float)) if earlier is None else earlier.astype(float)
    phases, theta = (TSNE_PHASES, QUICK_THETA) if earlier is None else (REFINING_PHASES, REFINING_THETA)
    start = initialization.jitter(start, random_state=0)
    layout = TSNEEmbedding(start, affinities, negative_gradient_method="bh", theta=theta)
    for done, (exaggeration, iterations) in enumerate(phases, 1):
        layout.optimize(iterations, exaggeration=exaggeration, inplace=True)
        progress(done / len(phases))
    return np.asarray(layout)


def _umap(points: Vectors, earlier: np.ndarray | None = None) -> np.ndarray:
    import warnings

    from umap import UMAP

    found, distances = _neighbours(points, UMAP_NEIGHBOURS)
    start = (_pca(points, points) if earlier is None else earlier).astype(np.float32)
    umap = UMAP(
        n_neighbors=found.shape[1],
        precomputed_knn=(found, distances),
        init=start,
        n_epochs=200,
        compatibility_layout=True,
        random_state=0,
        n_jobs=1,
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "precomputed_knn")  # it only says that `transform` is unavailable
        return umap.fit_transform(start)  # with the neighbours given, UMAP reads only the number of rows


def placed_among(points: Vectors, landmarks: Vectors, layout: np.ndarray) -> np.ndarray:
    """Return map coordinates for new points, as a weighted mean of their nearest landmarks'. Shape: (points, 2).

    `layout` holds the landmarks' coordinates. One that lies far on the map from the very nearest gets little weight.
    """
    found, cosines = nearest(points, landmarks, min(ANCHORS, len(layout)))
    anchors = layout[found]
    bandwidth = 0.04 * np.ptp(layout, axis=0).max() or 1
    squared_distances = ((anchors - anchors[:, :1]) ** 2).sum(axis=2) / bandwidth**2
    weights = np.exp(-squared_distances) / (1.001 - cosines) ** 2
    return (anchors * weights[..., None]).sum(axis=1) / weights.sum(axis=1, keepdims=True)
