"""The signal for a missing step: one action without another that nearly always goes with it."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.behaviour.outliers.event_arrays import EventArrays, times
from clickscape.pipeline.behaviour.outliers.finding import Finding
from clickscape.pipeline.behaviour.outliers.rules import CONFIDENCE, Cases, Rules, chosen, firmest_broken
from clickscape.pipeline.wording import percent

REACH = 20  # events: two steps of one process are usually this close, and keep one order
LEADS_ON = 0.1  # of those who do a step, at least this share do the other. Scrolling is a step towards nothing
WITNESSES = 15  # visitors who show how far apart two actions are, and which comes first
SKIPPED_NATS = 2  # added for a step that comes first: anyone can leave early, but not arrive without the way there


def missing(events: EventArrays) -> Iterator[Finding]:
    """Yield the firmest rule broken of two kinds: whoever does A does B too, and does B first for every A."""
    rules, earlier = events.norm("steps needed", lambda: _learn(events))
    cases = Cases.of(events, rules)
    yield _absent(events, rules, cases, earlier)
    yield _too_few(events, rules, cases, earlier)


def _learn(events: EventArrays) -> tuple[Rules, np.ndarray]:
    """Return the rules, and whether each one's target usually comes before its source."""
    # The rarest come first: a confirmation says more of the payment than of the home page.
    common, both = (np.flip(each) for each in events.together)
    visitors = np.broadcast_to(both.diagonal()[:, None], both.shape)
    rules = chosen(common, (both >= CONFIDENCE * visitors) & (both >= LEADS_ON * visitors.T), visitors - both, visitors)
    done, offsets = events.visitor_actions, events.action_offsets
    source = offsets[rules.source, None] + rules.visitors[:, None] * np.arange(WITNESSES) // WITNESSES
    keys = done.action.astype(np.int64) * events.visitors + done.owner
    wanted = rules.target[:, None] * events.visitors + done.owner[source]
    target = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
    ahead = np.where(keys[target] == wanted, done.first[source] - done.first[target], np.nan)
    before, after = (ahead > 0).sum(axis=1), (ahead < 0).sum(axis=1)
    ordered = np.maximum(before, after) >= CONFIDENCE * (before + after)
    steps = ordered & ((np.abs(ahead) <= REACH).mean(axis=1) > 0.5)
    return rules.where(steps), (before > after)[steps]


def _absent(events: EventArrays, rules: Rules, cases: Cases, earlier: np.ndarray) -> Finding:
    def say(visitor: int, rule: int) -> str:
        visitors, how = rules.visitors.item(rule), "skipped" if earlier[rule] else "never got to"
        return (
            f"{events.texts[rules.source.item(rule)]}, but {how} this step: {events.texts[rules.target.item(rule)]}. "
            f"Of the {events.reference.counted(visitors)} who do the one, "
            f"{percent(1 - rules.broken.item(rule) / visitors)} do the other too."
        )

    return firmest_broken(events, "absent", rules, cases, cases.targets == 0, say, SKIPPED_NATS * earlier)


def _too_few(events: EventArrays, needs: Rules, cases: Cases, earlier: np.ndarray) -> Finding:
    short = (cases.targets > 0) & (cases.targets < cases.sources)
    broken = events.norm("too few", lambda: np.bincount(cases.rule[short], minlength=len(needs.source)))
    # Only those who do the source again can break this rule, or show that it holds.
    again = (cases.targets > 0) & (cases.sources > 1)
    repeaters = events.norm("repeaters", lambda: np.bincount(cases.rule[again], minlength=len(needs.source)))
    rules, holds = Rules(needs.source, needs.target, repeaters, broken), broken <= (1 - CONFIDENCE) * repeaters

    def say(visitor: int, rule: int) -> str:
        actions, visitors = events.action[events.events_of(visitor)], repeaters.item(rule)
        first, second = (
            f"{events.texts[action]} {times(int(np.count_nonzero(actions == action)))}"
            for action in (rules.source.item(rule), rules.target.item(rule))
        )
        return (
            f"{first}, but a step before it less often: {second}. Of the {events.reference.counted(visitors)} who do "
            f"both and repeat the one, {percent(1 - broken.item(rule) / visitors)} do the other at least as often."
        )

    return firmest_broken(events, "too few", rules, cases, short & (holds & earlier)[cases.rule], say)
