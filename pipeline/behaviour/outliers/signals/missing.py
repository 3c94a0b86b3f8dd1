"""The signal for a missing step: one action without another that nearly always goes with it."""

from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.behaviour.outliers.event_arrays import EventArrays, times
from clickscape.pipeline.behaviour.outliers.finding import Finding
from clickscape.pipeline.behaviour.outliers.rules import CONFIDENCE, Cases, Rules, chosen, firmest_broken
from clickscape.pipeline.ingest.log.events import SECOND
from clickscape.pipeline.wording import percent

REACH = 20  # events: two steps of one process are usually this close, and keep one order
LEADS_ON = 0.1  # of those who do a step, at least this share do the other. Scrolling is a step towards nothing
WITNESSES = 15  # visitors who show how far apart two actions are, and which comes first
SKIPPED_NATS = 2  # added for a step that comes first: anyone can leave early, but not arrive without the way there
LEAST_MARGIN = 30 * 60 * SECOND  # a visit this near the log's start or end may go on outside it
MOST_MARGIN = 0.1  # of the time that the log covers, or a brief log would be all margin
GAP, GAP_PAUSES = 20 * 3600 * SECOND, 20  # a silence of a day or so, and this many mean pauses between sessions


def missing(events: EventArrays) -> Iterator[Finding]:
    """Yield the firmest rule broken of two kinds: whoever does A does B too, and does B first for every A."""
    rules, earlier, apart = events.norm("steps needed", lambda: _learn(events))
    cases = Cases.of(events, rules)
    short = cases.targets < cases.sources
    short[short] = ~_cut_off(events, cases.pair[short], earlier[cases.rule[short]], apart[cases.rule[short]])
    yield _absent(events, rules, cases, short & (cases.targets == 0), earlier)
    yield _too_few(events, rules, cases, short & (cases.targets > 0), earlier)


def _cut_off(events: EventArrays, pair: np.ndarray, earlier: np.ndarray, apart: np.ndarray) -> np.ndarray:
    """Whether the step that each of some cases lacks would have fallen outside the time that the log covers."""
    starts, ends = events.norm("periods", lambda: _periods(events))
    time = events.time[events.visitor_actions.first[pair]]
    margin = np.minimum(np.maximum(apart, LEAST_MARGIN), MOST_MARGIN * (ends - starts).sum())
    return np.where(earlier, _distance(time, starts), _distance(time, ends)) < margin


def _periods(events: EventArrays) -> tuple[np.ndarray, np.ndarray]:
    """Return when the log starts and ends. A busy log also ends before each gap, and starts again after it."""
    opens = np.flatnonzero(events.opens_session)
    starts, ends = np.sort(events.time[opens]), np.sort(events.time[np.append(opens[1:], len(events)) - 1])
    gap = np.flatnonzero(starts[1:] - ends[:-1] >= max(GAP, GAP_PAUSES * np.diff(starts, prepend=starts[0]).mean()))
    return starts[np.append(0, gap + 1)], ends[np.append(gap, -1)]


def _distance(time: np.ndarray, edges: np.ndarray) -> np.ndarray:
    after = edges.searchsorted(time)
    return np.minimum(*(np.abs(time - edges.take(each, mode="clip")) for each in (after - 1, after)))


def _learn(events: EventArrays) -> tuple[Rules, np.ndarray, np.ndarray]:
    """Return the rules, whether each one's target usually comes before its source, and how long it can take."""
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
    apart = np.abs(events.time[done.first[source]] - events.time[done.first[target]]) * (keys[target] == wanted)
    return rules.where(steps), (before > after)[steps], np.sort(apart, axis=1)[steps, -2]


def _absent(events: EventArrays, rules: Rules, cases: Cases, absent: np.ndarray, earlier: np.ndarray) -> Finding:
    def say(visitor: int, rule: int) -> str:
        visitors, how = rules.visitors.item(rule), "skipped" if earlier[rule] else "never got to"
        return (
            f"{events.texts[rules.source.item(rule)]}, but {how} this step: {events.texts[rules.target.item(rule)]}. "
            f"Of the {events.reference.counted(visitors)} who do the one, "
            f"{percent(1 - rules.broken.item(rule) / visitors)} do the other too."
        )

    return firmest_broken(events, "absent", rules, cases, absent, say, SKIPPED_NATS * earlier)


def _too_few(events: EventArrays, needs: Rules, cases: Cases, short: np.ndarray, earlier: np.ndarray) -> Finding:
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
