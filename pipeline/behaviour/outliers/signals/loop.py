"""A short cycle of actions, lap after lap."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.behaviour.outliers.finding import Finding, strongest_of, true_runs
from clickscape.pipeline.behaviour.outliers.trail import Trail

LONGEST_CYCLE = 12  # steps: a scripted form or checkout fits
FEWEST_LAPS = 3  # going back once is how people compare things
NATS_PER_STEP = 1.0  # as if someone who has come round once stays on the track about a third of the time
NAMED_STEPS = 3


def loop(trail: Trail) -> Iterator[Finding]:
    yield _cycles(trail, trail.spot, "addresses")
    yield _cycles(trail.views, trail.views.spot, "addresses")
    yield _cycles(trail.views, trail.views.action, "actions")  # a script whose URLs carry a changing parameter


def _cycles(trail: Trail, keys: np.ndarray, name: str) -> Finding:
    start, period, laps = np.concatenate([_laps(trail, keys, size) for size in range(2, LONGEST_CYCLE + 1)], axis=1)
    owner = trail.owner[start]
    # A long lap has many steps that follow from the one before, so they count for less.
    surprise = NATS_PER_STEP * (laps - 1) * np.sqrt(2 * period)
    strength, best = strongest_of(trail, owner, surprise)
    most = trail.norm(
        f"most laps of {name}", lambda: np.sort(strongest_of(trail, owner, laps.astype(float))[0][strength > 0])
    )

    def explain(visitor: int) -> tuple[slice, str]:
        first, size, count = (column.item(best[visitor]) for column in (start, period, laps))
        stretch = slice(first, first + size * count)
        steps = [trail.texts[action] for action in trail.action[first : first + min(size, NAMED_STEPS)].tolist()]
        named = " → ".join(steps + ["…"] * (size > NAMED_STEPS))
        return stretch, (
            f"Went round the same {size} {trail.noun}s {count:,} times {trail.lasting(stretch)}: {named}. "
            f"{trail.judge.among(len(most) - int(most.searchsorted(count)))} went round any such loop as often."
        )

    return Finding(trail, strength, explain)


def _laps(trail: Trail, keys: np.ndarray, period: int) -> np.ndarray:
    """(3, loops): the start, period and whole laps of each loop of this period."""
    echo = (keys[period:] == keys[:-period]) & (trail.depth[period:] >= period)
    # Short echoes are many. Wearing each down by the least that a loop needs leaves only the loops.
    least, worn = (FEWEST_LAPS - 1) * period, 1
    while worn < least:
        step = min(worn, least - worn)
        echo, worn = echo[step:] & echo[:-step], worn + step
    if not echo.any():
        return np.empty((3, 0), np.intp)
    start, stop = true_runs(echo)
    laps = (stop - start - 1) // period + FEWEST_LAPS
    # One action repeated, or a shorter cycle, echoes at this period too.
    lap = keys[start[:, None] + np.arange(period)]
    shifts = [shift for shift in range(1, period) if period % shift == 0]
    shorter = np.any([(lap[:, shift:] == lap[:, :-shift]).all(axis=1) for shift in shifts], axis=0)
    return np.stack([start, np.full(len(start), period), laps])[:, ~shorter]
