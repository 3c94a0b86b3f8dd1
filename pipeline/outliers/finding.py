"""What a signal has to say."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clickscape.pipeline.outliers.trail import Trail
from clickscape.pipeline.wording import counted

GRAIN = 64  # evidence is summed in whole 64ths of a nat, so that like visitors get exactly like sums


@dataclass(frozen=True, eq=False)
class Finding:
    """Each visitor's oddest stretch by one measure. Few are ever located and put into words, so that is on demand."""

    trail: Trail
    strength: np.ndarray  # (visitors,) nats of evidence; 0 for none
    explain: Callable[[int], tuple[slice, str]]  # for a visitor with evidence: the stretch of the trail, and why


def strongest_stretch(trail: Trail, evidence: np.ndarray, word: Callable[[slice], str], lead: int = 0) -> Finding:
    """The consecutive events whose evidence, in nats for or against, has the greatest sum.

    `lead` is how many earlier events an event's evidence rests on. They join the stretch.
    """
    grains = (evidence * GRAIN).astype(np.int16)

    def explain(visitor: int) -> tuple[slice, str]:
        own = trail.events_of(visitor)
        totals = np.concatenate([[0], grains[own].cumsum()])
        stop = int((totals - np.minimum.accumulate(totals)).argmax())
        start = stop - int(totals[stop::-1].argmin())
        stretch = slice(own.start + max(start - lead, 0), own.start + stop)
        return stretch, word(stretch)

    return Finding(trail, _greatest_sums(trail, grains) / GRAIN, explain)


def strongest_of(trail: Trail, owner: np.ndarray, evidence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Given candidate stretches: each visitor's greatest evidence, and which candidate has it."""
    strength, best = np.zeros(len(trail.log.visitors)), np.zeros(len(trail.log.visitors), int)
    np.maximum.at(strength, owner, evidence)
    winners = np.flatnonzero(evidence == strength[owner])
    np.maximum.at(best, owner[winners], winners)
    return strength, best


def true_runs(flags: np.ndarray) -> np.ndarray:
    """(2, runs): where each run of true values starts, and where it stops."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).T


def _greatest_sums(trail: Trail, grains: np.ndarray) -> np.ndarray:
    active = trail.log.lengths > 0
    firsts = trail.log.offsets[:-1][active]
    # A fall deeper than any one visit can climb starts each visitor afresh within a single running total.
    totals = grains.astype(np.int64)
    totals[firsts] -= trail.log.lengths.max() << 16
    totals.cumsum(out=totals)
    lowest = np.minimum.accumulate(totals - np.maximum(grains, 0))
    best = np.zeros(len(active))
    best[active] = np.maximum.reduceat(totals - lowest, firsts)
    return best


def others(count: int) -> str:
    return f"at most {counted(count, 'other visitor')}" if count else "no other visitor"
