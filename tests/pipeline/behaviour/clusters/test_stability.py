from clickscape.pipeline.behaviour.clusters.stability import resampled_overlaps
from clickscape.pipeline.behaviour.clusters.sweep import cluster_for_every_k
from clickscape.pipeline.progress import silent
from clickscape.pipeline.settings import Settings
from tests.pipeline.logs import blobs, shuffled


def stability_of_three(vectors):
    order = shuffled(len(vectors))
    return resampled_overlaps(vectors, cluster_for_every_k(vectors, order, Settings()), order, Settings(), silent)[
        2, :3
    ]


def test_planted_clusters_are_stable():
    assert stability_of_three(blobs(100, 60, 40)[0]).tolist() == [1, 1, 1]


def test_clusters_of_noise_are_not():
    assert stability_of_three(blobs(200, spread=5)[0]).max() < 0.6
