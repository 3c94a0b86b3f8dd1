"""A short cycle of actions, lap after lap."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.outliers.finding import Finding, strongest_of, true_runs
from clickscape.pipeline.outliers.trail import Trail
from clickscape.pipeline.wording import counted

LONGEST_CYCLE = 12  # steps: a scripted form or checkout fits
FEWEST_LAPS = 3  # going back once is how people compare things
NATS_PER_STEP = 1.0  # as if someone who has come round once stays on the track about a third of the time
NAMED_STEPS = 3


def loop(trail: Trail) -> Iterator[Finding]:
    yield _cycles(trail, trail.spot)
    yield _cycles(trail.views, trail.views.spot)
    yield _cycles(trail.views, trail.views.action)  # a script whose URLs carry a changing parameter


def _cycles(trail: Trail, keys: np.ndarray) -> Finding:
    start, period, laps = np.concatenate(
        [_laps(trail.log.owner, keys, size) for size in range(2, LONGEST_CYCLE + 1)], axis=1
    )
    owner = trail.log.owner[start]
    # A long lap has many steps that follow from the one before, so they count for less.
    surprise = NATS_PER_STEP * (laps - 1) * np.sqrt(2 * period)
    strength, best = strongest_of(trail, owner, surprise)
    most = np.sort(strongest_of(trail, owner, laps.astype(float))[0])

    def explain(visitor: int) -> tuple[slice, str]:
        first, size, count = (column[best[visitor]] for column in (start, period, laps))
        stretch = slice(first, first + size * count)
        steps = [trail.texts[action] for action in trail.action[first : first + size]]
        named = " → ".join(steps[:NAMED_STEPS] + ["…"] * (len(steps) > NAMED_STEPS))
        peers = len(most) - most.searchsorted(count)
        return stretch, (
            f"Went round the same {size} {trail.noun}s {count:,} times {trail.lasting(stretch)}: {named}. "
            f"{peers:,} of {counted(len(most), 'visitor')} went round any such loop as often."
        )

    return Finding(trail, strength, explain)


def _laps(owner: np.ndarray, keys: np.ndarray, period: int) -> np.ndarray:
    """(3, loops): the start, period and whole laps of each loop of this period."""
    echo = (keys[period:] == keys[:-period]) & (owner[period:] == owner[:-period])
    start, stop = true_runs(echo)
    long = stop - start >= (FEWEST_LAPS - 1) * period
    start, laps = start[long], (stop - start)[long] // period + 1
    # One action repeated, or a shorter cycle, echoes at this period too.
    lap = keys[start[:, None] + np.arange(period)]
    shorter = np.any([(lap == np.roll(lap, shift, axis=1)).all(axis=1) for shift in range(1, period)], axis=0)
    return np.stack([start, np.full(len(start), period), laps])[:, ~shorter]
