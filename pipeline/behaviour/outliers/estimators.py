"""Estimates of what is usual, which several signals share: tail probabilities, smoothed rates and medians."""

from collections.abc import Callable

import numpy as np

from clickscape.pipeline.behaviour.grouping import changes
from clickscape.pipeline.behaviour.outliers.event_arrays import EventArrays
from clickscape.pipeline.ingest.log.events import TYPES

BINS = 256
BINS_PER_DOUBLING = 6  # measures within an eighth of each other count as equal
CONTEXTS = 16  # a context is a group of comparable events, with a histogram of its own
PRIOR_WEIGHT = 50  # a context with less weight than this is estimated mostly from the whole log
MIN_PROBABILITY = 1e-3  # no single step is taken as rarer, so that it needs several to make an outlier
OVERLAP = 2  # neighbouring windows of pauses share some, so each is worth less than a fresh one
PRIOR_VISITORS = 50  # an action's rate is shrunk towards its type's as if this many more had done it...
PRIOR_SHARE = 0.03  # ...plus this share of everyone, to outweigh a group that has the action to itself


def bin_indices(measure: np.ndarray, context: np.ndarray | None = None) -> np.ndarray:
    """Return each measure's bin on a log scale, within its context, as an index into the table of `tail_surprisal`."""
    scaled = np.log2(np.maximum(measure, 1e-6), dtype=np.float32) * BINS_PER_DOUBLING + BINS // 2
    bins = scaled.clip(0, BINS - 1, out=scaled).astype(np.int16)
    return bins if context is None else context * BINS + bins


def tail_surprisal(bins: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the surprisal of a measure as small as each bin's or smaller, in nats. Shape: (CONTEXTS * BINS,).

    That is minus the log of the weighted empirical CDF of the bin's context, smoothed towards that of all contexts.
    """
    table = np.bincount(bins, weights, CONTEXTS * BINS).reshape(-1, BINS).cumsum(axis=1)
    table = table + PRIOR_WEIGHT * (table.sum(axis=0) + 1e-9) / (table[:, -1].sum() + 1e-9)
    return -np.log(np.maximum(table / table[:, -1:], MIN_PROBABILITY)).astype(np.float32).ravel()


def log_likelihood_ratios(usual: np.ndarray | float, odd: np.ndarray | float) -> np.ndarray:
    """Return the Bernoulli log-likelihood ratios of the probability `odd` over the probability `usual`, in nats.

    Shape: (2, ...), first for when the thing does not happen, and then for when it does.
    """
    return np.log([(1 - odd) / (1 - usual), odd / usual]).astype(np.float32)


def smoothed_rates(events: EventArrays, name: str, sums: Callable[[], np.ndarray]) -> np.ndarray:
    """Return each action's mean rate in the sample, shrunk towards its type's and the overall rate. Shape: (actions,).

    `sums` gives each action's sum of its visitors' rates. An action that the sample lacks gets its type's rate.
    """
    types = events.action_types

    def learn() -> tuple[np.ndarray, np.ndarray]:
        successes, trials = sums(), np.diff(events.action_offsets)
        prior = PRIOR_VISITORS + PRIOR_SHARE * events.visitors
        overall = (successes.sum() + 1) / (trials.sum() + 2)
        type_successes, type_trials = (np.bincount(types, weights, len(TYPES)) for weights in (successes, trials))
        of_type = (type_successes + prior * overall) / (type_trials + prior)
        return (successes + prior * of_type[types]) / (trials + prior), of_type

    of_action, of_type = events.norm(name, learn)
    return np.concatenate([of_action, of_type[types[len(of_action) :]]])


def rarity_threshold(visitors: np.ndarray, weights: np.ndarray, share: float) -> int:
    """Return the most visitors that an item can have and still be among the rarest `share` of the total weight.

    Both arrays have one value for each item, such as an action. The result is at least 1.
    """
    totals = np.bincount(visitors, weights, 1).cumsum()
    return max(int(totals.searchsorted(share * totals[-1])) - 1, 1)


def median_of_medians(values: np.ndarray, owner: np.ndarray) -> float:
    """Return the median of the visitors' own medians, or 0 if there are no values. None may be negative."""
    if not len(values):
        return 0.0
    # The bits of such floats sort as the floats do, so one sort of integers orders every visitor's values.
    keys = np.sort(owner.astype(np.int64) << 32 | values.astype(np.float32).view(np.uint32))
    ordered, start = keys.astype(np.uint32).view(np.float32), np.flatnonzero(changes(owner))
    twice = start + np.append(start[1:], len(owner))
    return float(np.median((ordered[(twice - 1) // 2] + ordered[twice // 2]) / 2))


def share_of(flags: np.ndarray) -> float:
    return np.count_nonzero(flags) / max(len(flags), 1)
