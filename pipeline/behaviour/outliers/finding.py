"""What a signal has to say."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clickscape.pipeline.behaviour.outliers.trail import Trail

GRAIN = 64  # evidence is summed in whole 64ths of a nat, so that like visitors get exactly like sums


@dataclass(frozen=True, eq=False)
class Finding:
    """Each visitor's oddest stretch by one measure. Few are ever located and put into words, so that is on demand."""

    trail: Trail
    strength: np.ndarray  # (visitors,) nats of evidence; 0 for none
    explain: Callable[[int], tuple[slice, str]]  # for a visitor with evidence: the stretch of the trail, and why


def in_grains(nats: np.ndarray) -> np.ndarray:
    return (nats * GRAIN).astype(np.int16)


def strongest_stretch(trail: Trail, grains: np.ndarray, word: Callable[[slice], str], lead: int = 0) -> Finding:
    """The consecutive events whose evidence, in grains for or against, has the greatest sum.

    `lead` is how many earlier events an event's evidence rests on. They join the stretch.
    """

    def explain(visitor: int) -> tuple[slice, str]:
        own = trail.events_of(visitor)
        totals = np.zeros(own.stop - own.start + 1, np.int64)
        np.add.accumulate(grains[own], dtype=np.int64, out=totals[1:])
        stop = int((totals - np.minimum.accumulate(totals)).argmax())
        start = stop - int(totals[stop::-1].argmin())
        stretch = slice(own.start + max(start - lead, 0), own.start + stop)
        return stretch, word(stretch)

    return Finding(trail, _greatest_sums(trail, grains) / GRAIN, explain)


def strongest_of(trail: Trail, owner: np.ndarray, evidence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Given candidate stretches: each visitor's greatest evidence, and the last candidate that has it."""
    strength, best = np.zeros(trail.visitors), np.zeros(trail.visitors, int)
    np.maximum.at(strength, owner, evidence)
    winners = np.flatnonzero(evidence == strength[owner])
    np.maximum.at(best, owner[winners], winners)
    return strength, best


def true_runs(flags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each run of true values starts, and where it stops."""
    padded = np.zeros(len(flags) + 2, bool)
    padded[1:-1] = flags
    edges = (padded[1:] != padded[:-1]).nonzero()[0]
    return edges[::2], edges[1::2]


def _greatest_sums(trail: Trail, grains: np.ndarray) -> np.ndarray:
    """The best stretch starts and ends with a run of evidence in favour, so only the ends of those are tried."""
    best, favours = np.zeros(trail.visitors, np.int64), grains > 0
    if not favours.any():
        return best
    apart = np.ones(len(trail) + 1, bool)
    apart[1:-1] = ~(favours[1:] & favours[:-1] & trail.follows[1:])
    first, last = (favours & apart[:-1]).nonzero()[0], (favours & apart[1:]).nonzero()[0]
    totals = np.zeros(len(trail) + 1, np.int64)
    totals[1:] = grains
    totals.cumsum(out=totals)
    # A fall deeper than any one visit can climb starts each visitor afresh within a single running minimum.
    owner = trail.owner.take(first).astype(np.intp)
    fall = owner * (trail.lengths.max() << 16)
    lowest = np.minimum.accumulate(totals.take(first) - fall)
    np.maximum.at(best, owner, totals[1:].take(last) - fall - lowest)
    return best
