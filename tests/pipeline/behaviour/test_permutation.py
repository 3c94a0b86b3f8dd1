import numpy as np

from clickscape.pipeline.behaviour.permutation import against_shuffled
from clickscape.pipeline.ingest.read import read_events
from clickscape.sample_data import simulate
from tests.pipeline.logs import shuffled


def clear_groups(events):
    log = read_events(events).whole
    return against_shuffled(log, shuffled(len(log.visitors))).clear_groups


def test_personas_are_clear_groups_until_their_events_are_shuffled():
    events = simulate(300).events
    what = ["eventType", "eventName", "value", "pageUrl", "selector", "pageTitle"]
    dealt = events[what].iloc[np.random.default_rng(2).permutation(len(events))].set_axis(events.index)
    assert clear_groups(events)
    assert not clear_groups(events.assign(**dealt))
