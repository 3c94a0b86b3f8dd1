"""Redoing the same few things in any order, and getting nowhere."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.outliers.finding import Finding, strongest_stretch
from clickscape.pipeline.outliers.norms import excess_of, rate_by_action
from clickscape.pipeline.outliers.trail import Trail
from clickscape.pipeline.wording import counted, percent

MEMORY = 20  # events: a long form, filled in once
STUCK = 0.85  # share of the usual fresh actions that someone stuck does not get to
MOST = 1.5  # nats: one repeat brings on the next, as when a field is clicked and then typed in


def circling(trail: Trail) -> Iterator[Finding]:
    redone = np.zeros(len(trail.spot), bool)
    for back in range(1, MEMORY + 1):
        redone[back:] |= (trail.spot[back:] == trail.spot[:-back]) & (trail.session[back:] == trail.session[:-back])
    habits = trail.habits
    usual = rate_by_action(trail, np.bincount(habits.of, redone[habits.order]) / habits.events)
    evidence = np.minimum(excess_of(usual, 1 - (1 - STUCK) * (1 - usual)), MOST)
    overall = percent(redone.mean())

    def word(stretch: slice) -> str:
        counts = np.bincount(trail.action[stretch][redone[stretch]])
        times = int(np.count_nonzero(trail.action[stretch] == counts.argmax()))
        return (
            f"{trail.texts[counts.argmax()]} {counted(times, 'time')} {trail.lasting(stretch)}. {counts.sum():,} of "
            f"those {stretch.stop - stretch.start:,} events redid one of the session’s last {MEMORY} at the same "
            f"address, against {overall} in the whole log."
        )

    yield strongest_stretch(trail, evidence[redone.astype(np.int8), trail.action], word, lead=1)
