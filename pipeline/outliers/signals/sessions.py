"""One session on the heels of another."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.outliers.finding import Finding, strongest_stretch
from clickscape.pipeline.outliers.norms import smallness, typical
from clickscape.pipeline.outliers.trail import Trail
from clickscape.pipeline.wording import duration

SOON = 1.5  # nats: only the quickest fifth of returns count towards a burst
HASTY = 0.1  # and only those within this share of the typical absence, which spares loyal visitors


def sessions(trail: Trail) -> Iterator[Finding]:
    starts = trail.where(trail.log.opens_session, "session")
    returns = starts.follows
    if not returns.any():
        return
    owner = starts.log.owner
    usual = typical(starts.pause[returns], owner[returns])
    # Most people return once or twice, so a full vote for each return would let a few bursts set the norm.
    votes = returns / starts.log.lengths[owner]
    haste = smallness(starts.pause, votes) - SOON
    haste = np.minimum(haste, np.log(HASTY * usual / np.maximum(starts.pause, 1)))

    def word(stretch: slice) -> str:
        return (
            f"Started a session {stretch.stop - stretch.start:,} times {starts.lasting(stretch)}. "
            f"The typical visitor who returns does so after {duration(usual)}."
        )

    yield strongest_stretch(starts, haste * returns, word, lead=1)
