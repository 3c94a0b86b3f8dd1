"""Steps from one action, or one section of the site, to the next that others do not take."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from clickscape.pipeline.outliers.finding import Finding, others, strongest_stretch
from clickscape.pipeline.outliers.habits import find_habits
from clickscape.pipeline.outliers.norms import fewest
from clickscape.pipeline.outliers.trail import Trail
from clickscape.pipeline.wording import counted, percent

ALLOWANCE = 0.3  # nats a step: everyone strays a little
MOST = 3.0  # nats: one jump is a bookmark or a second tab
RARE = 0.15  # only the least-taken steps, up to this share of all, can count against a visitor


def path(trail: Trail) -> Iterator[Finding]:
    yield from _strays(trail, trail.action, trail.texts, "events")
    # Among many pages nearly every step is rare, but the steps between sections still have a pattern.
    section = trail.lexicon.actions["section"].to_numpy()
    views = trail.views.where(section[trail.views.action] >= 0, trail.views.noun)
    yield from _strays(views, section[views.action], trail.lexicon.places["path"].tolist(), "sections")


def _strays(trail: Trail, keys: np.ndarray, names: list[str], between: str) -> Iterator[Finding]:
    inside = ~trail.log.opens_session
    if not inside.any():
        return
    step, pairs = pd.factorize(np.where(inside, np.roll(keys, 1), np.int64(len(names))) * len(names) + keys)
    sources, targets = np.divmod(pairs, len(names))
    new = find_habits(step, trail.log.owner).firsts() & inside
    takers = np.bincount(step[new], minlength=len(pairs))
    few = fewest(takers, np.bincount(step, trail.vote * inside), RARE)
    rare = (takers <= few)[step] & inside
    surprise = np.minimum(_avoidance(sources, targets, takers) - ALLOWANCE, np.where(takers <= few, MOST, 0))
    evidence = surprise.astype(np.float32)[step] * new
    overall = percent(rare.sum() / inside.sum())

    def word(stretch: slice) -> str:
        oddest = step[stretch][1 + evidence[stretch][1:].argmax()]
        return (
            f"{rare[stretch][1:].sum():,} of {counted(inside[stretch][1:].sum(), 'step')} between {between} "
            f"{trail.lasting(stretch)} were ones that {others(few - 1)} took, against {overall} in the whole log. "
            f"One was: {names[sources[oddest]]} → {names[targets[oddest]]}."
        )

    yield strongest_stretch(trail, evidence, word, lead=1)


def _avoidance(source: np.ndarray, target: np.ndarray, takers: np.ndarray) -> np.ndarray:
    """For each step, the log of how much likelier its target is at random than after its source, among others."""
    at_random = (np.bincount(target, takers)[target] + 1) / (takers.sum() + 1)
    # Witten-Bell smoothing: a source with many ways out is expected to have more.
    ways = np.bincount(source)[source]
    leavers = np.maximum(np.bincount(source, takers)[source] - 1, 0)
    return np.log(at_random * (leavers + ways) / (np.maximum(takers - 1, 0) + ways * at_random))
