import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import silhouette_samples

from clickscape.pipeline.behaviour.clusters import maps
from clickscape.pipeline.progress import silent
from tests.pipeline.logs import blobs, shuffled


def map_of(vectors, method="tsne"):
    return maps.project(vectors, shuffled(vectors.shape[0]), method, silent)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("method", ["tsne", "pca"])
def test_groups_lie_apart(method, form):
    vectors, groups = blobs(50, 40, 30)
    assert silhouette_samples(map_of(form(vectors), method), groups).min() > 0.3


def test_visitors_past_the_landmarks_are_placed_in_their_group(monkeypatch):
    monkeypatch.setattr(maps, "LANDMARKS", (90, 90))
    vectors, groups = blobs(100, 100, 100)
    assert silhouette_samples(map_of(vectors), groups).min() > 0.3


def test_identical_vectors_share_a_point():
    first, second = np.split(map_of(np.tile(blobs(20, 20)[0], (2, 1))), 2)
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize("count", [1, 2, 3, 11, 12, 13])
def test_a_few_points_get_a_place_each(count):
    coordinates = map_of(blobs(count)[0])
    assert np.isfinite(coordinates).all()
    assert len(np.unique(coordinates, axis=0)) == count


def test_no_map_has_no_places():
    assert np.isnan(map_of(blobs(3)[0], "none")).all()
