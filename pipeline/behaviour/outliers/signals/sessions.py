"""The signal for many sessions in quick succession, as from a script that keeps losing its session."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.behaviour.outliers.estimators import bin_indices, median_of_medians, tail_surprisal
from clickscape.pipeline.behaviour.outliers.event_arrays import EventArrays
from clickscape.pipeline.behaviour.outliers.finding import Finding, quantize, strongest_stretch
from clickscape.pipeline.wording import duration

THRESHOLD_NATS = 1.5  # nats: only the quickest fifth of returns count towards a burst
HASTY = 0.1  # and only those within this share of the typical absence, which spares loyal visitors


def sessions(events: EventArrays) -> Iterator[Finding]:
    """Yield the stretch of sessions with the most unusually short absences between them."""
    starts = events.where(events.opens_session, "session")
    returns, owner = starts.follows, starts.owner
    usual = starts.norm("typical absence", lambda: median_of_medians(starts.pause[returns], owner[returns]))
    if not usual:
        return
    bins = bin_indices(starts.pause)
    # Most people return once or twice, so full weight for each return would let a few bursts set the norm.
    haste = starts.norm("haste", lambda: tail_surprisal(bins, returns / starts.lengths[owner]))[bins] - THRESHOLD_NATS
    haste = np.minimum(haste, np.log(HASTY * usual / np.maximum(starts.pause, 1)))

    def describe(stretch: slice) -> str:
        return (
            f"Started a session {stretch.stop - stretch.start:,} times {starts.time_taken(stretch)}. "
            f"{events.chiefly(*starts.rows(stretch))} The typical visitor who returns does so after {duration(usual)}."
        )

    yield strongest_stretch(starts, quantize(haste * returns), describe, lead=1)
