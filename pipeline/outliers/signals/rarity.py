"""Many things that hardly anyone else does."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.outliers.finding import Finding, strongest_stretch
from clickscape.pipeline.outliers.norms import excess_of, first_times
from clickscape.pipeline.outliers.trail import Trail
from clickscape.pipeline.wording import counted, percent

RARE = 0.01  # the least-done actions, up to this share of all that people do, are rare
PROBING = 0.7  # share of rare actions among those of someone who is looking for what is not linked


def rarity(trail: Trail) -> Iterator[Finding]:
    new = first_times(trail.action, trail.log.owner)
    doers = np.bincount(trail.action[new])[trail.action]
    shares = np.bincount(doers, trail.vote).cumsum() / trail.vote.sum()
    few = max(int(shares.searchsorted(RARE)) - 1, 1)
    rare = doers <= few
    if not rare.any() or shares[few] >= PROBING:
        return
    against, towards = excess_of(np.array([False, True]), max(shares[few], RARE), PROBING)
    others = f"at most {counted(few - 1, 'other visitor')}" if few > 1 else "no other visitor"
    overall = percent(rare.mean())

    def word(stretch: slice) -> str:
        example = trail.texts[trail.action[stretch][doers[stretch].argmin()]]
        return (
            f"{np.count_nonzero(rare[stretch]):,} of {stretch.stop - stretch.start:,} events {trail.lasting(stretch)} "
            f"were things that {others} did, against {overall} in the whole log. One was: {example}."
        )

    yield strongest_stretch(trail, np.where(rare, np.float32(towards), np.float32(against)) * (new | ~rare), word)
