"""Association rules between two actions, and the evidence against a visitor who breaks one."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clickscape.pipeline.behaviour.outliers.event_arrays import EventArrays
from clickscape.pipeline.behaviour.outliers.finding import Finding, strongest_of
from clickscape.pipeline.engine.arrays import ragged

MOST_RULES = 24  # for one action, which bounds the time for each event
CONFIDENCE = 0.9  # share of visitors who keep a rule
FULL_NATS = 5.5  # beyond this, evidence grows only slowly: one broken rule may be one event that the tracker lost
USUAL_BREAKERS = 0.02  # share of visitors. Where fewer break any rule as firm, doing so tells more; where more, less


@dataclass(frozen=True, eq=False)
class Rules:
    """Pairs of actions. Arrays have shape (rules,)."""

    source: np.ndarray
    target: np.ndarray
    visitors: np.ndarray  # of the sample, to whom the rule applies
    broken: np.ndarray  # by how many of those

    def where(self, keep: np.ndarray) -> "Rules":
        return Rules(self.source[keep], self.target[keep], self.visitors[keep], self.broken[keep])


@dataclass(frozen=True, eq=False)
class Cases:
    """Each rule with each visitor who did its source. Arrays have shape (cases,)."""

    rule: np.ndarray
    owner: np.ndarray
    sources: np.ndarray  # how often they did the source, up to 255
    targets: np.ndarray
    pair: np.ndarray  # of the visitor and the source, in `visitor_actions`

    @classmethod
    def of(cls, events: EventArrays, rules: Rules) -> "Cases":
        done, offsets = events.visitor_actions, events.action_offsets
        counts = np.minimum(done.counts, np.iinfo(np.uint8).max).astype(np.uint8)
        targets, row = np.unique(rules.target, return_inverse=True)
        table, (at, bounds) = np.zeros((len(targets), events.visitors), np.uint8), ragged(offsets, targets)
        table[np.repeat(np.arange(len(targets)), np.diff(bounds)), done.owner.take(at)] = counts.take(at)
        at, bounds = ragged(offsets, rules.source)
        rule, owner = np.repeat(np.arange(len(row)), np.diff(bounds)), done.owner.take(at)
        return cls(rule, owner, counts.take(at), table.take(row.take(rule) * events.visitors + owner), at)


def chosen(common: np.ndarray, holds: np.ndarray, broken: np.ndarray, visitors: np.ndarray) -> Rules:
    """Return the first MOST_RULES rules of each row that hold. The square arrays are (source, target) of `common`."""
    holds = holds & ~np.eye(len(common), dtype=bool) & (visitors * (1 - CONFIDENCE) >= 1)
    source, target = np.nonzero(holds & (holds.cumsum(axis=1) <= MOST_RULES))
    return Rules(common[source], common[target], visitors[source, target], broken[source, target])


def firmest_broken(
    events: EventArrays,
    name: str,
    rules: Rules,
    cases: Cases,
    breaks: np.ndarray,
    say: Callable[[int, int], str],
    extra: np.ndarray | float = 0,
) -> Finding:
    """Find the firmest rule that each visitor breaks. `breaks` has shape (cases,).

    `say(visitor, rule)` gives the reason, and `extra` is added to each rule's nats. The stretch runs from the
    visitor's first to their last of the two actions.
    """
    new, rule = events.reference.newcomers, cases.rule[breaks]
    # Among thousands of rules some look firm by luck, so each is taken at the Poisson upper bound of its breakers.
    nats = np.log(np.maximum(rules.visitors + new, 1) / (np.sqrt(rules.broken + new) + 1) ** 2) + extra
    strength, best = strongest_of(events, cases.owner[breaks], nats[rule])
    breakers = events.norm(f"breakers {name}", lambda: np.sort(strength[strength > 0]))
    some = strength > 0
    share = (len(breakers) - breakers.searchsorted(strength[some]) + new) / (events.reference.norms.visitors + new)
    strength[some] = np.maximum(strength[some] + np.log(USUAL_BREAKERS / share), 0)
    strength = np.minimum(strength, FULL_NATS) + np.log1p(np.maximum(strength - FULL_NATS, 0))

    def explain(visitor: int) -> tuple[slice, str]:
        own, number = events.events_of(visitor), rule.item(best[visitor])
        actions = events.action[own]
        at = own.start + ((actions == rules.source.item(number)) | (actions == rules.target.item(number))).nonzero()[0]
        return slice(at.item(0), at.item(-1) + 1), say(visitor, number)

    return Finding(events, strength, explain, calibrated=True)
