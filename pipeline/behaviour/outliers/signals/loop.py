"""The signal for loops: a short cycle of actions, repeated exactly. One pass through the cycle is a lap."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.behaviour.outliers.event_arrays import EventArrays
from clickscape.pipeline.behaviour.outliers.finding import Finding, strongest_of, true_runs

LONGEST_CYCLE = 12  # steps: a scripted form or checkout fits
FEWEST_LAPS = 3  # going back once is how people compare things
NATS_PER_STEP = 1.0  # as if someone who has come round once stays on the track about a third of the time
NAMED_STEPS = 3


def loop(events: EventArrays) -> Iterator[Finding]:
    """Yield the strongest loop among events at their addresses, and among pages."""
    yield _cycles(events, events.action_at_url, "addresses")
    yield _cycles(events.views, events.views.action, "actions")  # a script whose URLs carry a changing parameter


def _cycles(events: EventArrays, keys: np.ndarray, name: str) -> Finding:
    start, period, laps = np.concatenate([_laps(events, keys, size) for size in range(2, LONGEST_CYCLE + 1)], axis=1)
    owner = events.owner[start]
    # A long lap has many steps that follow from the one before, so they count for less.
    surprisal = NATS_PER_STEP * (laps - 1) * np.sqrt(2 * period)
    strength, best = strongest_of(events, owner, surprisal)
    most = events.norm(
        f"most laps of {name}", lambda: np.sort(strongest_of(events, owner, laps.astype(float))[0][strength > 0])
    )

    def explain(visitor: int) -> tuple[slice, str]:
        first, size, count = (column.item(best[visitor]) for column in (start, period, laps))
        stretch = slice(first, first + size * count)
        steps = [events.texts[action] for action in events.action[first : first + min(size, NAMED_STEPS)].tolist()]
        named = " → ".join(steps + ["…"] * (size > NAMED_STEPS))
        return stretch, (
            f"Went round the same {size} {events.noun}s {count:,} times {events.time_taken(stretch)}: {named}. "
            f"{events.reference.among(len(most) - int(most.searchsorted(count)))} went round any such loop as often."
        )

    return Finding(events, strength, explain)


def _laps(events: EventArrays, keys: np.ndarray, period: int) -> np.ndarray:
    """Return the start, period and number of whole laps of each loop of this period. Shape: (3, loops)."""
    matches = (keys[period:] == keys[:-period]) & (events.depth[period:] >= period)
    # Binary erosion, in doubling steps, removes the many runs of matches that are too short to be a loop.
    least, width = (FEWEST_LAPS - 1) * period, 1
    while width < least:
        step = min(width, least - width)
        matches, width = matches[step:] & matches[:-step], width + step
    if not matches.any():
        return np.empty((3, 0), np.intp)
    start, stop = true_runs(matches)
    laps = (stop - start - 1) // period + FEWEST_LAPS
    # One action repeated, or a shorter cycle, matches at this period too.
    lap = keys[start[:, None] + np.arange(period)]
    shifts = [shift for shift in range(1, period) if period % shift == 0]
    shorter = np.any([(lap[:, shift:] == lap[:, :-shift]).all(axis=1) for shift in shifts], axis=0)
    return np.stack([start, np.full(len(start), period), laps])[:, ~shorter]
