"""The signal for someone who is stuck: redoing the same few actions, in any order."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from clickscape.pipeline.behaviour.outliers.estimators import log_likelihood_ratios, share_of, smoothed_rates
from clickscape.pipeline.behaviour.outliers.event_arrays import EventArrays, times
from clickscape.pipeline.behaviour.outliers.finding import Finding, quantize, strongest_stretch
from clickscape.pipeline.wording import percent

WINDOW = 20  # events: a long form, filled in once
STUCK = 0.85  # share of the usual fresh actions that someone stuck does not get to
MAX_NATS = 1.5  # for one event: a repeat brings on the next, as when a field is clicked and then typed in


def circling(events: EventArrays) -> Iterator[Finding]:
    """Yield the stretch in which repeats of the last WINDOW events most exceed their usual share."""
    action_at_url, redone = events.in_session(events.action_at_url), np.zeros(len(events), bool)
    for back in range(1, WINDOW + 1):
        redone[back:] |= action_at_url[back:] == action_at_url[:-back]
    usual = smoothed_rates(events, "redoing", lambda: _summed_rates(events, np.flatnonzero(redone)))
    evidence = quantize(np.minimum(log_likelihood_ratios(usual, 1 - (1 - STUCK) * (1 - usual)), MAX_NATS))
    norm = f"against {percent(events.norm('redone', lambda: share_of(redone)))} {events.reference.everywhere}"
    known = events.reference.norms.actions

    def describe(stretch: slice) -> str:
        actions = events.action[stretch]
        counts = Counter(actions[redone[stretch]].tolist())
        # The numbers of unseen actions depend on the batch, so they break no tie.
        most = min(counts, key=lambda action: (-counts[action], min(action, known)))
        return (
            f"{events.texts[most]} {times(int(np.count_nonzero(actions == most)))}"
            f"{events.whereabouts(stretch, most)} {events.time_taken(stretch)}. "
            f"{counts.total():,} of those {len(actions):,} events redid one of the session’s last {WINDOW} at the same "
            f"address, {norm}."
        )

    yield strongest_stretch(events, evidence.T.take(2 * events.action + redone), describe, lead=1)


def _summed_rates(events: EventArrays, redone: np.ndarray) -> np.ndarray:
    """Return for each action the share of its uses that are among the `redone` events, summed over its visitors."""
    done = events.visitor_actions
    return np.bincount(
        events.action.take(redone), 1 / done.counts.take(done.pair_of.take(redone)), len(events.action_types)
    )
