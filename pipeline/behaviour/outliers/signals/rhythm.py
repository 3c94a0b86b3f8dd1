"""Pauses more even than a person's, however long they are."""

from collections.abc import Iterator
from statistics import median

import numpy as np

from clickscape.pipeline.behaviour.outliers.finding import Finding, in_grains, strongest_stretch
from clickscape.pipeline.behaviour.outliers.trail import INSTANT, Trail
from clickscape.pipeline.behaviour.outliers.usual import CONTEXTS, cells_of, share_of, smallness
from clickscape.pipeline.ingest.log.events import SECOND
from clickscape.pipeline.wording import duration, percent

WINDOW = 5  # pauses: enough to see a beat, few enough to see a short one
STEADY = 2.5  # nats: only the evenest twelfth of windows count for a beat
OVERLAP = 2  # neighbouring windows share pauses, so each is worth less than a fresh one
LOOSEST = 0.45  # standard deviation of log pauses: a timer with 50% jitter stays under it, and people seldom do
STEEPNESS = 2  # nats for each e-fold that a window is under or over that
CLOCK_SAMPLE = 10_000  # events: plenty to show the tick of the clock
BLUR = 0.5  # ticks of the clock: pauses that it cannot tell apart are not known to be equal


def rhythm(trail: Trail) -> Iterator[Finding]:
    for events in (trail, trail.views):
        yield from _beat(events.where(~events.follows | (events.pause > INSTANT), events.noun))


def _beat(trail: Trail) -> Iterator[Finding]:
    whole = trail.depth >= WINDOW
    if not trail.norm("has windows", lambda: bool(whole.any())):
        return
    tick = trail.norm("tick", lambda: max(int(np.gcd.reduce(np.diff(trail.time[:CLOCK_SAMPLE]))), 1) / SECOND)
    mean, spread = _windows(trail, tick)
    # Judged among pauses of the same size, since a tracker that sends on a timer gives everyone one beat.
    cells = cells_of(spread, (mean + 3).clip(0, CONTEXTS - 1).astype(np.int16))
    evenness = in_grains((trail.norm("evenness", lambda: smallness(cells, trail.vote * whole)) - STEADY) / OVERLAP)
    evidence = np.minimum(evenness.take(cells), in_grains(STEEPNESS * np.log(LOOSEST / spread)))
    usual = trail.norm("alike", lambda: share_of(_alike(trail.pause)[trail.follows[1:] & trail.follows[:-1]]))
    norm = f"against {percent(usual)} {trail.judge.everywhere}"

    def word(stretch: slice) -> str:
        pauses = trail.pause[stretch][1:]
        beat = duration(max(median(pauses.tolist()), 0.1))
        return (
            f"Kept a beat of about {beat} between {trail.noun}s for {len(pauses):,} pauses {trail.lasting(stretch)}. "
            f"{percent(share_of(_alike(pauses)))} were within a factor of 2 of the one before, {norm}."
        )

    yield strongest_stretch(trail, evidence * whole, word, lead=WINDOW)


def _windows(trail: Trail, tick: float) -> tuple[np.ndarray, np.ndarray]:
    """The mean and the standard deviation of the log pauses in the window that ends at each event."""
    logs = np.log(trail.pause + ~trail.follows, dtype=float)
    mean = _window_means(logs)
    variance = _window_means(np.square(logs, out=logs))
    variance -= np.square(mean, out=logs)
    blur = np.exp(np.multiply(mean, -2, out=logs), out=logs)
    blur *= (BLUR * tick) ** 2
    blur += np.maximum(variance, 0, out=variance)
    return mean, np.sqrt(blur, out=blur)


def _window_means(values: np.ndarray) -> np.ndarray:
    """Each is summed afresh, as a running sum would carry rounding errors from one visitor to the next."""
    sums = values.copy()
    for back in range(1, WINDOW):
        sums[back:] += values[:-back]
    sums /= WINDOW
    return sums


def _alike(pauses: np.ndarray) -> np.ndarray:
    return (pauses[1:] < 2 * pauses[:-1]) & (pauses[:-1] < 2 * pauses[1:])
