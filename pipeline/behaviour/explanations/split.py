"""Divisive clustering with feature pruning (Wang et al., CHI 2016).

What marks a group out is what its members share, so it is removed before they are clustered again.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse
from threadpoolctl import threadpool_limits

from clickscape.pipeline.behaviour.clusters.choosing_k import STABLE, silhouettes
from clickscape.pipeline.behaviour.clusters.kmeans import kmeans, most_clusters
from clickscape.pipeline.behaviour.clusters.stability import best_overlaps
from clickscape.pipeline.behaviour.clusters.sweep import by_size
from clickscape.pipeline.behaviour.embeddings.reduction import leading_axes
from clickscape.pipeline.behaviour.explanations.contrast import contrast
from clickscape.pipeline.behaviour.explanations.patterns import Patterns
from clickscape.pipeline.engine.arrays import Vectors, nearest, unit

FEWEST_TO_SPLIT = 20
SAMPLE = 800
SIZE = 12
MOST_PARTS = 4
TELLING = 0.5  # patterns with this share of the highest chi-square are pruned
SMALLEST_PART = 0.04
RESAMPLES = 3  # fewer than for clusters, since a page waits for them


@dataclass(frozen=True, eq=False)
class Split:
    parts: np.ndarray  # each member's part, the largest first; all 0 if they cannot be split
    pruned: np.ndarray  # the patterns left out, this group's own first and then its ancestors'


def split(patterns: Patterns, members: np.ndarray, siblings: np.ndarray, pruned_above: np.ndarray) -> Split:
    table = contrast(patterns, members, siblings).drop(index=pruned_above).query("kind != 'habit'")
    pruned = np.concatenate([_most_telling(table, len(members), len(siblings)), pruned_above])
    left = table[~table.index.isin(pruned) & (table["here"] > 0.01) & (table["here"] < 1)]
    if len(members) < FEWEST_TO_SPLIT or left.empty:
        return Split(np.zeros(len(members), int), pruned)
    # Sequences are many and follow from the places in them, so each counts for less.
    weights = np.where(left["kind"] == "sequence", 0.5, 1).astype(np.float32)
    rows = unit(patterns.holds[members][:, left.index.to_numpy()] @ sparse.diags_array(weights))
    sample = np.random.default_rng(0).permutation(len(members))[:SAMPLE]
    vectors = unit(rows @ leading_axes(rows[sample], SIZE))
    import sklearn.cluster  # noqa: F401 (its threads can be limited only once it is loaded)

    with threadpool_limits(1, "openmp"):  # on a busy machine, they would mostly wait for each other
        options = _options(vectors, sample)
        overlaps = _least_overlaps(vectors, sample, options)
    sized = [at for at, parts in enumerate(options) if at and np.bincount(parts).min() >= SMALLEST_PART * len(parts)]
    if not sized:
        return Split(np.zeros(len(members), int), pruned)
    scores = silhouettes(vectors[sample], options[:, sample]).mean(axis=1)
    best = max(sized, key=lambda at: (min(overlaps[at], STABLE), scores[at]))  # stable parts first, then distinct ones
    return Split(by_size(options[best]), pruned)


def _options(vectors: Vectors, sample: np.ndarray) -> np.ndarray:
    """Return each row's part for 1, 2, … parts, fitted on the rows in `sample`. Shape: (options, rows)."""
    return kmeans(vectors, sample, min(MOST_PARTS, most_clusters(vectors[sample])))


def _least_overlaps(vectors: Vectors, sample: np.ndarray, options: np.ndarray) -> np.ndarray:
    """Return the stability of each option's least stable part, in halves of the sample. Shape: (options,)."""
    random, sums = np.random.default_rng(0), [np.zeros(parts.max() + 1) for parts in options]
    for _ in range(RESAMPLES):
        again = _options(vectors, random.permutation(sample)[: len(sample) // 2])
        for total, parts, found in zip(sums, options, again, strict=False):
            total += best_overlaps(parts, found, len(total))
    return np.array([total.min() for total in sums]) / RESAMPLES


def widened(found: Split, vectors: Vectors, members: np.ndarray) -> Split:
    """From the first members, who are in the sample, to all. The rest join the one whose vector is nearest."""
    if not found.parts.any():
        return replace(found, parts=np.zeros(len(members), int))
    known = np.random.default_rng(0).permutation(len(found.parts))[:SAMPLE]
    joined = nearest(vectors[members[len(found.parts) :]], vectors[members[known]], 1)[0][:, 0]
    return replace(found, parts=by_size(np.concatenate([found.parts, found.parts[known][joined]])))


def _most_telling(table: pd.DataFrame, members: int, others: int) -> np.ndarray:
    over = table[table["here"] > table["elsewhere"]] if others else table.iloc[:0]
    overall = (over["here"] * members + over["elsewhere"] * others) / (members + others)
    chi_square = (over["here"] - over["elsewhere"]) ** 2 / (overall * (1 - overall))  # up to a common factor
    return chi_square[chi_square >= TELLING * chi_square.max()].sort_values(ascending=False).index.to_numpy(int)
