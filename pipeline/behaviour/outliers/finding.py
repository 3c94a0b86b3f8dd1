"""A signal's result, and the search for the stretch of a visitor's events that holds the most evidence."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clickscape.pipeline.behaviour.outliers.event_arrays import EventArrays

UNITS_PER_NAT = 64  # evidence is summed in fixed point, so that identical visitors get exactly equal sums


@dataclass(frozen=True, eq=False)
class Finding:
    """Each visitor's most unusual stretch of consecutive events, by one measure.

    Few stretches are ever shown, so `explain` locates and describes one on demand.
    """

    events: EventArrays
    strength: np.ndarray  # (visitors,) nats of evidence; 0 for none
    explain: Callable[[int], tuple[slice, str]]  # for a visitor with evidence: a slice of `events`, and the reason
    calibrated: bool = False  # whether the strength already allows for how many visitors reach it


def quantize(nats: np.ndarray) -> np.ndarray:
    """Convert evidence in nats to int16 fixed point, with UNITS_PER_NAT to a nat."""
    return (nats * UNITS_PER_NAT).astype(np.int16)


def strongest_stretch(
    events: EventArrays, evidence: np.ndarray, describe: Callable[[slice], str], lead: int = 0
) -> Finding:
    """Find each visitor's consecutive events with the greatest sum of evidence (Kadane's maximum subarray).

    `evidence` has shape (events,), comes from `quantize`, and is negative where an event looks ordinary. `describe`
    puts a stretch into words. `lead` is how many earlier events an event's evidence rests on: they join the stretch.
    """

    def explain(visitor: int) -> tuple[slice, str]:
        own = events.events_of(visitor)
        totals = np.zeros(own.stop - own.start + 1, np.int64)
        np.add.accumulate(evidence[own], dtype=np.int64, out=totals[1:])
        stop = int((totals - np.minimum.accumulate(totals)).argmax())
        start = stop - int(totals[stop::-1].argmin())
        stretch = slice(own.start + max(start - lead, 0), own.start + stop)
        return stretch, describe(stretch)

    return Finding(events, _max_subarray_sums(events, evidence) / UNITS_PER_NAT, explain)


def strongest_of(events: EventArrays, owner: np.ndarray, evidence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each visitor's greatest evidence among candidate stretches, and the last candidate that has it.

    `owner` and `evidence` have shape (candidates,), and both results (visitors,).
    """
    strength, best = np.zeros(events.visitors), np.zeros(events.visitors, int)
    np.maximum.at(strength, owner, evidence)
    winners = np.flatnonzero(evidence == strength[owner])
    np.maximum.at(best, owner[winners], winners)
    return strength, best


def true_runs(flags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the index at which each run of true values starts, and the index after its end."""
    padded = np.zeros(len(flags) + 2, bool)
    padded[1:-1] = flags
    edges = (padded[1:] != padded[:-1]).nonzero()[0]
    return edges[::2], edges[1::2]


def _max_subarray_sums(events: EventArrays, evidence: np.ndarray) -> np.ndarray:
    """Run Kadane's algorithm for all visitors at once, as prefix sums less their running minimum. Shape: (visitors,).

    The best stretch starts and ends with a run of positive evidence, so only the ends of such runs are tried.
    """
    best, positive = np.zeros(events.visitors, np.int64), evidence > 0
    if not positive.any():
        return best
    boundary = np.ones(len(events) + 1, bool)
    boundary[1:-1] = ~(positive[1:] & positive[:-1] & events.follows[1:])
    first, last = (positive & boundary[:-1]).nonzero()[0], (positive & boundary[1:]).nonzero()[0]
    totals = np.zeros(len(events) + 1, np.int64)
    totals[1:] = evidence
    totals.cumsum(out=totals)
    # An offset larger than any one visitor's sum restarts the running minimum at each visitor.
    owner = events.owner.take(first).astype(np.intp)
    offset = owner * (events.lengths.max() << 16)
    lowest = np.minimum.accumulate(totals.take(first) - offset)
    np.maximum.at(best, owner, totals[1:].take(last) - offset - lowest)
    return best
