"""The signal for timers: pauses that are more even than a person's, however long they are."""

from collections.abc import Iterator
from statistics import median

import numpy as np

from clickscape.pipeline.behaviour.outliers.estimators import CONTEXTS, OVERLAP, bin_indices, share_of, tail_surprisal
from clickscape.pipeline.behaviour.outliers.event_arrays import INSTANT, EventArrays
from clickscape.pipeline.behaviour.outliers.finding import Finding, quantize, strongest_stretch
from clickscape.pipeline.ingest.log.events import SECOND
from clickscape.pipeline.wording import duration, percent

WINDOW = 5  # pauses: enough to see a beat, few enough to see a short one
THRESHOLD_NATS = 2.5  # nats: only the evenest twelfth of windows count for a beat
MAX_DEVIATION = 0.45  # standard deviation of log pauses: a timer with 50% jitter stays under it, and people seldom do
STEEPNESS = 2  # nats for each e-fold that a window is under or over that
CLOCK_SAMPLE = 10_000  # events: plenty to show the tick of the clock
CLOCK_NOISE = 0.5  # ticks of the clock: pauses that it cannot tell apart are not known to be equal


def rhythm(series: EventArrays) -> Iterator[Finding]:
    """Yield the stretch with the most unusually even pauses."""
    if not series.norm("timed", lambda: series.log.timed):
        return
    events = series.where(~series.follows | (series.pause > INSTANT), series.noun)
    whole = events.depth >= WINDOW
    if not events.norm("has windows", lambda: bool(whole.any())):
        return
    tick = events.norm("tick", lambda: max(int(np.gcd.reduce(np.diff(events.time[:CLOCK_SAMPLE]))), 1) / SECOND)
    mean, spread = _windows(events, tick)
    # Judged among pauses of the same size, since a tracker that sends on a timer gives everyone one beat.
    bins = bin_indices(spread, (mean + 3).clip(0, CONTEXTS - 1).astype(np.int16))
    evenness = quantize(
        (events.norm("evenness", lambda: tail_surprisal(bins, events.weight * whole)) - THRESHOLD_NATS) / OVERLAP
    )
    evidence = np.minimum(evenness.take(bins), quantize(STEEPNESS * np.log(MAX_DEVIATION / spread)))
    usual = events.norm("alike", lambda: share_of(_alike(events.pause)[events.follows[1:] & events.follows[:-1]]))
    norm = f"against {percent(usual)} {events.reference.everywhere}"

    def describe(stretch: slice) -> str:
        pauses = events.pause[stretch][1:]
        beat = duration(max(median(pauses.tolist()), 0.1))
        return (
            f"Kept a beat of about {beat} between {events.noun}s for {len(pauses):,} pauses "
            f"{events.time_taken(stretch)}. {series.chiefly(*events.rows(stretch))} "
            f"{percent(share_of(_alike(pauses)))} were within a factor of 2 of the one before, {norm}."
        )

    yield strongest_stretch(events, evidence * whole, describe, lead=WINDOW)


def _windows(events: EventArrays, tick: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean and the standard deviation of the log pauses in the window that ends at each event."""
    logs = np.log(events.pause + ~events.follows, dtype=float)
    mean = _window_means(logs)
    variance = _window_means(np.square(logs, out=logs))
    variance -= np.square(mean, out=logs)
    noise = np.exp(np.multiply(mean, -2, out=logs), out=logs)
    noise *= (CLOCK_NOISE * tick) ** 2
    noise += np.maximum(variance, 0, out=variance)
    return mean, np.sqrt(noise, out=noise)


def _window_means(values: np.ndarray) -> np.ndarray:
    """Return the moving average. A running sum would carry rounding errors from one visitor to the next."""
    sums = values.copy()
    for back in range(1, WINDOW):
        sums[back:] += values[:-back]
    sums /= WINDOW
    return sums


def _alike(pauses: np.ndarray) -> np.ndarray:
    return (pauses[1:] < 2 * pauses[:-1]) & (pauses[:-1] < 2 * pauses[1:])
