"""The signal for speed: event after event, without the pauses that others take."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.behaviour.outliers.estimators import OVERLAP, bin_indices, median_of_medians, tail_surprisal
from clickscape.pipeline.behaviour.outliers.event_arrays import INSTANT, EventArrays
from clickscape.pipeline.behaviour.outliers.finding import Finding, quantize, strongest_stretch
from clickscape.pipeline.wording import duration

WINDOW = 4  # pauses: only the longest is judged, so the wait between two batches of events is never missed
THRESHOLD_NATS = 3.5  # nats: only the quickest 3% of windows count for haste, which spares people who are merely quick


def pace(events: EventArrays) -> Iterator[Finding]:
    """Yield the stretch with the most unusually short pauses, among all events and among page views."""
    yield from _haste(events)
    yield from _haste(events.views)


def _haste(events: EventArrays) -> Iterator[Finding]:
    usual = events.norm("typical pause", lambda: _typical_pause(events))
    if not usual:
        return
    longest = events.pause.copy()
    for back in range(1, WINDOW):
        np.maximum(longest[back:], events.pause[:-back], out=longest[back:])
    whole = events.depth >= WINDOW
    longest[~whole] = np.inf
    bins = bin_indices(longest)
    haste = quantize(
        (events.norm("haste", lambda: tail_surprisal(bins, events.weight * whole)) - THRESHOLD_NATS) / OVERLAP
    ).take(bins)
    informative = (longest > INSTANT) & (longest < usual)
    norm = f"The typical visitor takes {duration(usual)} from one to the next."

    def describe(stretch: slice) -> str:
        count, what = stretch.stop - stretch.start, events.chiefly(*events.rows(stretch))
        return f"Got through {count:,} {events.noun}s {events.time_taken(stretch)}. {what} {norm}"

    yield strongest_stretch(events, haste * (informative | (haste < 0)), describe, lead=WINDOW)


def _typical_pause(events: EventArrays) -> float:
    timed = ~events.opens_session & (events.pause > INSTANT)
    return median_of_medians(events.pause[timed], events.owner[timed])
