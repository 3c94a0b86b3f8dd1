"""Array operations that every stage shares."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

Vectors: TypeAlias = np.ndarray | sparse.csr_array  # (rows, dimensions) float32
COSINES_AT_ONCE = 250_000  # they stay in the processor's cache
RADIX_BITS = 16  # bits: NumPy sorts keys of this size in linear time


def on_distinct(values: pd.Series, function: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """Return `function(values)`, computed once for each distinct value."""
    codes, distinct = pd.factorize(values)
    return function(pd.Series(distinct, dtype="str")).take(codes).set_axis(values.index)


def hashes(texts: pd.Series | pd.Index) -> np.ndarray:
    """Return a uint64 hash of each text, which is the same on every run and machine."""
    return pd.util.hash_array(texts.to_numpy(dtype=object), categorize=False)


def tally(
    rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int], weights: np.ndarray | None = None
) -> sparse.csr_array:
    """Count each (row, column) pair, or sum its weights, into a sparse matrix. A negative column is left out."""
    weights = np.ones(len(rows), np.float32) if weights is None else weights
    if columns.min(initial=0) < 0:
        known = columns >= 0
        rows, columns, weights = rows.compress(known), columns.compress(known), weights.compress(known)
    pairs = (rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False))
    # Rows mostly come in order. Gathered by column they stay so, and then nothing has to be sorted.
    return sparse.csc_array((weights, pairs), shape=shape).tocsr()


def dense(vectors: Vectors) -> np.ndarray:
    return vectors if isinstance(vectors, np.ndarray) else vectors.toarray()


def stacked(parts: Sequence[Vectors]) -> Vectors:
    """Concatenate the rows of dense or of sparse matrices."""
    return sparse.vstack(parts, format="csr") if sparse.issparse(parts[0]) else np.concatenate(parts)


def unit(vectors: Vectors) -> Vectors:
    """Return the rows scaled to length 1 (L2 normalisation). A row of zeros stays as it is."""
    lengths = np.sqrt((vectors**2).sum(axis=1))
    scale = (1 / np.where(lengths > 0, lengths, 1)).astype(vectors.dtype)
    if isinstance(vectors, np.ndarray):
        return vectors * scale[:, None]
    scaled = vectors.tocsr(copy=True)
    scaled.data *= np.repeat(scale, np.diff(scaled.indptr))
    return scaled


def similarity(first: Vectors, second: Vectors) -> np.ndarray:
    """Return the dot products of all rows with all rows, which for unit vectors are cosines. Shape: (first, second)."""
    return dense(first @ second.T)


def sums_by_group(vectors: Vectors, groups: np.ndarray, count: int) -> np.ndarray:
    """Return the sum of each group's vectors. Shape: (count, dimensions)."""
    starts = np.arange(len(groups) + 1)
    return dense(sparse.csc_array((np.ones(len(groups), np.float32), groups, starts), (count, len(groups))) @ vectors)


def centroids(vectors: Vectors, groups: np.ndarray, count: int) -> np.ndarray:
    """Return the mean of each group's vectors, or zeros for an empty group. Shape: (count, dimensions)."""
    sizes = np.maximum(np.bincount(groups, minlength=count), 1).astype(np.float32)
    return sums_by_group(vectors, groups, count) / sizes[:, None]


def slices(count: int, size: int) -> Iterator[slice]:
    """Yield consecutive slices of at most `size` that cover `count` items."""
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def nearest(queries: Vectors, known: Vectors, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return each query's most similar rows of `known` and their cosines, nearest first. Shapes: (queries, count)."""
    found = np.empty((queries.shape[0], count), np.int32)
    cosines = np.empty(found.shape, np.float32)
    columns = known.T if isinstance(known, np.ndarray) else known.T.tocsr()
    for rows in slices(len(found), max(1, COSINES_AT_ONCE // known.shape[0])):
        left = np.ascontiguousarray(dense(queries[rows] @ columns))
        each = np.arange(len(left))
        for rank in range(count):  # one argpartition takes as long as a hundred of these
            found[rows, rank] = best = left.argmax(axis=1)
            cosines[rows, rank], left[each, best] = left[each, best], -np.inf
    return found, cosines


def distinct_rows(vectors: Vectors, decimals: int = 4) -> tuple[np.ndarray, np.ndarray]:
    """Return the first row of each set of identical rows, and for every row the number of its set.

    Rows are compared by a rounded random projection.
    """
    projection = np.random.default_rng(0).standard_normal((vectors.shape[1], 2))
    parts = slices(max(vectors.shape[0], 1), 10_000)
    rounded = np.concatenate([vectors[rows] @ projection for rows in parts]).round(decimals)
    sets = pd.factorize(rounded[:, 0] + 1j * rounded[:, 1])[0]
    return first_of_each(sets), sets


def first_of_each(codes: np.ndarray) -> np.ndarray:
    """Return where each code first appears. Codes must count up in that order, as those of `pd.factorize` do."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))


def ragged(offsets: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Select `rows` of a ragged array: return the positions of their items, and the offsets of the selection.

    Row i has the items `offsets[i]:offsets[i + 1]`. Offsets [0, 2, 3, 6] and rows [2, 0] give the positions [3, 4, 5,
    0, 1] and the offsets [0, 3, 5].
    """
    lengths = offsets[rows + 1] - offsets[rows]
    picked = np.concatenate([[0], np.cumsum(lengths)])
    return np.repeat(offsets[rows] - picked[:-1], lengths) + np.arange(picked[-1]), picked


def in_order(keys: np.ndarray) -> np.ndarray:
    """Return the stable argsort of non-negative integers, by LSD radix sort."""
    order = keys.astype(np.uint16).argsort(kind="stable")
    for shift in range(RADIX_BITS, int(keys.max(initial=0)).bit_length(), RADIX_BITS):
        order = order.take((keys >> shift).astype(np.uint16).take(order).argsort(kind="stable"))
    return order
