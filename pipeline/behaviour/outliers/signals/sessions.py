"""One session on the heels of another."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.behaviour.outliers.finding import Finding, in_grains, strongest_stretch
from clickscape.pipeline.behaviour.outliers.trail import Trail
from clickscape.pipeline.behaviour.outliers.usual import cells_of, smallness, typical
from clickscape.pipeline.wording import duration

SOON = 1.5  # nats: only the quickest fifth of returns count towards a burst
HASTY = 0.1  # and only those within this share of the typical absence, which spares loyal visitors


def sessions(trail: Trail) -> Iterator[Finding]:
    starts = trail.where(trail.opens_session, "session")
    returns, owner = starts.follows, starts.owner
    usual = starts.norm("typical absence", lambda: typical(starts.pause[returns], owner[returns]))
    if not usual:
        return
    cells = cells_of(starts.pause)
    # Most people return once or twice, so a full vote for each return would let a few bursts set the norm.
    haste = starts.norm("haste", lambda: smallness(cells, returns / starts.lengths[owner]))[cells] - SOON
    haste = np.minimum(haste, np.log(HASTY * usual / np.maximum(starts.pause, 1)))

    def word(stretch: slice) -> str:
        return (
            f"Started a session {stretch.stop - stretch.start:,} times {starts.lasting(stretch)}. "
            f"The typical visitor who returns does so after {duration(usual)}."
        )

    yield strongest_stretch(starts, in_grains(haste * returns), word, lead=1)
