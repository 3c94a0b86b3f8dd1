import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import silhouette_samples

from clickscape.pipeline.behaviour.clusters.choosing_k import elbow, recommended_k, silhouettes, squared_errors
from tests.pipeline.logs import blobs

K = np.arange(1, 21)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_squared_error_by_hand(form):
    vectors = form(np.array([[1, 0], [0, 1], [-1, 0]], np.float32))
    assert squared_errors(vectors, np.array([[0, 0, 1]])) == pytest.approx([1])


@given(st.lists(st.integers(0, 5), min_size=12, max_size=12).filter(lambda clusters: len(set(clusters)) > 1))
def test_silhouettes_are_scikit_learns(clusters):
    vectors, _ = blobs(6, 6, spread=0.3)
    found = silhouettes(vectors, np.array([clusters]))[0]
    np.testing.assert_allclose(found, silhouette_samples(vectors, clusters), atol=1e-4)


def test_one_cluster_has_no_silhouette():
    assert not silhouettes(blobs(5)[0], np.zeros((1, 5), int)).any()


@pytest.mark.parametrize(
    ("errors", "expected"),
    [
        (np.where(K < 5, 6 - K, (K / 5) ** -0.2), 5),
        (K**-0.3, None),
        (np.where(K < 2, 1, 0.01 * 0.7**K), 2),
        (np.array([1.0, 0.0]), None),
    ],
    ids=["a bend", "an even cloud", "next to nothing left", "too few"],
)
def test_elbow(errors, expected):
    assert elbow(errors) == expected


@pytest.mark.parametrize(
    ("means", "elbow_k", "expected"),
    [
        ([0, 0.3, 0.5, 0.2], None, 3),
        ([0, 0.5, 0.48, 0.45, 0.44], 4, 4),
        ([0, 0.5, 0.2, 0.48], 4, 2),
        (1 - 1 / K, 4, 4),
        (1 - 1 / K, None, 11),
    ],
    ids=["the peak", "on to the elbow", "not across a dip", "no peak", "neither"],
)
def test_recommended_k(means, elbow_k, expected):
    assert recommended_k(np.array(means), elbow_k, 5000) == expected


def test_a_small_log_without_a_peak_gets_few_clusters():
    assert recommended_k(1 - 1 / K, None, visitors=50) == 5
