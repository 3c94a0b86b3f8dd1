import numpy as np
import pytest
from scipy import sparse

from clickscape.pipeline.behaviour.clusters.sweep import cluster_for_every_k
from clickscape.pipeline.engine.arrays import unit
from clickscape.pipeline.settings import ALGORITHMS, Settings
from tests.pipeline.logs import blobs, shuffled


def sweep_of(vectors, **settings):
    return cluster_for_every_k(vectors, shuffled(vectors.shape[0]), Settings(**settings))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_planted_groups_are_recommended_and_numbered_by_size(algorithm, form):
    vectors, groups = blobs(10, 40, 60, 200)
    sweep = sweep_of(form(vectors), algorithm=algorithm)
    assert sweep.recommended == 4
    assert sweep.clusters[3].tolist() == (3 - groups).tolist()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_visitors_outside_the_sample_join_their_group(algorithm, monkeypatch):
    monkeypatch.setattr(f"clickscape.pipeline.behaviour.clusters.{algorithm}.SAMPLE", 50)
    vectors, groups = blobs(100, 80, 60)
    assert sweep_of(vectors, algorithm=algorithm).clusters[2].tolist() == groups.tolist()


@pytest.mark.parametrize(("asked", "largest"), [(None, 20), (25, 25)])
def test_every_k_has_k_clusters(asked, largest):
    assert [len(set(row)) for row in sweep_of(blobs(100)[0], k=asked).clusters] == list(range(1, largest + 1))


def test_there_are_no_more_clusters_than_distinct_vectors():
    assert len(sweep_of(blobs(9, 9, 9, spread=0)[0]).clusters) == 3


@pytest.mark.filterwarnings("error")
def test_vectors_that_differ_only_by_rounding_are_not_split():
    noise = np.random.default_rng(0).normal(0, 3e-5, (300, 3))
    vectors = unit((np.repeat([[3, 1, 1], [1, 3, 1], [1, 1, 3]], 100, axis=0) + noise).astype(np.float32))
    assert sweep_of(vectors).sizes[-1].tolist() == [100, 100, 100]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_two_visitors_far_from_all_others_do_not_hide_the_groups(algorithm):
    centres = np.repeat([[9, 1, 0, 0], [9, 0, 1, 0], [9, -1, -1, 0], [0, 0, 0, 1]], [250, 200, 150, 2], axis=0)
    vectors = unit((centres + np.random.default_rng(0).normal(0, 0.1, centres.shape)).astype(np.float32))
    sweep = sweep_of(vectors, algorithm=algorithm)
    np.testing.assert_allclose(sweep.sizes[2, :3], [250, 200, 150], atol=2)
    assert sweep.recommended > 1
