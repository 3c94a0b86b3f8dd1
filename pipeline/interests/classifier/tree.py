"""The tree of categories, and the likeliest way down it."""

import numpy as np
import pandas as pd

from clickscape.pipeline.interests.classifier.examples import DEEPEST, MOST_BRANCHES
from clickscape.pipeline.interests.classifier.words import find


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


def heaviest(groups: np.ndarray, votes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each page's group with the most votes, or -1, and their sum. Both arguments are (pages, voters)."""
    totals = np.einsum("pij,pj->pi", groups[:, :, None] == groups[:, None, :], votes)
    return np.where(votes.any(axis=1), groups[np.arange(len(groups)), totals.argmax(axis=1)], -1), totals.max(axis=1)


class UpperTree:
    """The categories that have entries, cut at the deepest level that leaves few enough to give each a probability."""

    def __init__(self, lineage: np.ndarray, filled: np.ndarray) -> None:
        self._whole = lineage
        for self._depth in range(min(DEEPEST, lineage.shape[1] - 1), 0, -1):
            self.categories = np.flatnonzero(np.bincount(self._cut(filled)))  # sorted
            if len(self.categories) <= MOST_BRANCHES:
                break
        self.lineage = lineage[self.categories, : self._depth + 1]
        self._levels = []  # from the top down: the categories of each, and which upper categories are in which
        for column in self.lineage.T[1:]:
            nodes = np.setdiff1d(column, [-1])
            self._levels.append((nodes, (column[:, None] == nodes).astype(np.float32)))
        self.topics = self._levels[0][1]  # (upper categories, top levels): 1 where it is in that one

    def above(self, categories: np.ndarray) -> np.ndarray:
        """Return the place of the upper category that each category with entries is in."""
        return find(self.categories, self._cut(categories))

    def likeliest_path(self, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Follow the likeliest child down from the root. Return the categories, and the probability of each.

        `chances` is (pages, upper categories), and both results are (pages, levels).
        """
        path = np.full((len(chances), self._depth + 1), -1)
        path[:, 0], probability = self.lineage[0, 0], np.zeros(path.shape, np.float32)
        for level, (nodes, members) in enumerate(self._levels, 1):
            parents = self._whole[nodes, level - 1]
            for parent in np.intersect1d(path[:, level - 1], parents):
                pages, children = np.flatnonzero(path[:, level - 1] == parent), np.flatnonzero(parents == parent)
                inside = np.flatnonzero(self.lineage[:, level - 1] == parent)
                span = slice(inside[0], inside[-1] + 1)  # sorted paths keep a branch together, and a slice is quick
                sums = chances[pages, span] @ members[span, children]
                path[pages, level], probability[pages, level] = nodes[children[sums.argmax(axis=1)]], sums.max(axis=1)
        return path[:, 1:], probability[:, 1:]

    def best_within(self, chances: np.ndarray, categories: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
        """Return the place of each page's likeliest upper category within its category, if it has one."""
        best, cut = otherwise.copy(), np.where(categories >= 0, self._cut(categories), -1)
        for category in np.setdiff1d(cut, [-1]):
            pages, inside = np.flatnonzero(cut == category), np.flatnonzero((self.lineage == category).any(axis=1))
            best[pages] = inside[chances[np.ix_(pages, inside)].argmax(axis=1)]
        return best

    def _cut(self, categories: np.ndarray) -> np.ndarray:
        return self._whole[categories, : self._depth + 1].max(axis=1)  # sorted paths put the deepest last
