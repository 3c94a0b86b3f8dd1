"""Steps from one action, or one section of the site, to the next that others do not take."""

from collections.abc import Iterator

import numpy as np
from pandas.api.extensions import ExtensionArray

from clickscape.pipeline.behaviour.outliers.finding import Finding, in_grains, strongest_stretch
from clickscape.pipeline.behaviour.outliers.habits import numbered
from clickscape.pipeline.behaviour.outliers.trail import Trail
from clickscape.pipeline.behaviour.outliers.usual import fewest, share_of
from clickscape.pipeline.wording import counted, percent

ALLOWANCE = 0.3  # nats a step: everyone strays a little
MOST = 3.0  # nats: one jump is a bookmark or a second tab
RARE = 0.15  # only the least-taken steps, up to this share of all, can count against a visitor
KEY_BITS = 32  # a step is one number: its source, and then its target


def path(trail: Trail) -> Iterator[Finding]:
    yield _strays(trail, trail.action, trail.texts, "events")
    # Among many pages nearly every step is rare, but the steps between sections still have a pattern.
    section = trail.lexicon.actions["section"].to_numpy(np.int32).take(trail.views.action)
    views = trail.views.where(section >= 0, trail.views.noun)
    yield _strays(views, section[section >= 0], trail.paths, "sections")


def _strays(trail: Trail, keys: np.ndarray, names: ExtensionArray, between: str) -> Finding:
    inside, size = ~trail.opens_session, np.int64(len(names))
    # A session's first event is no step: it gets the number 0, and is never counted.
    pairs, step, new = numbered((np.roll(keys, 1) * size + keys + 1) * inside, trail.owner)
    sources, targets = np.divmod(np.maximum(pairs - 1, 0), size)
    new &= inside

    def learn() -> tuple[np.ndarray, np.ndarray, int, float]:
        takers = np.bincount(step[new], minlength=len(pairs))
        few = fewest(takers, np.bincount(step, trail.vote * inside), RARE)
        taken = takers > 0
        steps = sources[taken] << KEY_BITS | targets[taken]
        return steps, takers[taken].astype(np.int32), few, share_of((takers <= few)[step[inside]])

    steps, counts, few, share = trail.norm("steps", learn)
    takers, avoidance = _avoidance(steps, counts, sources, targets, trail.judge.newcomers)
    rare = takers <= few
    evidence = in_grains(np.minimum(avoidance - ALLOWANCE, rare * MOST).astype(np.float32)).take(step) * new
    norm = f"{trail.judge.others(few - 1)} took, against {percent(share)} {trail.judge.everywhere}"

    def word(stretch: slice) -> str:
        after = slice(stretch.start + 1, stretch.stop)
        oddest, own = step[after][evidence[after].argmax()], step[after][inside[after]]
        return (
            f"{np.count_nonzero(rare[own]):,} of {counted(len(own), 'step')} between {between} "
            f"{trail.lasting(stretch)} were ones that {norm}. "
            f"One was: {names[sources.item(oddest)]} → {names[targets.item(oddest)]}."
        )

    return strongest_stretch(trail, evidence, word, lead=1)


def _avoidance(
    steps: np.ndarray, counts: np.ndarray, source: np.ndarray, target: np.ndarray, newcomers: bool
) -> tuple[np.ndarray, np.ndarray]:
    """From the sample's sorted steps and how many took each, for each step from `source` to `target`: its takers with
    the visitor, and the log of how much likelier its target is at random than after its source, among others."""
    wanted = source << KEY_BITS | target
    at = steps.searchsorted(wanted)
    seen = np.append(steps, -1)[at] == wanted
    takers = np.append(counts, np.int64(0))[at] * seen + newcomers
    size = max(source.max(initial=0), target.max(initial=0)) + 1
    left, reached = steps >> KEY_BITS, steps & ((1 << KEY_BITS) - 1)
    at_random = (np.bincount(reached, counts, size)[target] + newcomers + 1) / (counts.sum() + newcomers + 1)
    # Witten-Bell smoothing: a source with many ways out is expected to have more.
    ways = np.bincount(left, minlength=size)[source] + ~seen
    leavers = np.maximum(np.bincount(left, counts, size)[source] + newcomers - 1, 0)
    return takers, np.log(at_random * (leavers + ways) / (np.maximum(takers - 1, 0) + ways * at_random))
