"""Many things that hardly anyone else does."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.behaviour.outliers.finding import Finding, in_grains, strongest_stretch
from clickscape.pipeline.behaviour.outliers.habits import firsts
from clickscape.pipeline.behaviour.outliers.trail import Trail
from clickscape.pipeline.behaviour.outliers.usual import excess_of, fewest, share_of
from clickscape.pipeline.wording import percent

RARE = 0.01  # the least-done actions, up to this share of all events, are rare...
CROWD = 0.003  # ...unless more than this share of visitors do them
LEAD_ON = 0.1  # one rare action leads to another at least this often, as in a little-used form
PROBING = 0.7  # share of rare actions among those of someone who is looking for what is not linked


def rarity(trail: Trail) -> Iterator[Finding]:
    doers, few, usual, share = trail.norm("rarity", lambda: _learn(trail))
    if usual >= PROBING:
        return
    doers = np.pad(doers, (0, len(trail.action_types) - len(doers))) + trail.judge.newcomers
    rare = (doers <= few).take(trail.action)
    against, towards = in_grains(excess_of(usual, PROBING))
    at, evidence = np.flatnonzero(rare), np.full(len(trail), against)
    evidence[at] = towards * firsts(trail.action[at], trail.owner[at])
    norm = f"{trail.judge.others(few - 1)} did, against {percent(share)} {trail.judge.everywhere}"

    def word(stretch: slice) -> str:
        actions = trail.action[stretch]
        return (
            f"{np.count_nonzero(rare[stretch]):,} of {len(actions):,} events {trail.lasting(stretch)} were things that "
            f"{norm}. One was: {trail.texts[actions.item(doers[actions].argmin())]}."
        )

    yield strongest_stretch(trail, evidence, word)


def _learn(trail: Trail) -> tuple[np.ndarray, int, float, float]:
    """How many do each action, the most who do a rare one, the chance of a rare one, and their share of events."""
    doers, votes = np.bincount(trail.habits.key), np.bincount(trail.action, trail.vote)
    few = min(fewest(doers, votes, RARE), int(CROWD * trail.visitors) + 1)
    usual = max(float(votes[doers <= few].sum() / votes.sum()), LEAD_ON)
    return doers.astype(np.int32), few, usual, share_of((doers <= few)[trail.action])
