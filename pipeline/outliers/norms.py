"""What is usual in a log."""

import numpy as np
import pandas as pd

BINS = 256
BINS_PER_DOUBLING = 6  # measures within an eighth of each other count as equal
BORROWED_VOTES = 50  # a context with fewer votes than this is judged mostly by the whole log
RAREST = 1e-3  # no single step is taken as rarer, so that it needs several to make an outlier


def smallness(measure: np.ndarray, context: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """Minus the log of the share of votes, in the same context, that go to a measure as small or smaller."""
    bins = np.log2(np.maximum(measure, 1e-6)) * BINS_PER_DOUBLING + BINS // 2
    cell = context * BINS + bins.clip(0, BINS - 1).astype(np.int32)
    table = np.bincount(cell, votes, (context.max(initial=0) + 1) * BINS).reshape(-1, BINS).cumsum(axis=1)
    table = table + BORROWED_VOTES * (table.sum(axis=0) + 1e-9) / (table[:, -1].sum() + 1e-9)
    return -np.log(np.maximum(table / table[:, -1:], RAREST)).astype(np.float32).ravel()[cell]


def excess_of(happened: np.ndarray, usual: np.ndarray | float, odd: np.ndarray | float) -> np.ndarray:
    """The evidence that something happens at the odd rate and not at the usual one."""
    return np.log(np.where(happened, odd / usual, (1 - odd) / (1 - usual)))


def grouped(keys: np.ndarray) -> np.ndarray:
    """The order that brings equal keys together, and keeps each key's events in turn."""
    # NumPy sorts 16-bit keys in linear time.
    return np.argsort(keys.astype(np.min_scalar_type(keys.max(initial=0))), kind="stable")


def first_times(keys: np.ndarray, owner: np.ndarray) -> np.ndarray:
    """Whether each event is its visitor's first with that key."""
    order = grouped(keys)
    first = np.empty(len(keys), bool)
    first[order] = (np.diff(keys[order], prepend=-1) != 0) | (np.diff(owner[order], prepend=-1) != 0)
    return first


def typical(values: np.ndarray, owner: np.ndarray) -> float:
    """The median of the visitors' medians."""
    return float(pd.Series(values).groupby(owner, sort=False).median().median())
