"""Pauses more even than a person's, however long they are."""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import uniform_filter1d

from clickscape.pipeline.outliers.finding import Finding, strongest_stretch
from clickscape.pipeline.outliers.norms import smallness
from clickscape.pipeline.outliers.trail import INSTANT, Trail
from clickscape.pipeline.sources.log import SECOND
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
        moments = events.where(~events.follows | (events.pause > INSTANT), events.noun)
        if (moments.log.lengths > WINDOW).any():
            yield _beat(moments)


def _beat(trail: Trail) -> Finding:
    tick = max(np.gcd.reduce(np.diff(trail.log.time[:CLOCK_SAMPLE])), 1) / SECOND
    logs = np.log(np.where(trail.follows, trail.pause, 1), dtype=float)
    mean, square = (uniform_filter1d(values, WINDOW, origin=WINDOW // 2) for values in (logs, logs**2))
    spread = np.sqrt(np.maximum(square - mean**2, 0) + (BLUR * tick / np.exp(mean)) ** 2)
    whole = trail.depth >= WINDOW
    # Judged among pauses of the same size, since a tracker that sends on a timer gives everyone one beat.
    size = (mean + 3).clip(0, 15).astype(np.int32)
    evenness = (smallness(spread, trail.vote * whole, size) - STEADY) / OVERLAP
    evenness = np.minimum(evenness, STEEPNESS * np.log(LOOSEST / spread))
    known = trail.follows[1:] & trail.follows[:-1]
    usual = percent(_alike(trail.pause)[known].mean())

    def word(stretch: slice) -> str:
        pauses = trail.pause[stretch][1:]
        beat = duration(max(float(np.median(pauses)), 0.1))
        return (
            f"Kept a beat of about {beat} between {trail.noun}s for {len(pauses):,} pauses {trail.lasting(stretch)}. "
            f"{percent(_alike(pauses).mean())} were within a factor of 2 of the one before, "
            f"against {usual} in the whole log."
        )

    return strongest_stretch(trail, evenness * whole, word, lead=WINDOW)


def _alike(pauses: np.ndarray) -> np.ndarray:
    return (pauses[1:] < 2 * pauses[:-1]) & (pauses[:-1] < 2 * pauses[1:])
