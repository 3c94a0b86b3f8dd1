"""The signal for unusual transitions: steps between actions, or between sections, that others do not take."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.behaviour.grouping import numbered
from clickscape.pipeline.behaviour.outliers.estimators import rarity_threshold, share_of
from clickscape.pipeline.behaviour.outliers.event_arrays import EventArrays
from clickscape.pipeline.behaviour.outliers.finding import Finding, quantize, strongest_stretch
from clickscape.pipeline.wording import counted, percent

SLACK_NATS = 0.3  # taken off each step, as in CUSUM: everyone strays a little
MAX_NATS = 3.0  # for one step: a single jump is a bookmark or a second tab
RARE = 0.15  # only the least-taken steps, up to this share of all steps and of visitors, can count against a visitor
KEY_BITS = 32  # a step is one number: its source, and then its target


def path(events: EventArrays) -> Iterator[Finding]:
    """Yield the stretch that is least likely under a bigram model, of actions and then of sections."""
    yield _rare_steps(events, events.action, events.texts, "events")
    # Among many pages nearly every step is rare, but the steps between sections still have a pattern.
    section = events.lexicon.actions["section"].to_numpy(np.int32).take(events.views.action)
    views = events.views.where(section >= 0, events.views.noun)
    yield _rare_steps(views, section[section >= 0], events.paths, "sections")


def _rare_steps(events: EventArrays, keys: np.ndarray, names: list[str], between: str) -> Finding:
    inside, size = ~events.opens_session, np.int64(len(names))
    # A session's first event is no step: it gets the number 0, and is never counted.
    pairs, step, new = numbered((np.roll(keys, 1) * size + keys + 1) * inside, events.owner)
    sources, targets = np.divmod(np.maximum(pairs - 1, 0), size)
    new &= inside

    def learn() -> tuple[np.ndarray, np.ndarray, int, float]:
        visitors = np.bincount(step[new], minlength=len(pairs))
        few = rarity_threshold(visitors, np.bincount(step, events.weight * inside), RARE)
        few = min(few, int(RARE * events.visitors) + 1)
        taken = visitors > 0
        steps = sources[taken] << KEY_BITS | targets[taken]
        return steps, visitors[taken].astype(np.int32), few, share_of((visitors <= few)[step[inside]])

    steps, counts, few, share = events.norm("steps", learn)
    visitors, avoidance = _avoidance(steps, counts, sources, targets, events.reference.newcomers)
    rare = visitors <= few
    evidence = quantize(np.minimum(avoidance - SLACK_NATS, rare * MAX_NATS).astype(np.float32)).take(step) * new
    norm = f"{events.reference.others(few - 1)} took, against {percent(share)} {events.reference.everywhere}"

    def describe(stretch: slice) -> str:
        after = slice(stretch.start + 1, stretch.stop)
        oddest, own = step[after][evidence[after].argmax()], step[after][inside[after]]
        return (
            f"{np.count_nonzero(rare[own]):,} of {counted(len(own), 'step')} between {between} "
            f"{events.time_taken(stretch)} were ones that {norm}. "
            f"One was: {names[sources.item(oddest)]} → {names[targets.item(oddest)]}."
        )

    return strongest_stretch(events, evidence, describe, lead=1)


def _avoidance(
    steps: np.ndarray, counts: np.ndarray, source: np.ndarray, target: np.ndarray, newcomers: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Return how many visitors take each step from `source` to `target`, and how strongly others avoid it.

    The count includes the visitor being scored. Avoidance is log(P(target) / P(target | source)), the negative
    pointwise mutual information, among the others. `steps` are the sample's, sorted, and `counts` their visitors.
    """
    wanted = source << KEY_BITS | target
    at = steps.searchsorted(wanted)
    seen = np.append(steps, -1)[at] == wanted
    visitors = np.append(counts, np.int64(0))[at] * seen + newcomers
    size = max(source.max(initial=0), target.max(initial=0)) + 1
    left, reached = steps >> KEY_BITS, steps & ((1 << KEY_BITS) - 1)
    unigram = (np.bincount(reached, counts, size)[target] + newcomers + 1) / (counts.sum() + newcomers + 1)
    # Witten-Bell smoothing: a source with many distinct successors is expected to have more.
    successors = np.bincount(left, minlength=size)[source] + ~seen
    departures = np.maximum(np.bincount(left, counts, size)[source] + newcomers - 1, 0)
    return visitors, np.log(unigram * (departures + successors) / (np.maximum(visitors - 1, 0) + successors * unigram))
