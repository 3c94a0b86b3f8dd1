"""Recognise a cluster again under another k, another model or more data, by the visitors that it had.

Only the visitors who are clustered both then and now count, so newcomers neither help nor harm a match.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

PURITY = 0.5  # more than this share of a cluster comes from the earlier one, so a name stays true of most of it
KEPT = 0.25  # and it holds at least this share of the earlier one
WITNESSES = 20  # visitors, or half of a smaller cluster: fewer say nothing of where it went
COLOURS = 20  # that can be told apart


class Trace(NamedTuple):
    """Where the visitors of an earlier cluster are now."""

    size: int  # then
    shared: np.ndarray  # how many of them are in each of today's clusters
    comparable: np.ndarray  # how many of each of today's clusters were clustered then

    def fits(self) -> np.ndarray:
        """Its Jaccard overlap with each of today's clusters, and 0 with those that cannot be the same cluster."""
        found = self.shared.sum()
        same = (self.shared > PURITY * self.comparable) & (self.shared >= KEPT * found)
        overlap = self.shared / np.maximum(found + self.comparable - self.shared, 1)
        return overlap * same * (found >= min(WITNESSES, self.size / 2))


def traces(before: np.ndarray, now: np.ndarray, count: int) -> list[Trace]:
    """One for each earlier cluster. `now` is each earlier visitor's cluster among `count`, or -1 if they have none."""
    sizes, both = np.bincount(before), now >= 0
    pairs = before[both].astype(int) * count + now[both]
    table = np.bincount(pairs, minlength=len(sizes) * count).reshape(len(sizes), count)
    return [Trace(int(size), shared, table.sum(axis=0)) for size, shared in zip(sizes, table, strict=True)]


def match(earlier: Sequence[Trace], ranks: Sequence[int]) -> dict[int, int]:
    """For each of today's clusters that has one, the position of its earlier self, in the order of matching.

    Lower ranks choose first, and within a rank the best fits do. A cluster of a later rank never unsettles a match.
    """
    pairs = [
        (rank, -fits[cluster], position, int(cluster))
        for position, (fits, rank) in enumerate(zip(map(Trace.fits, earlier), ranks, strict=True))
        for cluster in np.flatnonzero(fits)
    ]
    found: dict[int, int] = {}
    for _, _, position, cluster in sorted(pairs):
        if cluster not in found and position not in found.values():
            found[cluster] = position
    return found


def free_colour(in_view: Sequence[int], known: Sequence[int]) -> int:
    """One that no cluster in view has, and as few other known clusters as can be."""
    uses = Counter(known)
    return min(set(range(max(COLOURS, len(in_view) + 1))) - set(in_view), key=lambda colour: (uses[colour], colour))
