"""What is usual in a log."""

import numpy as np
import pandas as pd

from clickscape.pipeline.outliers.trail import Trail

BINS = 256
BINS_PER_DOUBLING = 6  # measures within an eighth of each other count as equal
BORROWED_VOTES = 50  # a context with fewer votes than this is judged mostly by the whole log
RAREST = 1e-3  # no single step is taken as rarer, so that it needs several to make an outlier
BORROWED_VISITORS = 50  # an action's norm leans on its type's as if this many more had done it...
BORROWED_SHARE = 0.03  # ...plus this share of everyone, to outvote a herd that has the action to itself


def smallness(measure: np.ndarray, votes: np.ndarray, context: np.ndarray | int = 0) -> np.ndarray:
    """Minus the log of the share of votes, in the same context, that go to a measure as small or smaller."""
    bins = np.log2(np.maximum(measure, 1e-6), dtype=np.float32) * BINS_PER_DOUBLING + BINS // 2
    cell = context * BINS + bins.clip(0, BINS - 1).astype(np.int32)
    table = np.bincount(cell, votes, (np.max(context) + 1) * BINS).reshape(-1, BINS).cumsum(axis=1)
    table = table + BORROWED_VOTES * (table.sum(axis=0) + 1e-9) / (table[:, -1].sum() + 1e-9)
    return -np.log(np.maximum(table / table[:, -1:], RAREST)).astype(np.float32).ravel()[cell]


def excess_of(usual: np.ndarray | float, odd: np.ndarray | float) -> np.ndarray:
    """(2, ...) the evidence for the odd rate over the usual one: when the thing does not happen, and when it does."""
    return np.log([(1 - odd) / (1 - usual), odd / usual]).astype(np.float32)


def rate_by_action(trail: Trail, rates: np.ndarray) -> np.ndarray:
    """(actions,) the mean of the (habits,) rates, drawn towards that of the action's type and of the whole log."""
    times, tries = (np.bincount(trail.habits.key, weights, len(trail.types)) for weights in (rates, None))
    borrowed = BORROWED_VISITORS + BORROWED_SHARE * len(trail.log.visitors)
    overall = (times.sum() + 1) / (tries.sum() + 2)
    of_type = (np.bincount(trail.types, times) + borrowed * overall) / (np.bincount(trail.types, tries) + borrowed)
    return (times + borrowed * of_type[trail.types]) / (tries + borrowed)


def fewest(visitors: np.ndarray, votes: np.ndarray, share: float) -> int:
    """The most visitors that a thing can have and be among the rarest `share` of the votes. At least 1."""
    totals = np.bincount(visitors, votes).cumsum()
    return max(int(totals.searchsorted(share * totals[-1])) - 1, 1)


def typical(values: np.ndarray, owner: np.ndarray) -> float:
    """The median of the visitors' medians."""
    return float(pd.Series(values).groupby(owner, sort=False).median().median())
