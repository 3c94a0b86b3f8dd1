"""Repeats that come of how an event works, and say nothing of the visitor: heartbeats, and paging by quick clicks."""

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.grouping import changes
from clickscape.pipeline.behaviour.outliers.event_arrays import INSTANT, EventArrays
from clickscape.pipeline.behaviour.outliers.rage import FEWEST_ALIKE, Bursts
from clickscape.pipeline.engine.arrays import in_order
from clickscape.pipeline.ingest.log.events import SECOND, TYPES

JITTER = 1.5  # a timer's pause is within this factor of the one before, as about a fifth of a person's are
FLOOD = 4  # times its usual rate, at which a heartbeat counts again


def without_routine(events: EventArrays) -> EventArrays:
    """Return all the events of a log but its heartbeats, and with one click for each burst of paging."""
    log, keep = events.log, np.ones(len(events), bool)
    bursts = Bursts.of(log, events.lexicon)
    paging = bursts.are_paging(events.lexicon, events.norm("paged", lambda: bursts.paged_actions(log, events.lexicon)))
    keep[bursts.clicks] = np.repeat(~paging, bursts.size)
    keep[bursts.first] = True
    keep[_heartbeats(events)] = False
    return events.where(keep, events.noun)


def _heartbeats(events: EventArrays) -> np.ndarray:
    """Return the indices of the custom events that a timer sent."""
    actions, beats = events.norm("heartbeats", lambda: _learn(events))
    beat = np.zeros(len(events.action_types))
    beat[actions] = beats
    at, _, pause = _by_action(events, beat > 0)
    return at[~(pause * FLOOD < beat[events.action[at]])]


def _learn(events: EventArrays) -> tuple[np.ndarray, np.ndarray]:
    """Return the custom events that keep a beat for most who repeat them, and each one's beat in seconds.

    It must be the background of a visit. A script that does nothing else has a beat too, and stays odd.
    """
    at, opens, pause = _by_action(events, (events.action_types == TYPES.index("custom")) & events.log.timed)
    steady = np.zeros(len(at), bool)
    steady[1:] = (pause[1:] > INSTANT) & (pause[1:] < JITTER * pause[:-1]) & (pause[:-1] < JITTER * pause[1:])
    pair, first, size = opens.cumsum() - 1, at[opens], len(events.action_types)
    counts, action = np.bincount(pair), events.action[first]
    beating = (2 * np.bincount(pair, steady) >= counts - 1) & (counts > 1)
    beating &= events.lengths[events.owner[first]] > counts
    votes, voters = np.bincount(action, beating, size), np.bincount(action, counts > 1, size)
    timed = ((votes >= FEWEST_ALIKE) & (2 * votes > voters))[events.action[at]] & steady
    own = pd.Series(pause[timed]).groupby(pair[timed]).median()
    beats = own.groupby(action[own.index]).median()
    return beats.index.to_numpy(), beats.to_numpy()


def _by_action(events: EventArrays, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the events of the `wanted` actions by action and visitor, whether each is its visitor's first of the
    action, and the seconds since their last (NaN for a first).
    """
    at = np.flatnonzero(wanted.take(events.action))
    at = at.take(in_order(events.action.take(at)))
    opens = changes(events.action.take(at)) | changes(events.owner.take(at))
    return at, opens, np.where(opens, np.nan, np.diff(events.time.take(at), prepend=0) / SECOND)
