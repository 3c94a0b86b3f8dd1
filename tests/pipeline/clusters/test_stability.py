import numpy as np

from clickscape.pipeline.clusters.stability import resampled_overlaps, shuffle_test
from clickscape.pipeline.clusters.sweep import cluster_for_every_k
from clickscape.pipeline.progress import silent
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.sources.read import read_events
from clickscape.sample_data import simulate
from tests.pipeline.logs import blobs, shuffled


def stability_of_three(vectors):
    draw = shuffled(len(vectors))
    return resampled_overlaps(vectors, cluster_for_every_k(vectors, draw, Settings()), draw, Settings(), silent)[2, :3]


def clear_groups(events):
    log = read_events(events).log
    return shuffle_test(log, shuffled(len(log.visitors))).clear_groups


def test_planted_clusters_are_stable():
    assert stability_of_three(blobs(100, 60, 40)[0]).tolist() == [1, 1, 1]


def test_clusters_of_noise_are_not():
    assert stability_of_three(blobs(200, spread=5)[0]).max() < 0.6


def test_personas_are_clear_groups_until_their_events_are_shuffled():
    events = simulate(300).events
    what = ["eventType", "eventName", "value", "pageUrl", "selector", "pageTitle"]
    dealt = events[what].iloc[np.random.default_rng(2).permutation(len(events))].set_axis(events.index)
    assert clear_groups(events)
    assert not clear_groups(events.assign(**dealt))
