"""Redoing the same few things in any order, and getting nowhere."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.behaviour.outliers.finding import Finding, in_grains, strongest_stretch
from clickscape.pipeline.behaviour.outliers.trail import Trail
from clickscape.pipeline.behaviour.outliers.usual import excess_of, rate_by_action, share_of
from clickscape.pipeline.wording import counted, percent

MEMORY = 20  # events: a long form, filled in once
STUCK = 0.85  # share of the usual fresh actions that someone stuck does not get to
MOST = 1.5  # nats: one repeat brings on the next, as when a field is clicked and then typed in


def circling(trail: Trail) -> Iterator[Finding]:
    spot, redone = trail.in_session(trail.spot), np.zeros(len(trail), bool)
    for back in range(1, MEMORY + 1):
        redone[back:] |= spot[back:] == spot[:-back]
    usual = rate_by_action(trail, "redoing", lambda: np.bincount(trail.habits.of, redone) / trail.habits.events)
    evidence = in_grains(np.minimum(excess_of(usual, 1 - (1 - STUCK) * (1 - usual)), MOST))
    norm = f"against {percent(trail.norm('redone', lambda: share_of(redone)))} {trail.judge.everywhere}"
    known = trail.judge.norms.actions

    def word(stretch: slice) -> str:
        actions = trail.action[stretch]
        counts = Counter(actions[redone[stretch]].tolist())
        # The numbers of unseen actions depend on the batch, so they break no tie.
        most = min(counts, key=lambda action: (-counts[action], min(action, known)))
        return (
            f"{trail.texts[most]} {counted(int(np.count_nonzero(actions == most)), 'time')} {trail.lasting(stretch)}. "
            f"{counts.total():,} of those {len(actions):,} events redid one of the session’s last {MEMORY} at the same "
            f"address, {norm}."
        )

    yield strongest_stretch(trail, evidence.T.take(2 * trail.action + redone), word, lead=1)
