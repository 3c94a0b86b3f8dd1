"""The tree of categories, and how votes choose one of them."""

import numpy as np
import pandas as pd

# A child is named only if its strongest sibling has less than this share of its votes; else the parent is.
# Deep categories are finer and more alike, so they must lead by more. The top level has no parent to fall back on.
RIVAL_SHARES = (np.inf, np.inf, 0.9, 0.6)


def with_ancestors(paths: set[str]) -> pd.Index:
    """Return the paths and all their ancestors, sorted."""
    found, level = set(paths), paths
    while level := {path.rpartition("/")[0] for path in level} - found - {""}:
        found |= level
    return pd.Index(sorted(found), dtype="str")


def lineages(categories: pd.Index) -> np.ndarray:
    """Return each category's ancestors from the root down, then itself, then -1s. Shape: (categories, levels)."""
    parents = categories.get_indexer([path.rpartition("/")[0] for path in categories])
    depths = categories.str.count("/").to_numpy()
    table = np.full((len(categories), depths.max(initial=1) + 1), -1, np.int32)
    for depth in range(table.shape[1]):
        rows = np.flatnonzero(depths == depth)
        table[rows] = table[parents[rows]]
        table[rows, depth] = rows
    return table


def pooled(groups: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """Return for each voter the summed votes of its group. All shapes are (pages, voters)."""
    return np.einsum("pij,pj->pi", groups[:, :, None] == groups[:, None, :], votes)


def winning(groups: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """Return whether each voter is in the group with the most votes. All shapes are (pages, voters)."""
    return groups == np.take_along_axis(groups, pooled(groups, votes).argmax(axis=1, keepdims=True), 1)


def descend(lineage: np.ndarray, votes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Follows the most votes down the tree while sure of the child.

    `lineage` is (pages, voters, levels). Returns each page's category, and the votes cast within it.
    """
    pages = np.arange(len(votes))
    chosen, descending = np.full(len(votes), -1), np.ones(len(votes), bool)
    for level in range(lineage.shape[2]):
        nodes = lineage[:, :, level]
        support = pooled(nodes, votes) * (votes > 0)
        best = support.argmax(axis=1)
        child = nodes[pages, best]
        rival = (support * (nodes != child[:, None])).max(axis=1)
        sure = rival / support[pages, best].clip(1e-30) < RIVAL_SHARES[min(level, len(RIVAL_SHARES) - 1)]
        descending &= sure & (child >= 0) & votes.any(axis=1)
        chosen = np.where(descending, child, chosen)
        votes = np.where(descending[:, None] & (nodes != child[:, None]), 0, votes)
    return chosen, votes
