"""The signal for probing: many actions that hardly anyone else does."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.behaviour.grouping import firsts
from clickscape.pipeline.behaviour.outliers.estimators import log_likelihood_ratios, rarity_threshold, share_of
from clickscape.pipeline.behaviour.outliers.event_arrays import EventArrays
from clickscape.pipeline.behaviour.outliers.finding import Finding, quantize, strongest_stretch
from clickscape.pipeline.wording import percent

RARE = 0.01  # the least-done actions, up to this share of all events, are rare...
MAX_VISITOR_SHARE = 0.003  # ...unless more than this share of visitors do them
MIN_PROBABILITY = 0.1  # one rare action leads to another at least this often, as in a little-used form
RAREST_WEIGHT = 2  # lets calibration sharpen the evidence in a log whose visitors all do much the same
PROBING = 0.7  # share of rare actions among those of someone who is looking for what is not linked


def rarity(events: EventArrays) -> Iterator[Finding]:
    """Yield the stretch in which distinct rare actions most exceed their usual share, and the rarest one."""
    yield from _probing(events)
    yield _rarest(events)


def _rarest(events: EventArrays) -> Finding:
    """Find each visitor's rarest action. It needs no long visit, but tells only where most keep to common ones."""
    known, done, new = (
        events.norm("visitors", lambda: np.diff(events.action_offsets)),
        events.visitor_actions,
        events.reference.newcomers,
    )
    visitors = np.pad(known, (0, len(events.action_types) - len(known))) + new
    nats = RAREST_WEIGHT * np.log((events.reference.norms.visitors + new) / np.maximum(visitors, 1))
    strength = np.zeros(events.visitors)
    np.maximum.at(strength, done.owner, nats.take(done.action))

    def explain(visitor: int) -> tuple[slice, str]:
        own = events.events_of(visitor)
        action = events.action[own].item(visitors[events.action[own]].argmin())
        at = own.start + np.flatnonzero(events.action[own] == action)
        who = events.reference.among(visitors.item(action) - new)
        return slice(at.item(0), at.item(-1) + 1), f"{events.commonest(at)}. {who} did that at all."

    return Finding(events, strength, explain)


def _probing(events: EventArrays) -> Iterator[Finding]:
    visitors, few, usual, share = events.norm("rarity", lambda: _learn(events))
    if usual >= PROBING:
        return
    visitors = np.pad(visitors, (0, len(events.action_types) - len(visitors))) + events.reference.newcomers
    rare = (visitors <= few).take(events.action)
    against, towards = quantize(log_likelihood_ratios(usual, PROBING))
    at, evidence = np.flatnonzero(rare), np.full(len(events), against)
    evidence[at] = towards * firsts(events.action[at], events.owner[at])
    norm = f"{events.reference.others(few - 1)} did, against {percent(share)} {events.reference.everywhere}"

    def describe(stretch: slice) -> str:
        actions = events.action[stretch]
        return (
            f"{np.count_nonzero(rare[stretch]):,} of {len(actions):,} events {events.time_taken(stretch)} "
            f"were things that {norm}. One was: {events.texts[actions.item(visitors[actions].argmin())]}."
        )

    yield strongest_stretch(events, evidence, describe)


def _learn(events: EventArrays) -> tuple[np.ndarray, int, float, float]:
    """Return each action's visitors, the most that a rare one has, and rare actions' probability and share."""
    visitors, weights = (
        np.diff(events.action_offsets),
        np.bincount(events.action, events.weight, len(events.action_types)),
    )
    few = min(rarity_threshold(visitors, weights, RARE), int(MAX_VISITOR_SHARE * events.visitors) + 1)
    usual = max(float(weights[visitors <= few].sum() / weights.sum()), MIN_PROBABILITY)
    return visitors.astype(np.int32), few, usual, share_of((visitors <= few)[events.action])
