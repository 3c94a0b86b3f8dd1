"""Label propagation over a graph of nearest neighbours (4.5)."""

import numpy as np
from scipy import sparse

from clickscape.pipeline.engine.arrays import Vectors, tally, unit

NEIGHBOURS = 15  # the paper's
MAX_ITERATIONS = 200  # shares have settled by then, even where the totals still creep up
TOLERANCE = 1e-4


def neighbour_graph(vectors: Vectors, neighbours: int = NEIGHBOURS) -> sparse.csr_array:
    """Return the graph of each row's nearest others by cosine. Shape: (rows, rows).

    A row's weights sum to 1. A zero vector has no neighbours.
    """
    from sklearn.neighbors import NearestNeighbors

    rows = np.flatnonzero((vectors * vectors).sum(axis=1))
    count, shape = min(neighbours, len(rows) - 1), (vectors.shape[0], vectors.shape[0])
    if count < 1:
        return sparse.csr_array(shape, dtype=np.float32)
    # Unlike `nearest` it keeps a heap for each row, which is faster when there are many.
    found = NearestNeighbors(n_neighbors=count, algorithm="brute").fit(unit(vectors[rows])).kneighbors()[1]
    return tally(np.repeat(rows, count), rows[found.ravel()], shape) / count


def spread(graph: sparse.csr_array, known: np.ndarray, classes: int) -> np.ndarray:
    """Propagate labels: each row repeatedly takes its neighbours' mean, while known rows are clamped to their class.

    Returns probabilities with shape (rows, classes), and zeros for a row that no label reaches.
    """
    seeds = tally(np.arange(len(known)), known, (len(known), classes)).toarray()
    free, mass = sparse.diags_array((known < 0).astype(np.float32)) @ graph, seeds
    for _ in range(MAX_ITERATIONS):
        mass, before = free @ mass + seeds, mass
        if np.abs(mass - before).max(initial=0) < TOLERANCE:
            break
    total = mass.sum(axis=1, keepdims=True)
    return mass / np.where(total > 0, total, 1)
