"""Event after event without the pauses that others take."""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import maximum_filter1d

from clickscape.pipeline.outliers.finding import Finding, strongest_stretch
from clickscape.pipeline.outliers.norms import smallness, typical
from clickscape.pipeline.outliers.trail import INSTANT, Trail
from clickscape.pipeline.wording import duration

WINDOW = 4  # pauses: only the longest is judged, so the wait between two batches of events is never missed
BRISK = 3.5  # nats: only the quickest 3% of windows count for haste, which spares people who are merely quick
OVERLAP = 2  # neighbouring windows share pauses, so each is worth less than a fresh one


def pace(trail: Trail) -> Iterator[Finding]:
    for events in (trail, trail.views):
        timed = ~events.log.opens_session & (events.pause > INSTANT)
        if timed.any():
            yield _haste(events, typical(events.pause[timed], events.log.owner[timed]))


def _haste(trail: Trail, usual: float) -> Finding:
    longest = maximum_filter1d(np.where(trail.follows, trail.pause, np.inf), WINDOW, origin=(WINDOW - 1) // 2)
    haste = (smallness(longest, trail.vote * (trail.depth >= WINDOW)) - BRISK) / OVERLAP
    telling = (longest > INSTANT) & (longest < usual)

    def word(stretch: slice) -> str:
        return (
            f"Got through {stretch.stop - stretch.start:,} {trail.noun}s {trail.lasting(stretch)}. "
            f"The typical visitor takes {duration(usual)} from one to the next."
        )

    return strongest_stretch(trail, np.where(telling, haste, np.minimum(haste, 0)), word, lead=WINDOW)
