"""Many things that hardly anyone else does."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.outliers.finding import Finding, others, strongest_stretch
from clickscape.pipeline.outliers.norms import excess_of, fewest
from clickscape.pipeline.outliers.trail import Trail
from clickscape.pipeline.wording import percent

RARE = 0.01  # the least-done actions, up to this share of all events, are rare...
CROWD = 0.003  # ...unless more than this share of visitors do them
LEAD_ON = 0.1  # one rare action leads to another at least this often, as in a little-used form
PROBING = 0.7  # share of rare actions among those of someone who is looking for what is not linked


def rarity(trail: Trail) -> Iterator[Finding]:
    new = trail.habits.firsts()
    doers, votes = np.bincount(trail.habits.key), np.bincount(trail.action, trail.vote)
    few = min(fewest(doers, votes, RARE), int(CROWD * len(trail.log.visitors)) + 1)
    rare = (doers <= few)[trail.action]
    usual = max(votes[doers <= few].sum() / votes.sum(), LEAD_ON)
    if not rare.any() or usual >= PROBING:
        return
    against, towards = excess_of(usual, PROBING)
    overall = percent(rare.mean())

    def word(stretch: slice) -> str:
        actions = trail.action[stretch]
        return (
            f"{rare[stretch].sum():,} of {len(actions):,} events {trail.lasting(stretch)} were things that "
            f"{others(few - 1)} did, against {overall} in the whole log. "
            f"One was: {trail.texts[actions[doers[actions].argmin()]]}."
        )

    yield strongest_stretch(trail, np.where(rare, towards * new, against), word)
