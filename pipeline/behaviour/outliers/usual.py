"""Ways of measuring what is usual, which several signals share."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.outliers.trail import Trail
from clickscape.pipeline.ingest.log.events import TYPES

BINS = 256
BINS_PER_DOUBLING = 6  # measures within an eighth of each other count as equal
CONTEXTS = 16
BORROWED_VOTES = 50  # a context with fewer votes than this is judged mostly by the whole log
RAREST = 1e-3  # no single step is taken as rarer, so that it needs several to make an outlier
BORROWED_VISITORS = 50  # an action's norm leans on its type's as if this many more had done it...
BORROWED_SHARE = 0.03  # ...plus this share of everyone, to outvote a herd that has the action to itself


def cells_of(measure: np.ndarray, context: np.ndarray | None = None) -> np.ndarray:
    """Where each measure is in the table of `smallness`."""
    bins = np.log2(np.maximum(measure, 1e-6), dtype=np.float32) * BINS_PER_DOUBLING + BINS // 2
    cells = bins.clip(0, BINS - 1, out=bins).astype(np.int16)
    return cells if context is None else context * BINS + cells


def smallness(cells: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """By cell: minus the log of the share of votes, in the same context, that go to a measure as small or smaller."""
    table = np.bincount(cells, votes, CONTEXTS * BINS).reshape(-1, BINS).cumsum(axis=1)
    table = table + BORROWED_VOTES * (table.sum(axis=0) + 1e-9) / (table[:, -1].sum() + 1e-9)
    return -np.log(np.maximum(table / table[:, -1:], RAREST)).astype(np.float32).ravel()


def excess_of(usual: np.ndarray | float, odd: np.ndarray | float) -> np.ndarray:
    """(2, ...) the evidence for the odd rate over the usual one: when the thing does not happen, and when it does."""
    return np.log([(1 - odd) / (1 - usual), odd / usual]).astype(np.float32)


def rate_by_action(trail: Trail, name: str, rates: Callable[[], np.ndarray]) -> np.ndarray:
    """(actions,) the mean of the sample's (habits,) rates, drawn towards that of the action's type and of all."""
    types = trail.action_types

    def learn() -> tuple[np.ndarray, np.ndarray]:
        times, tries = (np.bincount(trail.habits.key, weights, len(types)) for weights in (rates(), None))
        borrowed = BORROWED_VISITORS + BORROWED_SHARE * trail.visitors
        overall = (times.sum() + 1) / (tries.sum() + 2)
        type_times, type_tries = (np.bincount(types, weights, len(TYPES)) for weights in (times, tries))
        of_type = (type_times + borrowed * overall) / (type_tries + borrowed)
        return (times + borrowed * of_type[types]) / (tries + borrowed), of_type

    of_action, of_type = trail.norm(name, learn)
    return np.concatenate([of_action, of_type[types[len(of_action) :]]])


def fewest(visitors: np.ndarray, votes: np.ndarray, share: float) -> int:
    """The most visitors that a thing can have and be among the rarest `share` of the votes. At least 1."""
    totals = np.bincount(visitors, votes, 1).cumsum()
    return max(int(totals.searchsorted(share * totals[-1])) - 1, 1)


def typical(values: np.ndarray, owner: np.ndarray) -> float:
    """The median of the visitors' medians, or 0 for none."""
    return float(pd.Series(values).groupby(owner, sort=False).median().median()) if len(values) else 0.0


def share_of(flags: np.ndarray) -> float:
    return np.count_nonzero(flags) / max(len(flags), 1)
