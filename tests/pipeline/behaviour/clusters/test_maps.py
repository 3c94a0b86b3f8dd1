import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import silhouette_samples

from benchmarks.maps import neighbours_kept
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


def test_refining_keeps_as_many_neighbours_as_laying_all_out_and_leaves_points_about_where_they_were(monkeypatch):
    vectors = blobs(200, 200, 200)[0]
    whole = map_of(vectors)
    monkeypatch.setattr(maps, "LANDMARKS", (90, 90))
    quick = map_of(vectors)
    refined = maps.refine(vectors, shuffled(600), quick, "tsne", silent)
    assert neighbours_kept(vectors, quick) < 0.9 * neighbours_kept(vectors, whole) < neighbours_kept(vectors, refined)
    assert np.corrcoef(quick.ravel(), refined.ravel())[0, 1] > 0.8


@pytest.mark.parametrize(
    ("method", "distinct", "expected"),
    [("tsne", 1201, True), ("umap", 1201, True), ("tsne", 1200, False), ("pca", 1201, False)],
)
def test_only_a_map_with_placed_points_can_be_refined(method, distinct, expected):
    assert maps.can_be_refined(np.tile(np.arange(2.0 * distinct).reshape(-1, 2), (3, 1)), method) == expected
