"""A short cycle of actions, lap after lap."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.outliers.finding import Finding
from clickscape.pipeline.outliers.trail import Trail
from clickscape.pipeline.wording import counted

LONGEST_CYCLE = 12  # steps: a scripted form or checkout fits
FEWEST_LAPS = 3  # going back once is how people compare things
NATS_PER_STEP = 0.8  # as if someone who has come round once stays on the track a little under half the time
NAMED_STEPS = 3


def loop(trail: Trail) -> Iterator[Finding]:
    yield _cycles(trail, trail.action)
    yield _cycles(trail.views, trail.views.address)


def _cycles(trail: Trail, keys: np.ndarray) -> Finding:
    start, period, laps = np.concatenate([_laps(trail, keys, size) for size in range(2, LONGEST_CYCLE + 1)], axis=1)
    owner = trail.log.owner[start]
    # A long lap has many steps that follow from the one before, so they count for less.
    surprise = NATS_PER_STEP * (laps - 1) * np.sqrt(2 * period)
    strength, best, most = np.zeros((3, len(trail.log.visitors)))
    np.maximum.at(strength, owner, surprise)
    np.maximum.at(most, owner, laps)
    winners = np.flatnonzero(surprise == strength[owner])
    best[owner[winners]] = winners
    most.sort()

    def explain(visitor: int) -> tuple[slice, str]:
        first, size, count = (column[int(best[visitor])] for column in (start, period, laps))
        stretch = slice(first, first + size * count)
        steps = [trail.texts[action] for action in trail.action[first : first + size]]
        named = " → ".join(steps[:NAMED_STEPS] + ["…"] * (len(steps) > NAMED_STEPS))
        return stretch, (
            f"Went round the same {size} {trail.noun}s {count:,} times {trail.lasting(stretch)}: {named}. "
            f"{len(most) - most.searchsorted(count):,} of {counted(len(most), 'visitor')} went round any loop as often."
        )

    return Finding(trail, strength, explain)


def _laps(trail: Trail, keys: np.ndarray, period: int) -> np.ndarray:
    """(3, loops): the start, period and whole laps of each loop of this period."""
    owner = trail.log.owner
    echo = (keys[period:] == keys[:-period]) & (owner[period:] == owner[:-period])
    start, stop = np.flatnonzero(np.diff(echo, prepend=False, append=False)).reshape(-1, 2).T
    long = stop - start >= (FEWEST_LAPS - 1) * period
    start, laps = start[long], (stop - start)[long] // period + 1
    # One action repeated, or a shorter cycle, echoes at this period too.
    lap = keys[start[:, None] + np.arange(period)]
    shorter = np.any([(lap == np.roll(lap, shift, axis=1)).all(axis=1) for shift in range(1, period)], axis=0)
    return np.stack([start, np.full(len(start), period), laps])[:, ~shorter]
