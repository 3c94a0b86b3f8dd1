import numpy as np
from sklearn.neighbors import NearestNeighbors

from clickscape.pipeline.engine.arrays import distinct_rows, nearest, tally
from tests.pipeline.logs import blobs


def test_tally_counts_pairs_and_leaves_out_negative_columns():
    assert tally(np.array([0, 0, 1, 1]), np.array([1, 1, -1, 0]), (2, 2)).toarray().tolist() == [[0, 2], [1, 0]]


def test_nearest_is_scikit_learns():
    queries, known = np.split(blobs(40, spread=0.5)[0], 2)
    distances, expected = NearestNeighbors(metric="cosine").fit(known).kneighbors(queries, 5)
    found, cosines = nearest(queries, known, 5)
    np.testing.assert_array_equal(found, expected)
    np.testing.assert_allclose(cosines, 1 - distances, atol=1e-5)


def test_distinct_rows_are_numbered_as_they_first_appear():
    first, sets = distinct_rows(np.eye(3)[[2, 2, 0, 2, 1, 0]])
    assert (first.tolist(), sets.tolist()) == ([0, 2, 4], [0, 0, 1, 0, 2, 1])


def test_tally_sums_weights_in_any_order_of_rows():
    found = tally(np.array([1, 0, 1, 0]), np.array([0, -1, 0, 1]), (2, 2), np.array([0.5, 9, 2, 3]))
    assert found.toarray().tolist() == [[0, 3], [2.5, 0]]
