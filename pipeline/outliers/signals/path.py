"""Steps from one action to the next that others do not take."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from clickscape.pipeline.outliers.finding import Finding, strongest_stretch
from clickscape.pipeline.outliers.norms import first_times
from clickscape.pipeline.outliers.trail import Trail
from clickscape.pipeline.wording import counted, percent

ALLOWANCE = 0.5  # nats a step: everyone strays a little
MOST = 3.0  # nats: one jump is a bookmark or a second tab
FEW = 0.002  # share of visitors: a step that no more than these take is called rare


def path(trail: Trail) -> Iterator[Finding]:
    for events in (trail, trail.views):
        if not events.log.opens_session.all():
            yield _strays(events)


def _strays(trail: Trail) -> Finding:
    actions, inside = len(trail.texts), ~trail.log.opens_session
    step, pairs = pd.factorize(np.where(inside, np.roll(trail.action, 1), np.int64(actions)) * actions + trail.action)
    new = first_times(step, trail.log.owner) & inside
    takers = np.bincount(step[new], minlength=len(pairs))
    few = int(FEW * len(trail.log.visitors))
    rare = takers - 1 <= few
    evidence = np.minimum(_avoidance(*np.divmod(pairs, actions), takers) - ALLOWANCE, np.where(rare, MOST, 0))
    usual = rare[step[inside]].mean()

    def word(stretch: slice) -> str:
        steps = step[stretch][1:]
        strays = np.count_nonzero(rare[steps] & inside[stretch][1:])
        source, target = divmod(pairs[steps[(evidence[steps] * new[stretch][1:]).argmax()]], actions)
        others = f"at most {counted(few, 'other visitor')}" if few else "no other visitor"
        return (
            f"In {len(steps) + 1:,} {trail.noun}s, took {counted(strays, 'step')} that {others} took, such as "
            f"{trail.texts[source]} → {trail.texts[target]}. In the whole log, {percent(usual)} of steps are that rare."
        )

    return strongest_stretch(trail, evidence[step] * new, word, lead=1)


def _avoidance(source: np.ndarray, target: np.ndarray, takers: np.ndarray) -> np.ndarray:
    """For each step, the log of how much likelier its target is at random than after its source, among others."""
    at_random = (np.bincount(target, takers)[target] + 1) / (takers.sum() + 1)
    # Witten-Bell smoothing: a source with many ways out is expected to have more.
    ways = np.bincount(source)[source]
    leavers = np.maximum(np.bincount(source, takers)[source] - 1, 0)
    return np.log(at_random * (leavers + ways) / (np.maximum(takers - 1, 0) + ways * at_random))
